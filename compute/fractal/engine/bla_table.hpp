// The table of bilinear approximations (BLA), with which perturbation jumps over many iterations at once.
#pragma once

#include <span>
#include <vector>

#include "compute/fractal/engine/perturbation.h"

namespace triptych::fractal {

/// The BLAs of a reference orbit. Limits on delta_z and on delta_c are kept apart, so one table serves every
/// view.
class BlaTable {
public:
    /// Adds the BLAs that end within `orbit`, which must extend the orbit of the last call.
    void extend_to(std::span<const OrbitPoint> orbit);
    [[nodiscard]] std::span<const Bla> entries() const { return entries_; }

private:
    std::vector<Bla> entries_;
};

}  // namespace triptych::fractal
