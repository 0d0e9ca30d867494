#pragma once

#include "compute/common/pacer.hpp"
#include "compute/common/stopwatch.hpp"
#include "compute/scene/scene.hpp"

namespace triptych {

/// Goes some of the way from `step` to `target`: about as long as `pacer` aims for, and not past a journal
/// entry. Calls `advance(present parameters, steps)` and returns the step reached.
template <typename Advance>
std::uint64_t advance_slice(const Scene& scene, std::uint64_t step, std::uint64_t target, Pacer& pacer,
                            Advance advance) {
    const std::uint64_t end = std::min({target, scene.next_change_after(step), step + pacer.size()});
    const Stopwatch watch;
    advance(scene.at(step), end - step);
    pacer.record(end - step, watch.seconds());
    return end;
}

}  // namespace triptych
