// One frame: input, panels, take in a finished batch and start the next, draw, capture.

#include <thread>

#include "app/commands/commands.hpp"
#include "app/export/png.hpp"
#include "app/window/actions.hpp"
#include "app/window/file_chooser.hpp"
#include "app/window/gallery.hpp"
#include "app/window/imgui_backend.hpp"
#include "app/window/questions.hpp"
#include "app/window/tools.hpp"

namespace triptych {
namespace {

class FrameLoop {
public:
    FrameLoop(const Options& options, std::optional<OpenedScene> first)
        : options_(options),
          workbench_(
              {options.device.value_or("auto"), options.threads, options.sharing, DesktopWindow::wake}),
          gallery_(options.threads) {
        desk_.shows_gallery = !first;
        if (!first) return;
        workbench_.open(std::move(*first));
        workbench_.insist_on_loading();
    }

    void run() {
        while (!desk_.wants_to_quit) {
            take_events();
            const Stopwatch watch;
            const bool is_news = frame();
            capture(is_news);
            SDL_GL_SwapWindow(window_.handle());
            desk_.frame_seconds +=
                (desk_.frame_seconds == 0 ? 1 : 0.1) * (watch.seconds() - desk_.frame_seconds);
            // Where the swap does not wait for the display, frames that nobody could see are not drawn.
            std::this_thread::sleep_for(
                std::chrono::duration<double>(0.9 * window_.refresh_seconds() - watch.seconds()));
        }
    }

private:
    /// Sleeps until there is input, or a worker has finished something.
    void take_events() {
        SDL_Event event{};
        const bool has_timers =
            !workbench_.is_at_rest() || workbench_.notice() || ImGui::GetIO().WantTextInput;
        const bool is_eager = eager_frames_ > 0 || ImGui::IsAnyMouseDown() ||
                              (workbench_.is_at_rest() && !options_.screenshot.empty());
        eager_frames_ = std::max(0, eager_frames_ - 1);
        int patience = is_eager ? 0 : (has_timers ? 250 : -1);
        for (const std::shared_ptr<Tools>& tools : desk_.tools) {
            const std::optional<double> seconds = tools->patience_seconds();
            if (!seconds || desk_.player() == nullptr) continue;
            const int milliseconds = static_cast<int>(1000 * *seconds);
            if (patience < 0 || milliseconds < patience) patience = milliseconds;
        }
        for (int found = SDL_WaitEventTimeout(&event, patience); found != 0; found = SDL_PollEvent(&event)) {
            if (event.type == SDL_USEREVENT) continue;
            eager_frames_ = 3;  // ImGui takes a few frames to settle
            ImGuiBackend::take(event);
            if (event.type == SDL_QUIT) quit(desk_);
            if (event.type == SDL_KEYDOWN &&
                (!ImGui::GetIO().WantTextInput ||
                 (desk_.shows_file_chooser && event.key.keysym.sym == SDLK_ESCAPE))) {
                perform_shortcut(desk_, event.key);
            }
            if (event.type == SDL_DROPFILE) {
                const std::unique_ptr<char, void (*)(void*)> path(event.drop.file, SDL_free);
                open_file(desk_, path.get());
            }
            // ImGui 1.86 sees only each frame's last state, so a key or button gets a frame for each change.
            if (event.type == SDL_KEYDOWN || event.type == SDL_MOUSEBUTTONDOWN ||
                event.type == SDL_MOUSEBUTTONUP)
                break;
        }
    }

