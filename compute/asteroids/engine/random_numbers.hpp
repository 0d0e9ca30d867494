#pragma once

#include <numbers>
#include <random>

#include "compute/device/dialect.h"

namespace triptych::asteroids {

/// Random numbers that are the same with every standard library. The standard fixes the bits of its engines,
/// but not those of its distributions.
class RandomNumbers {
public:
    explicit RandomNumbers(u64 seed) : engine_(seed) {}

    double uniform() { return static_cast<double>(engine_() >> 11) * 0x1p-53; }
    double normal() {
        const double length = sqrt(-2 * std::log(1 - uniform()));
        return length * std::cos(2 * std::numbers::pi * uniform());
    }

private:
    std::mt19937_64 engine_;
};

}  // namespace triptych::asteroids
