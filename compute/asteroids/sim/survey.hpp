// What the view learns about a field from a sample of its bodies: its middle, its scales, and its dust.
#pragma once

#include <span>

#include "compute/asteroids/sim/draw_list.hpp"

namespace triptych::asteroids {

/// An even sample of a field's bodies at one step.
class Survey {
public:
    /// `readings` are those of the ids 0, `stride`, 2 `stride` and so on.
    Survey(const std::vector<Reading>& readings, u32 stride);

    /// A body that stands for the bulk of the field, whatever a few fast or far bodies do. Its radius holds
    /// nine bodies in ten.
    [[nodiscard]] const Body& middle() const { return middle_; }
    [[nodiscard]] double mean_spin() const;
    /// The mean of load times radius, over the bodies that touch something.
    [[nodiscard]] double mean_stress() const;
    /// The bodies that a recent hit has set moving. `step` is the engine's count of steps, and a frame is
    /// `frame_steps` of them.
    [[nodiscard]] std::vector<DustSource> dust(const Physics& physics, u64 step, double frame_steps,
                                               double typical_radius) const;

private:
    struct Member {
        u32 id;
        Reading reading;
    };

    /// The angular velocity of the rigid rotation that best fits the bulk.
    [[nodiscard]] glm::dvec3 bulk_spin() const;

    std::vector<Member> members_;
    Body middle_{};
};

}  // namespace triptych::asteroids
