#include "app/window/export_panels.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "app/window/actions.hpp"
#include "app/window/theme.hpp"
#include "compute/common/user_folders.hpp"

namespace triptych {
namespace {

namespace fs = std::filesystem;

template <typename Value>
struct Choice {
    const char* name;
    Value value;
};

template <typename Value>
void choose(const char* label, std::string_view help, Value& value,
            std::initializer_list<Choice<Value>> choices, const char* otherwise = "") {
    begin_row(label, help);
    const auto* chosen = std::ranges::find(choices, value, &Choice<Value>::value);
    ImGui::PushID(label);
    if (ImGui::BeginCombo("##choice", chosen != choices.end() ? chosen->name : otherwise)) {
        for (const Choice<Value>& choice : choices) {
            if (selectable(choice.name, &choice == chosen)) value = choice.value;
        }
        ImGui::EndCombo();
    }
    ImGui::PopID();
}

/// A row for a picture's width or height. Returns whether the user has changed it.
bool side_field(const char* label, int& pixels, int most) {
    begin_row(label, fmt::format("The number of pixels, up to {}.", most));
    ImGui::PushID(label);
    const bool has_changed = ImGui::InputInt("##side", &pixels, 0);
    draw_unit("pixels");
    ImGui::PopID();
    pixels = std::clamp(pixels, 1, most);
    return has_changed;
}

int rounded_side(double pixels) {
    return static_cast<int>(std::clamp<double>(std::round(pixels), 1, PictureFormat::max_side));
}

/// The view's size is rounded down to even sides, which every player takes.
Size film_size_of(const UiState& ui) {
    return ui.settings.film_size.value_or(Size{ui.view_size.width / 2 * 2, ui.view_size.height / 2 * 2});
}

fs::path film_folder_of(const Settings& settings) {
    std::error_code ignored;
    return fs::is_directory(settings.film_folder, ignored) ? settings.film_folder : videos_folder();
}

/// Returns whether the recording has started.
bool start_recording(UiState& ui, std::uint64_t last_step) {
    const Settings& settings = ui.settings;
    ui.workbench.attempt([&] {
        const std::string_view kind = ui.player()->scene().schema().kind;
        const fs::path path =
            settings.film_format == FilmFormat::numbered_pngs
                ? unused_path(film_folder_of(settings), kind, "") / "%05d.png"
                : unused_path(film_folder_of(settings), kind, extension_of(settings.film_format));
        ui.workbench.exporter().start_recording(
            {path, film_size_of(ui), settings.frames_per_second, last_step});
    });
    return ui.workbench.exporter().recorder() != nullptr;
}

void draw_picture_progress(Exporter& exporter) {
    constexpr const char* title = "Exporting the picture";
    const std::optional<double> progress = exporter.picture_progress();
    if (!begin_modal(title, progress.has_value())) return;
    ImGui::ProgressBar(static_cast<float>(progress.value_or(1)), {-1, 0});
    if (button("Cancel", {em(8.5F), 0})) exporter.cancel_picture();
    ImGui::EndPopup();
}

}  // namespace

void ExportDialogs::draw(UiState& ui) {
    draw_picture_progress(ui.workbench.exporter());
    if (ui.player() == nullptr || ui.shows_file_chooser) return;
    if (std::exchange(shown_, ui.dialog) != ui.dialog) {
        const Scene& scene = ui.player()->present();
        const std::vector<std::uint64_t> keyed = scene.keyframes().steps();
        last_step_ = keyed.empty() ? scene.integer("steps") : keyed.back();
        starts_over_ = has_end_ = !keyed.empty() && last_step_ != 0;
        picture_size_.height = ui.settings.picture_height;
        if (keeps_shape_) picture_size_.width = rounded_side(picture_size_.height * ui.view_size.aspect());
    }
    if (ui.dialog == Dialog::picture) draw_picture_dialog(ui);
    if (ui.dialog == Dialog::recording) draw_recording_dialog(ui);
}

void ExportDialogs::draw_picture_dialog(UiState& ui) {
    Settings& settings = ui.settings;
    bool is_open = true;
    begin_dialog("Picture of any size", em(26), &is_open);
    const double aspect = ui.view_size.aspect();
    if (side_field("Width", picture_size_.width, PictureFormat::max_side) && keeps_shape_)
        picture_size_.height = rounded_side(picture_size_.width / aspect);
    bool follows_height = side_field("Height", picture_size_.height, PictureFormat::max_side);
    begin_row("Shape of the view",
              "Another shape shows the same height of the world, and more or less at the sides.");
    follows_height |= checkbox("##shape", &keeps_shape_);
    if (follows_height && keeps_shape_) picture_size_.width = rounded_side(picture_size_.height * aspect);
    choose<int>("Supersampling", "Samples for each pixel, on top of the world's own smoothing.",
                settings.supersampling, {{"none", 1}, {"2 × 2", 2}, {"3 × 3", 3}, {"4 × 4", 4}, {"8 × 8", 8}},
                "other");
    choose<int>("Colour depth", "16 bits leave room for editing.", settings.bits,
                {{"8 bits", 8}, {"16 bits", 16}});
    paragraph(fmt::format("{:.1f} megapixels. The PNG carries the scene, and opens at what it shows.",
                          static_cast<double>(picture_size_.pixels()) / 1e6),
              quiet_colour);
    if (button("Export...", {-1, 0})) {
        settings.picture_height = picture_size_.height;
        const PictureFormat format{picture_size_, settings.supersampling, settings.bits};
        const std::string stem = fmt::format("{}-{}x{}", ui.player()->scene().schema().kind,
                                             format.size.width, format.size.height);
        choose_file(
            ui, {FileRequest::Kind::save, "Export the picture", unused_path(pictures_folder(), stem, ".png"),
                 [format](UiState& later, const fs::path& path) {
                     later.workbench.exporter().start_picture(path, format);
                     later.dialog = Dialog::none;
                 }});
    }
    ImGui::End();
    if (!is_open) ui.dialog = Dialog::none;
}

void ExportDialogs::draw_recording_dialog(UiState& ui) {
    constexpr int max_film_side = 8192;
    Settings& settings = ui.settings;
    bool is_open = true;
    begin_dialog("Recording", em(28), &is_open);
    choose<FilmFormat>("Format", "Films need the ffmpeg program.", settings.film_format,
                       {{"MP4", FilmFormat::mp4},
                        {"WebM", FilmFormat::webm},
                        {"GIF", FilmFormat::gif},
                        {"Numbered PNGs", FilmFormat::numbered_pngs}});
    choose<std::optional<Size>>("Size", "The window shows the film's frame while it records.",
                                settings.film_size,
                                {{"That of the view", std::nullopt},
                                 {"1280 × 720", Size{1280, 720}},
                                 {"1920 × 1080", Size{1920, 1080}},
                                 {"3840 × 2160", Size{3840, 2160}}},
                                "Your own");
    Size size = film_size_of(ui);
    if (side_field("Width", size.width, max_film_side)) settings.film_size = size;
    if (side_field("Height", size.height, max_film_side)) settings.film_size = size;
    begin_row("Frame rate", "The film plays at this rate, however long each frame takes to make.");
    ImGui::InputDouble("##fps", &settings.frames_per_second, 0, 0, "%g");
    draw_unit("frames a second");
    settings.frames_per_second =
        settings.frames_per_second >= 0.01 ? std::min(settings.frames_per_second, 1000.0) : 0.01;

    begin_row("From step 0", "Resets the run before the recording starts.");
    checkbox("##start", &starts_over_);
    begin_row("Stop at a step",
              "Ends the recording at this step. Without that, it goes on until you stop it.");
    checkbox("##end", &has_end_);
    if (has_end_) {
        ImGui::SameLine();
        ImGui::SetNextItemWidth(-1);
        ImGui::InputScalar("##step", ImGuiDataType_U64, &last_step_);
    }
    begin_row("Folder", "Each recording is saved in this folder, under a new name.");
    if (button("Choose...", {-1, 0})) {
        choose_file(ui, {FileRequest::Kind::folder, "The folder for recordings", film_folder_of(settings),
                         [](UiState& later, const fs::path& path) {
                             require_folder_of(path / "film");
                             later.settings.film_folder = path;
                         }});
    }
    paragraph(film_folder_of(settings).string(), quiet_colour);
    ImGui::BeginDisabled(ui.workbench.exporter().recorder() != nullptr);
    if (button("Record and play", {-1, 0}) && start_recording(ui, has_end_ ? last_step_ : UINT64_MAX)) {
        if (starts_over_) action_named(ui, "Reset").perform(ui);
        ui.player()->play();
        is_open = false;
    }
    ImGui::EndDisabled();
    ImGui::End();
    if (!is_open) ui.dialog = Dialog::none;
}

void toggle_recording(UiState& ui) {
    if (Recorder* recorder = ui.workbench.exporter().recorder()) {
        recorder->stop();
    } else {
        start_recording(ui, UINT64_MAX);
    }
}

void draw_recording_badge(UiState& ui, const Area& area) {
    Recorder* recorder = ui.workbench.exporter().recorder();
    if (recorder == nullptr) return;
    const double seconds = static_cast<double>(recorder->frames()) / recorder->plan().frames_per_second;
    begin_floating("recording",
                   {area.position.x + area.size.x - em(0.7F), area.position.y + area.size.y - em(0.7F)},
                   {1, 1});
    ImGui::AlignTextToFramePadding();
    ImGui::TextColored(ImColor(record_colour), "●");
    ImGui::SameLine();
    ImGui::TextUnformatted(fmt::format("Frame {}   {:.0f}:{:04.1f}", recorder->frames(),
                                       std::floor(seconds / 60), std::fmod(seconds, 60))
                               .c_str());
    ImGui::SameLine();
    const bool is_waiting = ui.player() != nullptr && ui.player()->is_at_rest();
    if (recorder->is_stopped() || is_waiting) {
        ImGui::TextDisabled(recorder->is_stopped() ? "finishing" : "play, or move the view");
        ImGui::SameLine();
    }
    if (!recorder->is_stopped() && button("Stop")) recorder->stop();
    ImGui::End();
}

}  // namespace triptych
