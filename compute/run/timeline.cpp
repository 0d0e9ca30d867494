#include "compute/run/timeline.hpp"

#include <utility>

#include "compute/run/advance_slice.hpp"
#include "compute/scene/inputs.hpp"

namespace triptych {

Timeline::Timeline(const World& world, const Scene& scene, std::shared_ptr<Device> device,
                   RunContext& context)
    : device_(std::move(device)), configured_(scene.unmoved()) {
    world.require_support(scene, device_->info());
    simulation_ = world.load(scene, *device_, context);
    warnings_ = scene.inputs().warnings();
    std::ranges::move(simulation_->warnings(), std::back_inserter(warnings_));
    configure(scene.at(0));
}

void Timeline::go_to(const Scene& scene, std::uint64_t target, double seconds) {
    const Stopwatch watch;
    const bool was_consistent = std::exchange(is_consistent_, false);
    std::optional<std::uint64_t> start =
        was_consistent ? simulation_->follow(scene, step_, target) : std::nullopt;
    if (!start) {
        simulation_->restart_on(*device_);
        step_ = 0;
        start = simulation_->follow(scene, 0, target);
    }
    step_ = start.value_or(0);
    is_consistent_ = true;
    while (step_ < target) {
        step_ = advance_slice(scene, step_, target, pacer_, [&](const Scene& present, std::uint64_t steps) {
            configure(present);
            is_consistent_ = false;
            simulation_->advance(step_, steps);
            is_consistent_ = true;
        });
        if (watch.seconds() >= seconds) break;
    }
    configure(scene.at(step_));
}

bool Timeline::go_until(const Scene& scene, const std::any& goal, double seconds) {
    go_to(scene, step_);
    for (const Stopwatch watch; watch.seconds() < seconds;) {
        const std::uint64_t steps = std::min(scene.next_change_after(step_) - step_, lookahead_pacer_.size());
        const Stopwatch slice_watch;
        const Lookahead lookahead = simulation_->steps_until(goal, step_, steps);
        go_to(scene, step_ + lookahead.steps);
        lookahead_pacer_.record(lookahead.steps, slice_watch.seconds());
        if (lookahead.meets_goal) return true;
    }
    return false;
}

void Timeline::move_to(std::shared_ptr<Device> device, bool is_rescue) {
    bool has_moved = false;
    try {
        if (is_consistent_) simulation_->move_to(*device);
        has_moved = is_consistent_;
    } catch (const DeviceError&) {
        if (!is_rescue) throw;
    }
    if (!has_moved) {
        simulation_->restart_on(*device);
        step_ = 0;
        is_consistent_ = true;
    }
    device_ = std::move(device);
    pacer_ = lookahead_pacer_ = fresh_pacer;
}

void Timeline::configure(const Scene& present) {
    if (present.computes_same_as(configured_)) return;
    const bool was_consistent = std::exchange(is_consistent_, false);
    simulation_->configure(present);
    is_consistent_ = was_consistent;
    configured_ = present;
}

}  // namespace triptych
