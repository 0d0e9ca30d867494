#include "app/window/actions.hpp"

#include <algorithm>
#include <array>

#include "app/window/export_panels.hpp"
#include "app/window/imgui_backend.hpp"
#include "app/window/tools.hpp"
#include "compute/worlds.hpp"

namespace triptych {
namespace {

void toggle_play(UiState& ui) {
    Player& player = *ui.player();
    player.is_playing() || player.is_seeking() ? player.pause() : player.play();
}

void step_by(UiState& ui, std::uint64_t steps) {
    ui.player()->go_to(ui.player()->target() + steps);
}

void scale_speed(UiState& ui, double factor) {
    const double steps = static_cast<double>(ui.player()->present().integer("steps_per_frame")) * factor;
    ui.workbench.edit({{"steps_per_frame", yaml::number(std::clamp(std::floor(steps), 1.0, 1e9))}});
}

/// Esc closes or cancels one thing, the topmost.
void cancel_topmost(UiState& ui) {
    if (ui.workbench.exporter().picture_progress()) {
        ui.workbench.exporter().cancel_picture();
    } else if (ui.shows_file_chooser) {
        ui.shows_file_chooser = false;
    } else if (ui.dialog != Dialog::none) {
        ui.dialog = Dialog::none;
    } else if (ui.pending_leave) {
        ui.pending_leave = nullptr;
    } else if (ui.player() != nullptr &&
               std::ranges::any_of(ui.tools, [&](const auto& tools) { return tools->cancel(ui); })) {
        return;
    } else if (ui.workbench.notice()) {
        ui.workbench.dismiss_notice();
    } else if (ui.workbench.loading() != nullptr) {
        ui.workbench.cancel_loading();
    } else if (Player* player = ui.workbench.player()) {
        if (player->is_seeking()) player->pause();
        if (!ui.shows_gallery && ui.shows_panels && ui.window.is(SDL_WINDOW_FULLSCREEN))
            ui.window.toggle_full_screen();
        ui.shows_gallery = false;
        ui.shows_panels = true;
    }
}

void reset_run(UiState& ui) {
    for (const std::shared_ptr<Tools>& tools : ui.tools) tools->before_reset(ui);
    ui.workbench.rewind();
}

void load_again(UiState& ui) {
    const std::filesystem::path file = ui.workbench.source().opened().scene.file();
    ui.workbench.open(file);
}

void reset_all(UiState& ui) {
    ui.workbench.attempt([&] { ui.workbench.open(ui.workbench.source().opened()); });
}

void open_clipboard(UiState& ui) {
    const char* text = ImGui::GetClipboardText();
    open_text(ui, text != nullptr ? text : "");
}

void undo(UiState& ui) {
    if (!ui.workbench.undo() &&
        std::ranges::none_of(ui.tools, [&](const auto& tools) { return tools->undo(ui); }))
        ui.workbench.tell({"There is nothing to undo."});
}

void redo(UiState& ui) {
    if (!ui.workbench.redo() &&
        std::ranges::none_of(ui.tools, [&](const auto& tools) { return tools->redo(ui); }))
        ui.workbench.tell({"There is nothing to redo."});
}

void take_screenshot(UiState& ui) {
    if (ui.workbench.exporter().take_screenshot(*ui.player()))
        ui.workbench.tell({"The picture will be saved once it is complete."});
}

void zoom_panels(UiState& ui, double change) {
    ui.settings.panel_zoom =
        std::clamp(ui.settings.panel_zoom + change, Settings::least_zoom, Settings::greatest_zoom);
}

constexpr int ctrl_shift = KMOD_CTRL | KMOD_SHIFT;

constexpr auto table = std::to_array<Action>({
    {"File", "Gallery", "G", SDLK_g, 0, false,
     [](UiState& ui) { ui.shows_gallery = !ui.shows_gallery || ui.workbench.player() == nullptr; }},
    {"File", "Open...", "Ctrl+O", SDLK_o, KMOD_CTRL, false,
     [](UiState& ui) { choose_file(ui, {.take = open_file}); }},
    {"File", "Open from the clipboard", "Ctrl+Shift+V", SDLK_v, ctrl_shift, false, open_clipboard},
    {"File", "Load the file again", "F5", SDLK_F5, 0, true, [](UiState& ui) { leave_scene(ui, load_again); }},
    {"File", "Save", "Ctrl+S", SDLK_s, KMOD_CTRL, true, [](UiState& ui) { save(ui); }},
    {"File", "Save as...", "Ctrl+Shift+S", SDLK_s, ctrl_shift, true, [](UiState& ui) { save(ui, true); }},
    {"File", "Quit", "Ctrl+Q", SDLK_q, KMOD_CTRL, false, quit},
    {"Edit", "Undo", "Ctrl+Z", SDLK_z, KMOD_CTRL, true, undo, true},
    {"Edit", "Redo", "Ctrl+Y", SDLK_y, KMOD_CTRL, true, redo, true},
    {"", "Redo", "Ctrl+Shift+Z", SDLK_z, ctrl_shift, true, redo, true},
    {"Run", "Play or pause", "Space", SDLK_SPACE, 0, true, toggle_play},
    {"Run", "One step", "Right", SDLK_RIGHT, 0, true, [](UiState& ui) { step_by(ui, 1); }, true},
    {"Run", "N steps", "Shift+Right", SDLK_RIGHT, KMOD_SHIFT, true,
     [](UiState& ui) { step_by(ui, ui.step_count); }},
    {"Run", "Reset", "R", SDLK_r, 0, true, reset_run},
    {"Run", "Reset parameters and view too", "Shift+R", SDLK_r, KMOD_SHIFT, true,
     [](UiState& ui) { leave_scene(ui, reset_all); }},
    {"Run", "Faster", "Up", SDLK_UP, 0, true, [](UiState& ui) { scale_speed(ui, 2); }},
    {"Run", "Slower", "Down", SDLK_DOWN, 0, true, [](UiState& ui) { scale_speed(ui, 0.5); }},
    {"View", "Reset the view", "Home", SDLK_HOME, 0, true, [](UiState& ui) { ui.workbench.reset_view(); }},
    {"View", "Show or hide the panels", "H", SDLK_h, 0, true,
     [](UiState& ui) { ui.shows_panels = !ui.shows_panels; }},
    {"View", "Full screen", "F11", SDLK_F11, 0, false, [](UiState& ui) { ui.window.toggle_full_screen(); }},
    {"View", "Larger panels", "Ctrl++", SDLK_PLUS, KMOD_CTRL, false,
     [](UiState& ui) { zoom_panels(ui, 0.125); }},
    {"View", "Smaller panels", "Ctrl+-", SDLK_MINUS, KMOD_CTRL, false,
     [](UiState& ui) { zoom_panels(ui, -0.125); }},
    {"View", "Panels of the usual size", "Ctrl+0", SDLK_0, KMOD_CTRL, false,
     [](UiState& ui) { ui.settings.panel_zoom = 1; }},
    {"View", "Performance overlay", "F3", SDLK_F3, 0, false,
     [](UiState& ui) { ui.shows_performance = !ui.shows_performance; }},
    {"View", "Close or cancel", "Esc", SDLK_ESCAPE, 0, false, cancel_topmost},
    {"Export", "Screenshot", "F12", SDLK_F12, 0, true, take_screenshot},
    {"Export", "Screenshot with panels", "Shift+F12", SDLK_F12, KMOD_SHIFT, false,
     [](UiState& ui) { ui.wants_window_picture = true; }},
    {"Export", "Picture of any size...", "Ctrl+E", SDLK_e, KMOD_CTRL, true,
     [](UiState& ui) { ui.toggle(Dialog::picture); }},
    {"Export", "Start or stop recording", "F9", SDLK_F9, 0, true, toggle_recording},
    {"Export", "Recording options...", "Shift+F9", SDLK_F9, KMOD_SHIFT, true,
     [](UiState& ui) { ui.toggle(Dialog::recording); }},
    {"Export", "Keyframe the camera", "K", SDLK_k, 0, true, keyframe_camera},
    {"Help", "Keys and mouse", "F1", SDLK_F1, 0, false, [](UiState& ui) { ui.toggle(Dialog::help); }},
    {"Help", "Devices and drivers", "Shift+F1", SDLK_F1, KMOD_SHIFT, false,
     [](UiState& ui) { ui.toggle(Dialog::devices); }},
});

}  // namespace

std::vector<Action> new_scene_actions(const UiState& ui) {
    std::vector<Action> all;
    for (const Schema* schema : all_schemas())
        std::ranges::copy(ui.panels_of(*schema).new_scene_actions, std::back_inserter(all));
    return all;
}

std::vector<Action> actions(const UiState& ui) {
    std::vector<Action> all(table.begin(), table.end());
    const std::vector<Action> new_scenes = new_scene_actions(ui);
    all.insert(std::ranges::find(all, std::string_view("Open..."), &Action::name), new_scenes.begin(),
               new_scenes.end());
    if (ui.player() == nullptr) return all;
    for (const std::shared_ptr<Tools>& tools : ui.tools)
        std::ranges::copy(tools->actions(), std::back_inserter(all));
    return all;
}

Action action_named(const UiState& ui, std::string_view name) {
    const std::vector<Action> all = actions(ui);
    return all.at(static_cast<std::size_t>(std::ranges::find(all, name, &Action::name) - all.begin()));
}

void perform_shortcut(UiState& ui, const SDL_KeyboardEvent& event) {
    const SDL_Keycode pressed = event.keysym.sym;
    // Plus is on the key of the equals sign in some layouts, and needs Shift there.
    const bool is_plus = pressed == SDLK_PLUS || pressed == SDLK_EQUALS || pressed == SDLK_KP_PLUS;
    const SDL_Keycode key = is_plus ? SDLK_PLUS : (pressed == SDLK_KP_MINUS ? SDLK_MINUS : pressed);
    const bool has_ctrl = (event.keysym.mod & KMOD_CTRL) != 0;
    const int modifiers =
        (has_ctrl ? KMOD_CTRL : 0) | ((event.keysym.mod & KMOD_SHIFT) != 0 && !is_plus ? KMOD_SHIFT : 0);

    if (key == SDLK_ESCAPE && close_popups()) return;
    const bool is_asking = is_modal_open() || ui.pending_leave || ui.shows_file_chooser ||
                           ui.workbench.exporter().picture_progress();
    const bool is_for_no_field = (key >= SDLK_F1 && key <= SDLK_F12) ||
                                 (has_ctrl && (key == SDLK_q || key == SDLK_s || key == SDLK_o));
    if (is_asking ? key != SDLK_ESCAPE : ImGui::GetIO().WantTextInput && !is_for_no_field) return;
    for (const Action& action : actions(ui)) {
        if (action.key == key && action.modifiers == modifiers && (event.repeat == 0 || action.repeats) &&
            action.is_possible(ui))
            action.perform(ui);
    }
}

}  // namespace triptych