    /// Returns whether it shows something that counts towards `--after-frames`.
    bool frame() {
        ImGuiBackend::begin_frame();
        Area area{{0, 0}, ImGui::GetIO().DisplaySize};
        if (desk_.shows_panels || desk_.shows_gallery) {
            draw_menu_bar(desk_, area);
            draw_status_bar(desk_, area);
            if (desk_.player() != nullptr) {
                draw_side_panel(desk_, area);
                for (const std::shared_ptr<Tools>& tools : desk_.tools) tools->draw_beside(desk_, area);
            }
        }
        area.size = {std::max(area.size.x, 16.0F), std::max(area.size.y, 16.0F)};
        const float density = window_.pixel_density();
        const auto pixels = [&](float units) { return static_cast<int>(std::lround(units * density)); };
        if (!desk_.shows_gallery || workbench_.player() == nullptr)
            desk_.view_size = {pixels(area.size.x), pixels(area.size.y)};
        desk_.cursor.reset();
        if (desk_.player() != nullptr) take_world_input(desk_, area);
        if (desk_.shows_gallery) gallery_.draw(desk_, area);
        draw_notices(desk_, area);
        draw_help(desk_, area);
        if (options_.screenshot.empty()) recovery_offer_.draw(desk_);
        ask_about_unsaved_work(desk_);
        file_chooser_.draw(desk_, area);

        const bool has_new_frame = update_workbench();
        const Size whole = window_.size_in_pixels();
        const Canvas* canvas = desk_.player() != nullptr ? &desk_.player()->draw(desk_.view_size) : nullptr;
        glBindFramebuffer(GL_FRAMEBUFFER, 0);
        glViewport(0, 0, whole.width, whole.height);
        glClearColor(0.04F, 0.05F, 0.07F, 1);
        glClear(GL_COLOR_BUFFER_BIT);
        if (canvas != nullptr)
            canvas->copy_to_window(pixels(area.position.x),
                                   whole.height - pixels(area.position.y + area.size.y));
        ImGuiBackend::draw_frame();

        if (desk_.shows_gallery) return gallery_.is_complete();
        return desk_.player() != nullptr && eager_frames_ == 0 &&
               (desk_.player()->is_playing() ? has_new_frame : workbench_.is_at_rest());
    }

    bool update_workbench() {
        const Player* before = workbench_.player();
        const bool was_at_rest = workbench_.is_at_rest();
        // Behind the gallery, the running scene waits.
        const bool has_new_frame =
            (!desk_.shows_gallery || workbench_.loading() != nullptr) && workbench_.update(desk_.view_size);
        const Player* player = workbench_.player();
        if (player != before) {
            desk_.shows_gallery = false;
            if (desk_.file_request.kind != FileRequest::Kind::open)
                desk_.shows_file_chooser = false;  // it was about the old scene
            eager_frames_ = 2;
            take_up_tools(player->scene());
        }
        if (player == nullptr && workbench_.loading() == nullptr) desk_.shows_gallery = true;
        if (was_at_rest != workbench_.is_at_rest())
            eager_frames_ = std::max(eager_frames_, 1);  // the panels are a frame behind
        window_.set_title(player != nullptr ? (has_unsaved_work(desk_) ? "*" : "") +
                                                  player->present().title() + " - Triptych"
                                            : "Triptych");
        return has_new_frame;
    }

    void take_up_tools(const Scene& scene) {
        const std::pair owner(&scene.world(), scene.file());
        if (std::exchange(tools_owner_, owner) == owner) return;
        desk_.tools.clear();
        for (const auto make : scene.world().tools) desk_.tools.push_back(make());
    }

    void capture(bool is_news) {
        if (std::exchange(desk_.wants_window_picture, false))
            workbench_.save_picture(read_framebuffer(0, window_.size_in_pixels()));
        if (options_.screenshot.empty()) return;
        if (workbench_.notice() && workbench_.notice()->kind == Notice::Kind::error)
            throw std::runtime_error(workbench_.notice()->text);
        if (!is_news || ++frames_shown_ < options_.after_frames) return;
        const Player* player = desk_.player();
        write_png(options_.screenshot, read_framebuffer(0, window_.size_in_pixels()),
                  player != nullptr ? scene_text(player->scene(), player->sight({}).frame.step) : "");
        desk_.wants_to_quit = true;
    }

    const Options& options_;
    DesktopWindow window_;
    ImGuiBackend imgui_{window_};
    Workbench workbench_;
    Gallery gallery_;
    FileChooser file_chooser_;
    RecoveryOffer recovery_offer_;
    Desk desk_{workbench_, imgui_.heading_font()};
    std::pair<const World*, std::filesystem::path> tools_owner_;
    int eager_frames_ = 3;  // to draw without waiting for events
    unsigned frames_shown_ = 0;
};

}  // namespace

bool window_command(const Options& options) {
    if (options.file.empty() && !options.settings.empty())
        throw InputError(Place("--set"), "it changes a scene, so name one");
    if (!options.screenshot.empty()) require_folder_of(options.screenshot);
    FrameLoop(options, options.file.empty() ? std::nullopt : std::optional(options.open())).run();
    return true;
}

}  // namespace triptych
