// Escape-time counts without perturbation, for shallow views.
#pragma once

#include "compute/device/device.hpp"
#include "compute/fractal/engine/escape.h"

namespace triptych::fractal {

/// Plain iteration in doubles, which is the fastest way to counts in a shallow view. They are the same on
/// every device.
class PlainCounter {
public:
    PlainCounter() = default;
    PlainCounter(const PlainCounter&) = delete;
    PlainCounter& operator=(const PlainCounter&) = delete;
    virtual ~PlainCounter() = default;

    /// Escape counts of the pixels from `first_pixel` on, in row order.
    virtual void count(const Raster& raster, u32 first_pixel, std::span<u64> counts) = 0;
};

std::unique_ptr<PlainCounter> make_plain_counter(Device& device);

}  // namespace triptych::fractal
