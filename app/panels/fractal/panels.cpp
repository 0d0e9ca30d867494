#include "app/panels/fractal/panels.hpp"

#include "compute/fractal/sim/schema.hpp"

namespace triptych::fractal {

WorldPanels describe_panels() {
    return {.schema = schema(),
            .mouse_help =
                "Hold the left button to zoom in at the cursor and the right to zoom out, or turn the wheel. "
                "Drag to pan, and Shift+drag to rotate. Playing zooms in on the centre.",
            .tools = {make_formula_tools, make_navigation_tools, make_palette_tools}};
}

}  // namespace triptych::fractal
