#pragma once

#include "app/session/timeline.hpp"
#include "render/canvas.hpp"
#include "render/shared_buffer.hpp"

namespace triptych {

/// Takes pictures of a run at chosen steps, and waits for each. Needs a current OpenGL context.
class Photographer {
public:
    /// `timeline` must outlive it. `path` forces one way of sharing.
    Photographer(Timeline& timeline, Scene scene, Size size, std::optional<SharingPath> path = {});

    Image take(std::uint64_t step);

private:
    Timeline& timeline_;
    Scene scene_;
    std::optional<SharingPath> path_;
    Canvas canvas_;
    std::unique_ptr<View> view_;
    std::unique_ptr<SharedBuffer> buffer_;
};

}  // namespace triptych
