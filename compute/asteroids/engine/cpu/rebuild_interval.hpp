// For how many steps the cpu engine keeps its sorted grid, much as a Verlet list is kept.
#pragma once

#include <algorithm>
#include <span>
#include <utility>
#include <vector>

#include "compute/asteroids/engine/dynamics/gravity.h"
#include "compute/asteroids/engine/dynamics/shear.h"

namespace triptych::asteroids {

/// The steps from one sort to the next. Their number adapts to how long the last intervals held, and decides
/// only the speed.
class RebuildInterval {
public:
    /// The steps that the interval was started for.
    [[nodiscard]] u32 length() const { return length_; }
    /// The steps until the next sort, with the present one. 0 if a sort is due.
    [[nodiscard]] u32 steps_left() const { return steps_left_; }

    void start(const Setup& setup, const Level& finest, std::span<const Body> bodies) {
        steps_left_ = length_ = std::min(affordable_length(setup, finest, bodies), limit_);
    }

    /// Makes a sort due, between steps.
    void expire() { steps_left_ = 0; }

    /// Makes the present step the interval's last.
    void cut_short() {
        // A long interval is dear to start, so the next one is nearer to what this one lasted.
        limit_ = length_ - steps_left_ / 2;
        was_cut_short_ = true;
        steps_left_ = 1;
    }

    /// Counts a finished step. An interval that ends without trouble lets the next be longer.
    void count_step(bool has_much_overflow) {
        if (--steps_left_ == 0 && !has_much_overflow && !std::exchange(was_cut_short_, false))
            limit_ = std::min(limit_ + 1, max_length);
    }

private:
    static constexpr u32 max_length = 16;
    /// The fraction of the finest level's bodies that a longer interval may send to coarser levels.
    static constexpr double fraction_sent_up = 0.002;

    /// As many steps as nearly all bodies of the finest level can travel and still fit it. Gravity bends the
    /// paths, and so allows only one.
    static u32 affordable_length(const Setup& setup, const Level& finest, std::span<const Body> bodies) {
        if (has_fixed_gravity(&setup) || has_sources(&setup) || is_sheared(&setup)) return 1;
        // A grid of few cells holds any path, but long ones would all meet each other.
        const double reach = (setup.levels > 1 ? finest.reach : 0.5) / setup.inverse_unit;
        std::vector<double> steps;
        double long_paths = 0;  // in cells a step
        for (std::size_t index = 0; index < bodies.size(); index += 1 + bodies.size() / 2048) {
            const Body& body = bodies[index];
            const double fitting = 2 * (reach - body.radius) / (speed_of(&body) * setup.dt);
            if (!is_gone(&body)) steps.push_back(fitting >= 1 ? std::min<double>(fitting, max_length) : 0);
            const double path = speed_of(&body) * setup.dt * setup.inverse_unit;
            long_paths += path > 1 ? path : 0;
        }
        if (32 * long_paths > static_cast<double>(steps.size())) return 1;
        // Where many are in coarser levels anyway, a few more hardly matter.
        const auto in_coarser = static_cast<double>(std::ranges::count(steps, 0.0));
        const auto nth =
            static_cast<std::size_t>(2 * in_coarser + fraction_sent_up * static_cast<double>(steps.size()));
        if (nth >= steps.size()) return 1;
        std::ranges::nth_element(steps, steps.begin() + static_cast<std::ptrdiff_t>(nth));
        return std::max(1U, static_cast<u32>(steps[nth]));
    }

    u32 length_ = 0;
    u32 steps_left_ = 0;
    u32 limit_ = max_length / 2;
    bool was_cut_short_ = false;
};

}  // namespace triptych::asteroids
