#pragma once

#include <span>
#include <vector>

#include "compute/fractal/engine/perturbation.h"

namespace triptych::fractal {

/// The skips of a reference orbit. Limits on d and on e are kept apart, so one table serves every view.
class BlaTable {
public:
    /// Adds the skips that end within `orbit`, which starts as it did at the last call.
    void cover(std::span<const Point> orbit);
    [[nodiscard]] std::span<const Bla> skips() const { return skips_; }

private:
    std::vector<Bla> skips_;
};

}  // namespace triptych::fractal
