// Carries bodies from dates of their own to a common one, under the planets' pull.
#pragma once

#include <span>

#include "compute/asteroids/model/model.hpp"

namespace triptych::asteroids {

/// `bodies` end with the planets, which are at `epoch` already. Each other body is at the date that `epochs`
/// gives it. It takes the Kepler method with the physics' forces, and a body that hits the Sun or a planet is
/// gone. Nothing escapes, and bodies do not pull each other. So other bodies change a result only by
/// rounding.
void carry_to_epoch(std::span<Body> bodies, std::span<const double> epochs, double epoch, Physics physics,
                    const ProgressReport& progress);

}  // namespace triptych::asteroids
