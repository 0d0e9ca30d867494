#include "app/panels/panels.hpp"

#include <algorithm>

#include "app/panels/asteroids/panels.hpp"
#include "app/panels/circuit/panels.hpp"
#include "app/panels/fractal/panels.hpp"

namespace triptych {

const WorldPanels& panels_of(const Schema& schema) {
    static const std::vector<WorldPanels> all{asteroids::describe_panels(), fractal::describe_panels(),
                                              circuit::describe_panels()};
    return *std::ranges::find_if(all, [&](const WorldPanels& panels) { return &panels.schema == &schema; });
}

}  // namespace triptych
