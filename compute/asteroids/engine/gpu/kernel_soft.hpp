// The kernel engine's passes of the soft contacts. The host waits twice for each list, and not for a substep.
#pragma once

#include "compute/asteroids/engine/gpu/kernel_buffers.hpp"
#include "compute/asteroids/engine/setup.hpp"
#include "compute/asteroids/engine/soft/soft_buffers.h"
#include "compute/asteroids/engine/soft/soft_method.hpp"
#include "compute/device/lazy_program.hpp"

namespace triptych::asteroids {

/// `Format` is DoublePrecision or SinglePrecision.
template <typename Format>
class KernelSoft final : public SoftStages {
public:
    /// The arguments are the engine's own, and must outlive this.
    KernelSoft(KernelDevice& device, const Format& format, KernelBuffers<Format>& buffers, const Setup& setup)
        : device_(device), format_(format), buffers_(buffers), setup_(setup) {}

    Triple typical_velocity() override {
        const auto body_at = [&](u32 index) {
            typename Format::Body body{};
            device_.read(*buffers_.bodies, std::span(&body, 1), index);
            return format_.unpack(body);
        };
        return median_velocity(body_at, setup_.bodies);
    }

    SoftCounters list(const SoftSetup& soft) override {
        make_room(grains_, setup_.stride * sizeof(typename Format::Grain));
        make_room(links_, setup_.stride * sizeof(GrainLinks));
        make_room(counters_, SOFT_COUNTERS * sizeof(u32));
        for (SoftSetup roomy = soft;; capacity_ = listed_ + listed_ / 16 + 64) {
            roomy.capacity = capacity_;
            make_room(contacts_, capacity_ * sizeof(SoftContact));
            device_.fill(*counters_, 0);
            launch("list_contacts", roomy, 0);
            SoftCounters counters = device_.download<u32>(*counters_, SOFT_COUNTERS);
            listed_ = counters[SOFT_LISTED];
            if (listed_ <= capacity_) return counters;
        }
    }

    void run_pass(const SoftSetup& soft, u32 pass, bool logs) override {
        const u32 events = logs ? most_events(listed_, soft) : 0;
        make_room(buffers_.events, events * sizeof(typename Format::Event));
        launch("press_contacts", soft, events, pass);
        launch("move_grains", soft, 0, pass);
    }

    SoftCounters close(const SoftSetup& soft, std::vector<Event>* log) override {
        make_room(kept_, capacity_ * sizeof(SoftContact));
        launch("close_grains", soft, 0);
        SoftCounters counters = device_.download<u32>(*counters_, SOFT_COUNTERS);
        kept_count_ = counters[SOFT_KEPT];
        for (const auto& event : device_.download<typename Format::Event>(
                 *buffers_.events, log != nullptr ? counters[SOFT_COLLISIONS] : 0))
            log->push_back(format_.unpack(event));
        return counters;
    }

    std::vector<OwnedContact> read_histories() override {
        return with_owners(device_.download<SoftContact>(*kept_, kept_count_),
                           device_.download<ContactRange>(*ranges_, setup_.bodies));
    }

    void write_histories(const std::vector<SoftContact>& kept,
                         const std::vector<ContactRange>& ranges) override {
        kept_ = kept.empty() ? device_.allocate(sizeof(SoftContact)) : device_.upload(kept);
        ranges_ = device_.upload(ranges);
        kept_count_ = static_cast<u32>(kept.size());
    }

private:
    void make_room(std::unique_ptr<Buffer>& buffer, std::size_t bytes) {
        if (!buffer || buffer->bytes() < bytes) buffer = device_.allocate(bytes);
    }

    template <typename... More>
    void launch(const char* kernel, const SoftSetup& soft, u32 event_capacity, const More&... more) {
        Setup setup = with_step(setup_, soft.substep);
        setup.event_capacity = event_capacity;
        buffers_.launch_on_step(kernels_[kernel], KernelDevice::shape_for(setup.bodies), format_.pack(setup),
                                format_.pack(soft), grains_, links_, contacts_, kept_, ranges_, counters_,
                                more...);
    }

    KernelDevice& device_;
    const Format& format_;
    KernelBuffers<Format>& buffers_;
    const Setup& setup_;
    LazyProgram kernels_{device_, std::string(Format::kernels) + "#SOFT"};
    std::unique_ptr<Buffer> grains_, links_, contacts_, kept_, ranges_, counters_;
    u32 capacity_ = 64;  // the room for contacts
    u32 listed_ = 0, kept_count_ = 0;
};

}  // namespace triptych::asteroids
