// Screenshots, large pictures and recordings of the running scene.
#pragma once

#include "app/session/notice.hpp"
#include "app/session/recorder.hpp"
#include "render/export/picture_export.hpp"

namespace triptych {

/// The pictures and the recording that the window has under way. Use it on OpenGL's thread.
class Exporter {
public:
    explicit Exporter(TiledRendererOptions options) : options_(std::move(options)) {}
    Exporter(const Exporter&) = delete;
    Exporter& operator=(const Exporter&) = delete;
    /// Completes a recording and a screenshot, but cancels a large picture.
    ~Exporter() { complete(); }

    /// Stops a recording, and waits until that and a screenshot are written. Failures go to stderr.
    void complete();

    /// Call once a frame, before the player's update. Returns whether the player may be updated.
    bool prepare(Player& player);
    /// Call once a frame, after the player's update. Returns what there is to tell the user. An export that
    /// fails is cancelled, and its error is thrown.
    std::optional<Notice> update(Player& player, bool was_updated, Size view_size);
    [[nodiscard]] bool is_busy() const {
        return request_ || wants_screenshot_ || is_writing_ || (recorder_ && recorder_->is_stopped());
    }

    /// Saves the world as it is shown, under a new name in the user's pictures folder. A draft is paused and
    /// completed first. Returns whether the screenshot has to wait for that.
    bool take_screenshot(Player& player);
    /// Saves an image under a new name in the user's pictures folder, with the scene of `player` if that is
    /// not null.
    void save_screenshot(Image image, const Player* player, std::string_view stem = "window");

    /// Reports a screenshot that has been written. Call it in frames without a player, instead of `update`.
    std::optional<Notice> collect_screenshot();

    /// Pauses the player, and draws its present step with the view's framing.
    void start_picture(const std::filesystem::path& path, const PictureFormat& format);
    void cancel_picture();
    /// The fraction of the large picture that is done, if one is under way.
    [[nodiscard]] std::optional<double> picture_progress() const;

    /// Throws if the film cannot be started.
    void start_recording(const RecordingPlan& plan);
    /// Null unless a recording is under way, or is being completed.
    [[nodiscard]] Recorder* recorder() const { return recorder_.get(); }
    /// Whether a recording is under way, and still takes frames.
    [[nodiscard]] bool is_recording() const { return recorder_ && !recorder_->is_stopped(); }
    /// The size that the player should draw at: the film's while recording, and else the view's.
    [[nodiscard]] Size size_for(Size view_size) const;

private:
    struct PictureRequest {
        std::filesystem::path path;
        PictureFormat format;
    };

    void require_idle() const;
    std::optional<Notice> update_picture(Player& player, Size view_size);
    std::optional<Notice> update_recording(Player& player, bool was_updated);
    std::optional<Notice> update_screenshot(Player& player, Size view_size);

    TiledRendererOptions options_;
    std::optional<PictureRequest> request_;
    std::unique_ptr<PictureExport> picture_;
    std::unique_ptr<Recorder> recorder_;
    bool wants_screenshot_ = false;
    bool is_writing_ = false;
    std::filesystem::path screenshot_path_;
    Worker screenshot_writer_{options_.on_progress};
};

}  // namespace triptych
