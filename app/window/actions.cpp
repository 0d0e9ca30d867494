#include "app/window/actions.hpp"

#include <algorithm>
#include <array>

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
    if (desk.shows_help || desk.shows_file_chooser) {
        desk.shows_help = desk.shows_file_chooser = false;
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
        desk.shows_gallery = false;
        desk.shows_panels = true;
    }
}

void reset_run(Desk& desk) {
    for (const std::shared_ptr<Tools>& tools : desk.tools) tools->before_reset(desk);
    desk.player()->rewind();
}

void load_again(Desk& desk) {
    std::filesystem::path file = desk.workbench.player()->scene().file();
    for (const std::shared_ptr<Tools>& tools : desk.tools) file = tools->saved_file().value_or(file);
    desk.workbench.open(file);
}

void open_new_circuit(Desk& desk) {
    std::string picture;
    for (int row = 0; row < 31; ++row) picture += std::string(41, '.') + '/';
    desk.workbench.open(OpenedScene{parse_scene(
        {"{format: 1, kind: circuit, play: false, space: {origin: [-20, -15], picture: " + picture + "}}",
         Place("untitled")})});
}

constexpr auto table = std::to_array<Action>({
    {"File", "Gallery", "G", SDLK_g, 0, false,
     [](Desk& desk) { desk.shows_gallery = !desk.shows_gallery || desk.workbench.player() == nullptr; }},
    {"File", "New circuit", "Ctrl+N", SDLK_n, KMOD_CTRL, false,
     [](Desk& desk) { leave(desk, open_new_circuit); }},
    {"File", "Open...", "Ctrl+O", SDLK_o, KMOD_CTRL, false,
     [](Desk& desk) { choose_file(desk, {.take = open_file}); }},
    {"File", "Load the file again", "F5", SDLK_F5, 0, true, [](Desk& desk) { leave(desk, load_again); }},
    {"File", "Save a picture", "F12", SDLK_F12, 0, true,
     [](Desk& desk) { desk.workbench.save_picture(desk.view_size); }},
    {"File", "Save the whole window", "Shift+F12", SDLK_F12, KMOD_SHIFT, false,
     [](Desk& desk) { desk.wants_window_picture = true; }},
    {"File", "Quit", "Ctrl+Q", SDLK_q, KMOD_CTRL, false, quit},
    {"Run", "Play or pause", "Space", SDLK_SPACE, 0, true, toggle_play},
    {"Run", "One step", "Right", SDLK_RIGHT, 0, true, [](Desk& desk) { step_by(desk, 1); }, true},
    {"Run", "N steps", "Shift+Right", SDLK_RIGHT, KMOD_SHIFT, true,
     [](Desk& desk) { step_by(desk, desk.step_count); }},
    {"Run", "Reset", "R", SDLK_r, 0, true, reset_run},
    {"Run", "Faster", "Up", SDLK_UP, 0, true, [](Desk& desk) { scale_speed(desk, 2); }},
    {"Run", "Slower", "Down", SDLK_DOWN, 0, true, [](Desk& desk) { scale_speed(desk, 0.5); }},
    {"View", "Reset the view", "Home", SDLK_HOME, 0, true, [](Desk& desk) { desk.workbench.reset_view(); }},
    {"View", "Show or hide the panels", "H", SDLK_h, 0, true,
     [](Desk& desk) { desk.shows_panels = !desk.shows_panels; }},
    {"View", "Close or cancel", "Esc", SDLK_ESCAPE, 0, false, back_out},
    {"Help", "Keys and mouse", "F1", SDLK_F1, 0, false,
     [](Desk& desk) { desk.shows_help = !desk.shows_help; }},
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

void open_file(Desk& desk, const std::filesystem::path& file) {
    const auto takes = [&](const std::shared_ptr<Tools>& tools) { return tools->take_file(desk, file); };
    if (desk.player() != nullptr && std::ranges::any_of(desk.tools, takes)) return;
    leave(desk, [file](Desk& later) { later.workbench.open(file); });
}

void choose_file(Desk& desk, FileRequest request) {
    desk.file_request = std::move(request);
    desk.shows_file_chooser = true;
}

bool has_unsaved_work(const Desk& desk) {
    return std::ranges::any_of(desk.tools, &Tools::has_unsaved_work);
}

void leave(Desk& desk, std::function<void(Desk&)> departure) {
    if (has_unsaved_work(desk)) {
        desk.departure = std::move(departure);
    } else {
        departure(desk);
    }
}

void quit(Desk& desk) {
    leave(desk, [](Desk& later) { later.wants_to_quit = true; });
}

void perform_shortcut(Desk& desk, const SDL_KeyboardEvent& event) {
    const int modifiers = ((event.keysym.mod & KMOD_CTRL) != 0 ? KMOD_CTRL : 0) |
                          ((event.keysym.mod & KMOD_SHIFT) != 0 ? KMOD_SHIFT : 0);
    for (const Action& action : actions(desk)) {
        const bool is_pressed = action.key == event.keysym.sym && action.modifiers == modifiers &&
                                (event.repeat == 0 || action.repeats);
        const bool is_asking = desk.departure || desk.shows_file_chooser;
        if (is_pressed && action.is_possible(desk) && (!is_asking || action.key == SDLK_ESCAPE))
            action.perform(desk);
    }
}

}  // namespace triptych
