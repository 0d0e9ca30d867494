// Turns edits of animated keys into keyframes.
#pragma once

#include "compute/scene/scene.hpp"

namespace triptych {

/// Replaces the edits of keys that have keyframes, which would have no effect, by one that sets their
/// keyframe at `step`. Returns whether there were any. Throws for a live key, whose keyframes decide the
/// steps before too.
bool move_into_keyframes(std::vector<Edit>& edits, const Scene& present, std::uint64_t step);

}  // namespace triptych
