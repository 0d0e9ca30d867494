// The world's view, and what its panels need to know about a drawn frame.
#pragma once

#include "compute/asteroids/sim/snapshot.hpp"
#include "render/view.hpp"

namespace triptych::asteroids {

std::unique_ptr<View> make_view();

inline const Snapshot& snapshot_of(const DrawContext& context) {
    return std::any_cast<const Snapshot&>(context.frame.details);
}

/// The frame's date, as finely as its steps need, or else its time.
std::string moment_of(const DrawContext& context);
RenderSettings render_settings_of(const DrawContext& context);

}  // namespace triptych::asteroids
