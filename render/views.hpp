// The list of each world's view.
#pragma once

#include "render/view.hpp"

namespace triptych {

/// Makes the view for scenes of that kind. It needs a current OpenGL context.
std::unique_ptr<View> make_view(const Schema& schema);

}  // namespace triptych
