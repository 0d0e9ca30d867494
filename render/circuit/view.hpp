// The world's view, and what its panels need to know about a drawn frame.
#pragma once

#include "compute/circuit/sim/snapshot.hpp"
#include "render/circuit/renderer.hpp"
#include "render/view.hpp"

namespace triptych::circuit {

std::unique_ptr<View> make_view();

inline const Snapshot& snapshot_of(const DrawContext& context) {
    return std::any_cast<const Snapshot&>(context.frame.details);
}

/// The point at the view's centre and the view's height, in the space's coordinates. A cell's coordinates are
/// those of its middle.
Camera camera_of(const DrawContext& context);
/// The height of a view of that size, in cells, into which `box` fits.
double fitting_height(Box box, Size size);
Point cell_at(const DrawContext& context, ViewOffset offset);
/// Reads cells of the sheet back from the frame's buffer; vacant outside it.
CellSpace read_cells(const Snapshot& snapshot, unsigned buffer, Box box);

}  // namespace triptych::circuit
