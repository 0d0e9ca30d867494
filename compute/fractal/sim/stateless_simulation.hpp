// The base of the two fractal simulations: the built-in engine's and a formula's.
#pragma once

#include <algorithm>
#include <cmath>

#include "compute/run/simulation.hpp"

namespace triptych::fractal {

/// A fractal's picture depends only on the scene and the step, so there is no state to advance.
class StatelessSimulation : public Simulation {
public:
    void configure(const Scene& /*scene*/) final {}
    void advance(std::uint64_t /*first_step*/, std::uint64_t /*steps*/) final {}
    void restart_on(Device& device) final { move_to(device); }
    [[nodiscard]] bool paints_pixels() const final { return true; }

protected:
    /// The samples of a draft that covers `size`, with about one for `divisor` pixels along each axis.
    static Size coarsened(Size size, double divisor) {
        const double height = std::ceil(size.height / std::clamp(divisor, 1.0, 32.0));
        return {static_cast<int>(std::ceil(height * size.aspect() - 1e-9)), static_cast<int>(height)};
    }
};

}  // namespace triptych::fractal
