#pragma once

#include "app/session/timeline.hpp"
#include "render/canvas.hpp"
#include "render/shared_buffer.hpp"

namespace triptych {

/// Takes pictures of a run at chosen steps, and waits for each. Needs a current OpenGL context.
class Photographer {
public:
    /// `timeline` must outlive it. `sharing` is the first way of sharing to try.
    Photographer(Timeline& timeline, Scene scene, Size size, SharingPath sharing = SharingPath::interop);

    Image take(std::uint64_t step, const std::optional<PaintRequest::Film>& film = {});

    /// Of the last picture.
    [[nodiscard]] const SharedBuffer& buffer() const { return *buffer_; }

private:
    Timeline& timeline_;
    Scene scene_;
    SharingPath sharing_;
    Canvas canvas_;
    std::unique_ptr<View> view_;
    std::unique_ptr<SharedBuffer> buffer_;
};

}  // namespace triptych
