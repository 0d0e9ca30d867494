#pragma once

#include <stop_token>

#include "compute/device/device.hpp"
#include "compute/fractal/escape.h"

namespace triptych::fractal {

/// Double-precision Mandelbrot iteration. Counts are the same on every device.
class Engine {
public:
    Engine() = default;
    Engine(const Engine&) = delete;
    Engine& operator=(const Engine&) = delete;
    virtual ~Engine() = default;

    /// Escape counts of the pixels from `first_pixel` on, in row order.
    virtual void count(const Raster& raster, u32 first_pixel, std::span<u64> counts) = 0;
    /// Fills `target` with a smooth count, a float, for each pixel. False if it was stopped first.
    virtual bool paint(const Raster& raster, Buffer& target, const std::stop_token& stop) = 0;
};

std::unique_ptr<Engine> make_engine(Device& device);

}  // namespace triptych::fractal
