// The kernel engine's passes of the soft contacts. The host waits twice for each list, and not for a substep.
#pragma once

#include "compute/asteroids/engine/gpu/kernel_buffers.hpp"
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
        make_room(contacts_, (soft.capacity + std::size_t{1}) * sizeof(SoftContact));
        make_room(counters_, SOFT_COUNTERS * sizeof(u32));
        device_.fill(*counters_, 0);
        launch("list_contacts", soft, 0);
        SoftCounters counters = device_.download<u32>(*counters_, SOFT_COUNTERS);
        newly_listed_ = counters[SOFT_LISTED];
        return counters;
    }

    void run_pass(const SoftSetup& soft, u32 pass, bool logs) override {
        const u32 events = logs ? most_events(newly_listed_, soft) : 0;
        make_room(buffers_.events, events * sizeof(typename Format::Event));
        launch("press_contacts", soft, events, pass);
        launch("move_grains", soft, 0, pass);
    }

    SoftCounters close(const SoftSetup& soft, std::vector<Event>* log) override {
        launch("close_grains", soft, 0);
        std::swap(contacts_, earlier_);
        listed_ = newly_listed_;
        SoftCounters counters = device_.download<u32>(*counters_, SOFT_COUNTERS);
        for (const auto& event : device_.download<typename Format::Event>(
                 *buffers_.events, log != nullptr ? counters[SOFT_COLLISIONS] : 0))
            log->push_back(format_.unpack(event));
        return counters;
    }

    std::pair<std::vector<SoftContact>, std::vector<ContactRange>> read_list() override {
        return {device_.download<SoftContact>(*earlier_, listed_),
                device_.download<ContactRange>(*ranges_, setup_.bodies)};
    }

    void write_list(const std::vector<SoftContact>& contacts,
                    const std::vector<ContactRange>& ranges) override {
        earlier_ = contacts.empty() ? device_.allocate(sizeof(SoftContact)) : device_.upload(contacts);
        ranges_ = device_.upload(ranges);
        listed_ = static_cast<u32>(contacts.size());
    }

private:
    void make_room(std::unique_ptr<Buffer>& buffer, std::size_t bytes) {
        if (!buffer || buffer->bytes() < bytes) buffer = device_.allocate(bytes);
    }

    template <typename... More>
    void launch(const char* kernel, const SoftSetup& soft, u32 event_capacity, const More&... more) {
        Setup setup = setup_;
        setup.event_capacity = event_capacity;
        buffers_.launch_on_step(kernels_[kernel], KernelDevice::shape_for(setup.bodies), format_.pack(setup),
                                format_.pack(soft), grains_, links_, contacts_, earlier_, ranges_, counters_,
                                more...);
    }

    KernelDevice& device_;
    const Format& format_;
    KernelBuffers<Format>& buffers_;
    const Setup& setup_;
    LazyProgram kernels_{device_, std::string(Format::kernels) + "#SOFT"};
    std::unique_ptr<Buffer> grains_, links_, contacts_, earlier_, ranges_, counters_;
    u32 listed_ = 0, newly_listed_ = 0;  // the lengths of the last list and of the present one
};

}  // namespace triptych::asteroids
