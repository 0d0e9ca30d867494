#pragma once

#include <optional>

#include "compute/fractal/engine/reference.hpp"
#include "compute/fractal/model/location.hpp"

namespace triptych::fractal {

struct Minibrot {
    u64 period = 0;
    /// Centred on its nucleus, and turned and scaled so that it looks as the whole set does.
    Location location;
};

/// A minibrot of low period near the centre of `around`, within four of its spans. Nothing if there
/// is none up to `max_period`, or if patience runs out.
std::optional<Minibrot> find_minibrot(const Location& around, u64 max_period,
                                      const ProgressCallback& patience);

}  // namespace triptych::fractal
