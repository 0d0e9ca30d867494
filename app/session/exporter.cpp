#include "app/session/exporter.hpp"

#include <fmt/core.h>

#include "app/session/console.hpp"
#include "compute/common/text.hpp"
#include "compute/common/user_folders.hpp"
#include "compute/device/catalog.hpp"
#include "compute/scene/picture_scene.hpp"

namespace triptych {
namespace {

/// The player's scene with its camera stated, since a default camera would fit the world anew into another
/// shape of picture.
Scene with_framing_of(const Player& player, Size view_size) {
    Scene scene = player.scene();
    for (const auto& [key, value] : player.view().camera(player.draw_context(view_size))) {
        if (!player.present().find(key)) scene.set(key, value);
    }
    return scene;
}

}  // namespace

void Exporter::complete() {
    try {
        if (const std::unique_ptr<Recorder> recorder = std::move(recorder_)) {
            recorder->stop();
            while (!recorder->update()) std::this_thread::sleep_for(std::chrono::milliseconds(1));
        }
        if (std::exchange(is_writing_, false)) screenshot_writer_.collect();
    } catch (const std::exception& error) {
        warn_on_stderr(error.what());
    }
}

bool Exporter::prepare(Player& player) {
    player.set_mode(request_ ? Player::Mode::exporting
                             : (is_recording() ? Player::Mode::filming : Player::Mode::live));
    return !picture_ && (!is_recording() || recorder_->wants_frame());
}

Size Exporter::size_for(Size view_size) const {
    return is_recording() ? recorder_->plan().size : view_size;
}

std::optional<Notice> Exporter::update(Player& player, bool was_updated, Size view_size) {
    std::optional<Notice> news = request_ ? update_picture(player, view_size) : std::nullopt;
    if (recorder_) news = update_recording(player, was_updated);
    if (const std::optional<Notice> saved = update_screenshot(player, view_size)) news = saved;
    return news;
}

bool Exporter::take_screenshot(Player& player) {
    wants_screenshot_ = true;
    if (!player.is_up_to_date() && player.is_playing() && !recorder_) player.pause();
    return !player.is_up_to_date();
}

void Exporter::save_screenshot(Image image, const Player* player, std::string_view stem) {
    if (std::exchange(is_writing_, false)) screenshot_writer_.collect();
    screenshot_path_ = unused_path(pictures_folder(), stem, ".png");
    const std::string scene =
        player != nullptr ? picture_scene_text(player->scene(), player->shown_step()) : "";
    is_writing_ = true;
    screenshot_writer_.start(
        [path = screenshot_path_, image = std::move(image), scene] { write_png(path, image, scene); });
}

std::optional<Notice> Exporter::update_screenshot(Player& player, Size view_size) {
    if (wants_screenshot_ && (player.is_up_to_date() || player.is_playing())) {
        wants_screenshot_ = false;
        save_screenshot(player.draw(view_size).read(), &player,
                        fmt::format("{}-step{}", player.scene().schema().kind, player.shown_step()));
    }
    return collect_screenshot();
}

std::optional<Notice> Exporter::collect_screenshot() {
    if (!is_writing_ || !screenshot_writer_.is_done()) return std::nullopt;
    is_writing_ = false;
    screenshot_writer_.collect();
    return Notice{"Saved " + screenshot_path_.string()};
}

void Exporter::require_idle() const {
    if (recorder_ || request_) throw std::runtime_error("An export is under way; wait for it, or stop it.");
}

void Exporter::start_picture(const std::filesystem::path& path, const PictureFormat& format) {
    require_idle();
    require_folder_of(path);
    request_ = {path, format};
}

void Exporter::cancel_picture() {
    picture_.reset();
    request_.reset();
}

std::optional<double> Exporter::picture_progress() const {
    return request_ ? std::optional(picture_ ? picture_->tiled_renderer().fraction_done() : 0) : std::nullopt;
}

std::optional<Notice> Exporter::update_picture(Player& player, Size view_size) {
    try {
        Timeline* timeline = player.timeline_for_export();
        if (!picture_ && timeline != nullptr)
            picture_ =
                std::make_unique<PictureExport>(*timeline, with_framing_of(player, view_size),
                                                timeline->step(), request_->path, request_->format, options_);
        if (!picture_ || !picture_->work()) return std::nullopt;
        picture_->finish();
    } catch (...) {
        cancel_picture();
        throw;
    }
    Notice saved{fmt::format("Saved {}, {} x {} pixels", request_->path.string(), request_->format.size.width,
                             request_->format.size.height)};
    cancel_picture();
    return saved;
}

void Exporter::start_recording(const RecordingPlan& plan) {
    require_idle();
    const SourceLocation place(plan.path.string());
    require_playable(plan.path, plan.frames_per_second, place);
    require_frame_size(plan.size, place);
    if (!names_film(plan.path) && !FramePattern::of(plan.path))
        throw InputError(place, "a recording must be .mp4, .webm, .gif or numbered PNGs");
    (void)Canvas(plan.size);  // OpenGL may refuse the size
    recorder_ = std::make_unique<Recorder>(plan, options_.on_progress);
}

std::optional<Notice> Exporter::update_recording(Player& player, bool was_updated) {
    try {
        if (!recorder_->update()) {
            if (was_updated && recorder_->wants_frame()) recorder_->offer(player);
            return std::nullopt;
        }
    } catch (...) {
        recorder_.reset();
        throw;
    }
    const std::unique_ptr<Recorder> done = std::move(recorder_);
    if (done->frames() == 0) return Notice{"The recording had no frame yet, so nothing was saved."};
    return Notice{fmt::format(
        "Saved {}, {}",
        (names_film(done->plan().path) ? done->plan().path : done->plan().path.parent_path()).string(),
        counted(done->frames(), "frame"))};
}

}  // namespace triptych
