// The window's side of pictures, recordings and keyframes.
#pragma once

#include "app/window/panels.hpp"

namespace triptych {

/// The dialogs for a picture and for a recording, and the progress of a picture.
class ExportDialogs {
public:
    void draw(UiState& ui);

private:
    void draw_picture_dialog(UiState& ui);
    void draw_recording_dialog(UiState& ui);

    Size picture_size_;
    bool keeps_shape_ = true;
    bool starts_over_ = false;
    bool has_end_ = false;
    std::uint64_t last_step_ = 0;
    Dialog shown_ = Dialog::none;
};

/// Stops the recording, or starts one with the options that were last set.
void toggle_recording(UiState& ui);
/// Shows the recording's frames and time so far, over the world.
void draw_recording_badge(UiState& ui, const Area& area);

void keyframe_camera(UiState& ui);
/// Sets a keyframe at the step that the run is at or on its way to, and pauses there.
void set_keyframe(UiState& ui, const std::vector<Edit>& values);
/// Draws the Keyframes section of the side panel.
void draw_keyframes(UiState& ui);

}  // namespace triptych
