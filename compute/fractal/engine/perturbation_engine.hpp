#pragma once

#include <stop_token>

#include "compute/device/device.hpp"
#include "compute/fractal/engine/reference.hpp"

namespace triptych::fractal {

/// A picture that is ready to be traced.
struct Job {
    std::shared_ptr<const Reference> reference;
    PixelGrid grid{};

    [[nodiscard]] std::size_t bytes_for(std::size_t tiles) const {
        return tiles * TILE_PIXELS * (grid.result == RESULT_MEASURES ? sizeof(Measure) : sizeof(u64));
    }
};

/// A picture's tiles, row by row.
std::vector<Tile> tiles_of(u32 width, u32 height);

/// Perturbation on one device. Devices round differently, so counts that rounding decides may differ.
class PerturbationEngine {
public:
    PerturbationEngine() = default;
    PerturbationEngine(const PerturbationEngine&) = delete;
    PerturbationEngine& operator=(const PerturbationEngine&) = delete;
    virtual ~PerturbationEngine() = default;

    /// Fills `results` with one tile after another; pixels outside the picture count as inside the set. False
    /// if it was stopped first.
    virtual bool trace(const Job& job, std::span<const Tile> tiles, Buffer& results,
                       const std::stop_token& stop) = 0;
};

/// On a device that avoids doubles, it works in pairs of floats.
std::unique_ptr<PerturbationEngine> make_perturbation_engine(Device& device);

}  // namespace triptych::fractal
