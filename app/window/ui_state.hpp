// What the window's panels and actions share.
#pragma once

#include <imgui.h>

#include "app/session/presets.hpp"
#include "app/session/settings.hpp"
#include "app/session/workbench.hpp"
#include "app/window/desktop_window.hpp"

namespace triptych {

class Tools;
struct UiState;
struct WorldPanels;

/// What the file dialog is asked for.
struct FileRequest {
    enum class Kind : std::uint8_t { open, save, folder };

    Kind kind = Kind::open;
    std::string title = "Open a scene or a picture";
    /// A name to save under, whose extension a typed name gets too; or the folder to start in.
    std::filesystem::path suggestion{};
    /// Is given the chosen path. What it throws is shown in the dialog, which then stays open.
    std::function<void(UiState&, const std::filesystem::path&)> take{};
};

enum class Dialog : std::uint8_t { none, help, devices, picture, recording };

/// The state of the window around the workbench, which the panels and the actions share.
struct UiState {
    Workbench& workbench;
    Settings& settings;
    const DesktopWindow& window;
    const WorldPanels& (*panels_of)(const Schema& schema);
    unsigned threads = 0;                         ///< the value of `--threads`
    std::vector<std::shared_ptr<Tools>> tools{};  ///< what the running scene's world adds to the window
    std::optional<Presets> presets{};             ///< the presets of the running scene's world

    bool shows_gallery = false;
    bool shows_panels = true;
    bool shows_performance = false;
    Dialog dialog = Dialog::none;
    bool shows_file_chooser = false;
    bool wants_window_picture = false;
    bool wants_to_quit = false;
    FileRequest file_request{};
    std::function<void(UiState&)> pending_leave{};  ///< an action that ends the scene, and waits for unsaved
                                                    ///< work to be saved or given up

    Size view_size{1, 1};                ///< the size of the world's part of the window, in pixels
    std::optional<ViewOffset> cursor{};  ///< the pointer, while it is over the world
    double frame_seconds = 0;
    std::uint64_t step_count = 100;  ///< how far "N steps" goes
    std::uint64_t step_goal = 1000;  ///< where "Go to step" goes

    /// While a film is recorded, how far what moves by itself goes in this frame, in the film's seconds. It
    /// is 0 until the last move has been recorded.
    std::optional<double> film_seconds{};

    /// The running scene's player. Null if there is none, or while the gallery hides it.
    [[nodiscard]] Player* player() const { return shows_gallery ? nullptr : workbench.player(); }
    /// Opens the dialog, or closes it if it is open.
    void toggle(Dialog which) { dialog = dialog == which ? Dialog::none : which; }
};

}  // namespace triptych
