#pragma once

#include <cstdlib>

#include "compute/asteroids/cpu_motion.hpp"
#include "compute/asteroids/cpu_search.hpp"
#include "compute/device/cpu/cpu_device.hpp"

namespace triptych::asteroids {

/// The cpu engine's tables, and the sort that keeps them in bucket order.
class CpuField {
public:
    static constexpr std::size_t body_grain = 4096;

    CpuField(CpuDevice& device, std::vector<Body> bodies, std::vector<u32> ids, std::vector<Mark> marks);

    void lay_out(const Setup& setup, std::vector<Level> levels);
    /// Kicks the bodies and sorts them, which spoils all else but the marks. With `sends_astray`, those with
    /// long paths become strays at once.
    void sort(const Setup& setup, const Attractor* attractors, bool sends_astray);

    /// Valid until the next sort.
    Field view(const Setup& setup, Event* events = nullptr);
    std::span<Body> bodies_in(u32 begin, u32 end) { return std::span(bodies_).subspan(begin, end - begin); }
    /// Between steps, in the place of the view's tracks, choices and lists.
    Pull* pulls() { return reinterpret_cast<Pull*>(scratch_.data()); }
    Dates* dates() { return reinterpret_cast<Dates*>(entries_.data()); }

    template <typename Visit>
    void for_each_share(Visit visit, std::size_t grain = body_grain) {
        device_.parallel_for(ids_.size(), grain, [&](std::size_t begin, std::size_t end, unsigned) {
            visit(static_cast<u32>(begin), static_cast<u32>(end));
        });
    }

    template <typename Visit>
    void for_each_body(Visit visit) {
        for_each_share([&](u32 begin, u32 end) {
            for (u32 index = begin; index < end; ++index) visit(index);
        });
    }

private:
    void scatter(std::size_t begin, std::size_t end);
    void send_astray(const Setup& setup, u32 begin, u32 end);

    CpuDevice& device_;
    MotionPasses passes_ = best_motion_passes();
    std::vector<Body> bodies_;
    std::vector<u32> ids_;
    std::vector<Mark> marks_;
    /// Where the sort puts the bodies; then the choices, tracks and lists; and between steps the pulls.
    std::vector<Body> scratch_;
    std::vector<u32> spare_ids_ = std::vector<u32>(ids_.size());
    std::vector<Entry> entries_ = std::vector<Entry>(ids_.size());  // after the sort, the dates
    static_assert(sizeof(Dates) == sizeof(Entry));
    std::vector<u32> buckets_ = std::vector<u32>(ids_.size());
    std::vector<u32> ranks_ = std::vector<u32>(ids_.size());
    std::vector<Level> levels_;
    std::vector<u32> counts_, starts_, places_, counters_;
    std::vector<float> bounds_;
    /// From calloc, so that only the pages in use take memory.
    std::unique_ptr<u32, decltype(&std::free)> trails_{nullptr, std::free};
};

}  // namespace triptych::asteroids
