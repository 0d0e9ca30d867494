#pragma once

#include <deque>

#include "app/session/player.hpp"
#include "render/export/frame_sink.hpp"
#include "render/readback.hpp"

namespace triptych {

struct RecordingPlan {
    std::filesystem::path path;  ///< as for FrameSink
    Size size;
    double frames_per_second = 30;
    std::uint64_t last_step = UINT64_MAX;
};

/// Records what a filming player shows. OpenGL reads each frame back in its own time, and another thread
/// encodes it; when those fall behind, the player has to wait, so that no frame is dropped. Use it on
/// OpenGL's thread.
class Recorder {
public:
    /// `on_progress` is called, on any thread, when `update` has something to do.
    Recorder(RecordingPlan plan, std::function<void()> on_progress);

    /// Only while this holds may the player be updated, and `offer` called.
    [[nodiscard]] bool wants_frame() const { return !is_stopped_ && pending_.size() < max_pending; }
    /// Takes the player's frame, if that is one for the film.
    void offer(Player& player);
    void stop() { is_stopped_ = true; }
    /// Hands frames on. Returns whether it has stopped and its file is complete. Throws if writing has
    /// failed.
    bool update();

    [[nodiscard]] const RecordingPlan& plan() const { return plan_; }
    [[nodiscard]] std::uint64_t frames() const { return frames_; }
    [[nodiscard]] bool is_stopped() const { return is_stopped_; }

private:
    static constexpr std::size_t max_pending = 4;

    struct Shot {
        Readback pixels;
        std::uint64_t frame;
        Scene scene;
        std::uint64_t step;
    };

    RecordingPlan plan_;
    std::function<void()> on_progress_;
    FrameSink frame_sink_;
    std::deque<Shot> pending_;  // oldest first
    std::vector<Readback> spare_;
    std::uint64_t frames_ = 0;
    bool is_encoding_ = false;  // the oldest shot
    bool is_stopped_ = false;
    bool is_finishing_ = false;
    Worker encoder_;  // last, so that it ends before what it uses
};

}  // namespace triptych
