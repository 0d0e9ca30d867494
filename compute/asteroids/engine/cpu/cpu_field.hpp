#pragma once

#include <cstdlib>
#include <stop_token>

#include "compute/asteroids/engine/cpu/cpu_motion.hpp"
#include "compute/asteroids/engine/cpu/cpu_search.hpp"
#include "compute/asteroids/engine/cpu/reused_memory.hpp"
#include "compute/device/cpu/cpu_device.hpp"

namespace triptych::asteroids {

/// The cpu engine's tables, and the sort that keeps them in bucket order.
class CpuField {
public:
    static constexpr std::size_t body_grain = 4096;

    /// Once `stop` is requested, each pass ends early and throws.
    CpuField(CpuDevice& device, std::vector<Body> bodies, std::vector<u32> ids, std::vector<Mark> marks,
             std::stop_token stop);

    void lay_out(const Setup& setup, std::vector<Level> levels);
    /// Kicks the bodies and sorts them, which spoils all else but the marks. With `sends_astray`, those with
    /// long paths become strays at once.
    void sort(const Setup& setup, const Attractor* attractors, bool sends_astray);

    /// Valid until the next sort.
    Field view(const Setup& setup, Event* events = nullptr);
    std::span<Body> bodies_in(u32 begin, u32 end) { return {bodies_ + begin, end - begin}; }
    /// Between steps. They take the place of the view's tracks, choices and lists.
    void make_room_for_pulls() { pulls_ = scratch_.start_table<Pull>(ids_.size()); }
    Pull* pulls() { return pulls_; }
    /// After a sort.
    Dates* dates() { return dates_; }

    [[nodiscard]] bool is_stopped() const { return stop_.stop_requested(); }
    /// Covers 0 .. count - 1 with ranges of at most `grain`, on all threads.
    void for_each_range(std::size_t count, std::size_t grain, const std::function<void(u32, u32)>& visit);
    void for_each_share(const std::function<void(u32, u32)>& visit, std::size_t grain = body_grain) {
        for_each_range(ids_.size(), grain, visit);
    }

    template <typename Visit>
    void for_each_body(Visit visit) {
        for_each_share([&](u32 begin, u32 end) {
            for (u32 index = begin; index < end; ++index) visit(index);
        });
    }

private:
    void start_step_tables();
    void scatter(Body* to, std::size_t begin, std::size_t end);
    void send_astray(const Setup& setup, u32 begin, u32 end);

    CpuDevice& device_;
    MotionPasses passes_ = best_motion_passes();
    std::stop_token stop_;
    std::vector<u32> ids_;
    std::vector<Mark> marks_;
    ReusedMemory body_memory_;
    Body* bodies_ = nullptr;
    /// Where the sort puts the bodies; then the tracks, choices and lists; and between steps the pulls.
    ReusedMemory scratch_;
    Track* tracks_ = nullptr;
    Choice* choices_ = nullptr;
    u32* lists_ = nullptr;
    Pull* pulls_ = nullptr;
    /// The entries during the sort, and then the dates.
    ReusedMemory entry_memory_;
    Entry* entries_ = nullptr;
    Dates* dates_ = nullptr;
    std::vector<u32> spare_ids_ = std::vector<u32>(ids_.size());
    std::vector<u32> buckets_ = std::vector<u32>(ids_.size());
    std::vector<u32> ranks_ = std::vector<u32>(ids_.size());
    std::vector<Level> levels_;
    std::vector<u32> counts_, starts_, places_, counters_;
    std::vector<float> bounds_;
    /// From calloc, so that only the pages in use take memory.
    std::unique_ptr<u32, decltype(&std::free)> trails_{nullptr, std::free};
};

}  // namespace triptych::asteroids
