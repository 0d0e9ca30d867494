#include "app/window/actions.hpp"

#include <algorithm>
#include <array>

#include "app/window/export_panels.hpp"
#include "app/window/imgui_backend.hpp"
#include "app/window/tools.hpp"

namespace triptych {
namespace {

void toggle_play(Desk& desk) {
    Player& player = *desk.player();
    player.is_playing() || player.is_seeking() ? player.pause() : player.play();
}

void step_by(Desk& desk, std::uint64_t steps) {
    desk.player()->go_to(desk.player()->target() + steps);
}

void scale_speed(Desk& desk, double factor) {
    const double steps = static_cast<double>(desk.player()->present().whole("steps_per_frame")) * factor;
    desk.workbench.edit({{"steps_per_frame", yaml::number(std::clamp(std::floor(steps), 1.0, 1e9))}});
}

void back_out(Desk& desk) {
    if (desk.workbench.exporter().picture_share_done()) {
        desk.workbench.exporter().cancel_picture();
    } else if (desk.shows_file_chooser) {
        desk.shows_file_chooser = false;
    } else if (desk.dialog != Dialog::none) {
        desk.dialog = Dialog::none;
    } else if (desk.departure) {
        desk.departure = nullptr;
    } else if (desk.player() != nullptr &&
               std::ranges::any_of(desk.tools, [&](const auto& tools) { return tools->back_out(desk); })) {
        return;
    } else if (desk.workbench.notice()) {
        desk.workbench.dismiss_notice();
    } else if (desk.workbench.loading() != nullptr) {
        desk.workbench.cancel_loading();
    } else if (Player* player = desk.workbench.player()) {
        if (player->is_seeking()) player->pause();
        if (!desk.shows_gallery && desk.shows_panels && desk.window.is(SDL_WINDOW_FULLSCREEN))
            desk.window.toggle_full_screen();
        desk.shows_gallery = false;
        desk.shows_panels = true;
    }
}

void reset_run(Desk& desk) {
    for (const std::shared_ptr<Tools>& tools : desk.tools) tools->before_reset(desk);
    desk.workbench.rewind();
}

void load_again(Desk& desk) {
    const std::filesystem::path file = desk.workbench.source().opened().scene.file();
    desk.workbench.open(file);
}

void reset_all(Desk& desk) {
    desk.workbench.attempt([&] { desk.workbench.open(desk.workbench.source().opened()); });
}

void open_clipboard(Desk& desk) {
    const char* text = ImGui::GetClipboardText();
    open_text(desk, text != nullptr ? text : "");
}

void undo(Desk& desk) {
    if (!desk.workbench.undo() &&
        std::ranges::none_of(desk.tools, [&](const auto& tools) { return tools->undo(desk); }))
        desk.workbench.tell({"There is nothing to undo."});
}

void redo(Desk& desk) {
    if (!desk.workbench.redo() &&
        std::ranges::none_of(desk.tools, [&](const auto& tools) { return tools->redo(desk); }))
        desk.workbench.tell({"There is nothing to redo."});
}

void take_screenshot(Desk& desk) {
    if (desk.workbench.exporter().take_screenshot(*desk.player()))
        desk.workbench.tell({"The picture will be saved once it is complete."});
}

void zoom_panels(Desk& desk, double change) {
    desk.settings.panel_zoom =
        std::clamp(desk.settings.panel_zoom + change, Settings::least_zoom, Settings::greatest_zoom);
}

void open_new_circuit(Desk& desk) {
    std::string picture;
    for (int row = 0; row < 31; ++row) picture += std::string(41, '.') + '/';
    desk.workbench.open(OpenedScene{parse_scene(
        {"{format: 1, kind: circuit, play: false, space: {origin: [-20, -15], picture: " + picture + "}}",
         Place("untitled")})});
}

constexpr int ctrl_shift = KMOD_CTRL | KMOD_SHIFT;

constexpr auto table = std::to_array<Action>({
    {"File", "Gallery", "G", SDLK_g, 0, false,
     [](Desk& desk) { desk.shows_gallery = !desk.shows_gallery || desk.workbench.player() == nullptr; }},
    {"File", "New circuit", "Ctrl+N", SDLK_n, KMOD_CTRL, false,
     [](Desk& desk) { leave(desk, open_new_circuit); }},
    {"File", "Open...", "Ctrl+O", SDLK_o, KMOD_CTRL, false,
     [](Desk& desk) { choose_file(desk, {.take = open_file}); }},
    {"File", "Open from the clipboard", "Ctrl+Shift+V", SDLK_v, ctrl_shift, false, open_clipboard},
    {"File", "Load the file again", "F5", SDLK_F5, 0, true, [](Desk& desk) { leave(desk, load_again); }},
    {"File", "Save", "Ctrl+S", SDLK_s, KMOD_CTRL, true, [](Desk& desk) { save(desk); }},
    {"File", "Save as...", "Ctrl+Shift+S", SDLK_s, ctrl_shift, true, [](Desk& desk) { save(desk, true); }},
    {"File", "Quit", "Ctrl+Q", SDLK_q, KMOD_CTRL, false, quit},
    {"Edit", "Undo", "Ctrl+Z", SDLK_z, KMOD_CTRL, true, undo, true},
    {"Edit", "Redo", "Ctrl+Y", SDLK_y, KMOD_CTRL, true, redo, true},
    {"", "Redo", "Ctrl+Shift+Z", SDLK_z, ctrl_shift, true, redo, true},
    {"Run", "Play or pause", "Space", SDLK_SPACE, 0, true, toggle_play},
    {"Run", "One step", "Right", SDLK_RIGHT, 0, true, [](Desk& desk) { step_by(desk, 1); }, true},
    {"Run", "N steps", "Shift+Right", SDLK_RIGHT, KMOD_SHIFT, true,
     [](Desk& desk) { step_by(desk, desk.step_count); }},
    {"Run", "Reset", "R", SDLK_r, 0, true, reset_run},
    {"Run", "Reset parameters and view too", "Shift+R", SDLK_r, KMOD_SHIFT, true,
     [](Desk& desk) { leave(desk, reset_all); }},
    {"Run", "Faster", "Up", SDLK_UP, 0, true, [](Desk& desk) { scale_speed(desk, 2); }},
    {"Run", "Slower", "Down", SDLK_DOWN, 0, true, [](Desk& desk) { scale_speed(desk, 0.5); }},
    {"View", "Reset the view", "Home", SDLK_HOME, 0, true, [](Desk& desk) { desk.workbench.reset_view(); }},
    {"View", "Show or hide the panels", "H", SDLK_h, 0, true,
     [](Desk& desk) { desk.shows_panels = !desk.shows_panels; }},
    {"View", "Full screen", "F11", SDLK_F11, 0, false, [](Desk& desk) { desk.window.toggle_full_screen(); }},
    {"View", "Larger panels", "Ctrl++", SDLK_PLUS, KMOD_CTRL, false,
     [](Desk& desk) { zoom_panels(desk, 0.125); }},
    {"View", "Smaller panels", "Ctrl+-", SDLK_MINUS, KMOD_CTRL, false,
     [](Desk& desk) { zoom_panels(desk, -0.125); }},
    {"View", "Panels of the usual size", "Ctrl+0", SDLK_0, KMOD_CTRL, false,
     [](Desk& desk) { desk.settings.panel_zoom = 1; }},
    {"View", "Performance overlay", "F3", SDLK_F3, 0, false,
     [](Desk& desk) { desk.shows_performance = !desk.shows_performance; }},
    {"View", "Close or cancel", "Esc", SDLK_ESCAPE, 0, false, back_out},
    {"Export", "Screenshot", "F12", SDLK_F12, 0, true, take_screenshot},
    {"Export", "Screenshot with panels", "Shift+F12", SDLK_F12, KMOD_SHIFT, false,
     [](Desk& desk) { desk.wants_window_picture = true; }},
    {"Export", "Picture of any size...", "Ctrl+E", SDLK_e, KMOD_CTRL, true,
     [](Desk& desk) { desk.toggle(Dialog::picture); }},
    {"Export", "Start or stop recording", "F9", SDLK_F9, 0, true, toggle_recording},
    {"Export", "Recording options...", "Shift+F9", SDLK_F9, KMOD_SHIFT, true,
     [](Desk& desk) { desk.toggle(Dialog::recording); }},
    {"Export", "Keyframe the camera", "K", SDLK_k, 0, true, keyframe_camera},
    {"Help", "Keys and mouse", "F1", SDLK_F1, 0, false, [](Desk& desk) { desk.toggle(Dialog::help); }},
    {"Help", "Devices and drivers", "Shift+F1", SDLK_F1, KMOD_SHIFT, false,
     [](Desk& desk) { desk.toggle(Dialog::devices); }},
});

}  // namespace

std::vector<Action> actions(const Desk& desk) {
    std::vector<Action> all(table.begin(), table.end());
    if (desk.player() == nullptr) return all;
    for (const std::shared_ptr<Tools>& tools : desk.tools)
        std::ranges::copy(tools->actions(), std::back_inserter(all));
    return all;
}

Action action_named(const Desk& desk, std::string_view name) {
    const std::vector<Action> all = actions(desk);
    return all.at(static_cast<std::size_t>(std::ranges::find(all, name, &Action::name) - all.begin()));
}

void perform_shortcut(Desk& desk, const SDL_KeyboardEvent& event) {
    const SDL_Keycode pressed = event.keysym.sym;
    // Plus is on the key of the equals sign in some layouts, and needs Shift there.
    const bool is_plus = pressed == SDLK_PLUS || pressed == SDLK_EQUALS || pressed == SDLK_KP_PLUS;
    const SDL_Keycode key = is_plus ? SDLK_PLUS : (pressed == SDLK_KP_MINUS ? SDLK_MINUS : pressed);
    const bool has_ctrl = (event.keysym.mod & KMOD_CTRL) != 0;
    const int modifiers =
        (has_ctrl ? KMOD_CTRL : 0) | ((event.keysym.mod & KMOD_SHIFT) != 0 && !is_plus ? KMOD_SHIFT : 0);

    if (key == SDLK_ESCAPE && close_popups()) return;
    const bool is_asking = is_modal_open() || desk.departure || desk.shows_file_chooser ||
                           desk.workbench.exporter().picture_share_done();
    const bool is_for_no_field = (key >= SDLK_F1 && key <= SDLK_F12) ||
                                 (has_ctrl && (key == SDLK_q || key == SDLK_s || key == SDLK_o));
    if (is_asking ? key != SDLK_ESCAPE : ImGui::GetIO().WantTextInput && !is_for_no_field) return;
    for (const Action& action : actions(desk)) {
        if (action.key == key && action.modifiers == modifiers && (event.repeat == 0 || action.repeats) &&
            action.is_possible(desk))
            action.perform(desk);
    }
}

}  // namespace triptych
