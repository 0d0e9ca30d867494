#include "app/panels/asteroids/panels.hpp"

#include "compute/asteroids/sim/schema.hpp"

namespace triptych::asteroids {

WorldPanels describe_panels() {
    return {
        .schema = schema(),
        .mouse_help =
            "Drag to turn the camera. Drag with the right button, or with Shift, to pan. Turn the wheel "
            "to come closer. W, A, S and D fly, and E and Q rise and sink. Click a body to inspect it, and "
            "double-click to follow it.",
        .tools = {make_launcher, make_inspector, make_flight, make_plots},
        .sections = {{"Hash grid", "grid."}}};
}

}  // namespace triptych::asteroids
