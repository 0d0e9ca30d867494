#pragma once

#include "compute/asteroids/io/catalog.hpp"
#include "compute/asteroids/model/body_names.hpp"
#include "compute/common/run_context.hpp"
#include "compute/scene/scene.hpp"

namespace triptych::asteroids {

/// A scene's field at step 0.
struct Start {
    std::vector<Body> bodies{};
    BodyNames body_names{};
    std::vector<std::string> warnings{};
    std::vector<SkippedRow> skipped{};
    std::string input_digest{};  ///< of the text that the bodies were read from
};

/// Reads or generates the bodies, and adds the planets. A checkpoint needs the input's digest, which is slow
/// for a large catalogue, and pictures need a small table of what was read. A table that a picture holds is
/// read leniently in any case.
Start start_of(const Scene& scene, RunContext& context, bool is_for_checkpoint = false,
               Strictness strictness = Strictness::strict);

}  // namespace triptych::asteroids
