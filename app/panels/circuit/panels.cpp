#include "app/panels/circuit/panels.hpp"

#include "compute/circuit/sim/schema.hpp"

namespace triptych::circuit {

WorldPanels describe_panels() {
    return {.schema = schema(),
            .mouse_help =
                "The left button uses the tool. Drag with the right one to pan. Turn the wheel to zoom at "
                "the cursor.",
            .tools = {make_studio}};
}

}  // namespace triptych::circuit
