#pragma once

#include <climits>

#include "compute/common/worker.hpp"
#include "compute/run/timeline.hpp"
#include "render/export/tiling.hpp"
#include "render/shared_buffer.hpp"
#include "render/shrinker.hpp"
#include "render/view.hpp"

namespace triptych {

struct PhotographerOptions {
    SharingPath sharing = SharingPath::interop;  ///< the first way to try
    /// If given, no call waits for the device, and this is called, on any thread, when there is more to do.
    std::function<void()> on_progress{};
    int max_side = INT_MAX;  ///< of a tile, if it is to be less than OpenGL allows
};

/// Takes pictures of any size of a run, tile by tile. Use it on the thread of the current OpenGL context.
class TiledRenderer {
public:
    /// `timeline` must outlive it, and is its alone.
    TiledRenderer(Timeline& timeline, Scene scene, const PictureFormat& format,
                  PhotographerOptions options = {});
    TiledRenderer(const TiledRenderer&) = delete;
    TiledRenderer& operator=(const TiledRenderer&) = delete;
    ~TiledRenderer() { stop_.request_stop(); }

    /// Starts a picture.
    void aim(std::uint64_t step, const std::optional<PaintRequest::Film>& film = {});
    /// Draws at most one tile. Returns the next rows of the picture, if that completes some.
    std::optional<Image> work();
    [[nodiscard]] bool is_done() const { return next_tile_ == tiling_.count(); }
    [[nodiscard]] double share_done() const { return static_cast<double>(next_tile_) / tiling_.count(); }

    /// All of that, into one image.
    Image take(std::uint64_t step, const std::optional<PaintRequest::Film>& film = {});

    /// Of the last picture.
    [[nodiscard]] const SharedBuffer& buffer() const { return *buffer_; }

private:
    /// Returns whether the buffer has what the next tile needs.
    bool paint();

    Timeline& timeline_;
    Scene scene_;
    PictureFormat format_;
    PhotographerOptions options_;
    std::unique_ptr<View> view_;
    Tiling tiling_;
    Canvas canvas_;
    std::optional<Shrinker> shrinker_;

    std::uint64_t step_ = 0;
    Scene present_;
    std::optional<PaintRequest::Film> film_;
    int next_tile_ = 0;
    Image band_;

    std::unique_ptr<SharedBuffer> buffer_;
    std::size_t bytes_ = 0;
    std::optional<SharedBuffer::Loan> loan_;
    std::optional<Frame> frame_;  // the worker's, during a loan
    std::stop_source stop_;
    Worker worker_;  // last, so that it ends before what it uses
};

}  // namespace triptych
