#pragma once

#include <imgui.h>

#include "app/session/presets.hpp"
#include "app/session/settings.hpp"
#include "app/session/workbench.hpp"
#include "app/window/desktop_window.hpp"

namespace triptych {

class Tools;
struct UiState;

/// What the file dialog is asked for.
struct FileRequest {
    enum class Kind : std::uint8_t { open, save, folder };

    Kind kind = Kind::open;
    std::string title = "Open a scene or a picture";
    /// A name to save under, whose extension a typed name gets too; or the folder to start in.
    std::filesystem::path suggestion{};
    /// What it throws is shown in the dialog, which then stays.
    std::function<void(UiState&, const std::filesystem::path&)> take{};
};

enum class Dialog : std::uint8_t { none, help, devices, picture, recording };

/// The state of the window around the workbench, which the panels and the actions share.
struct UiState {
    Workbench& workbench;
    Settings& settings;
    const DesktopWindow& window;
    unsigned threads = 0;                         ///< of `--threads`
    std::vector<std::shared_ptr<Tools>> tools{};  ///< of the running scene's world
    std::optional<Presets> presets{};             ///< likewise

    bool shows_gallery = false;
    bool shows_panels = true;
    std::string_view mouse_help{};  ///< of the open world
    bool shows_performance = false;
    Dialog dialog = Dialog::none;
    bool shows_file_chooser = false;
    bool wants_window_picture = false;
    bool wants_to_quit = false;
    FileRequest file_request{};
    std::function<void(UiState&)> departure{};  ///< that waits for unsaved work to be saved or given up

    Size view_size{1, 1};                ///< of the world's part of the window
    std::optional<ViewOffset> cursor{};  ///< while it is over that part
    double frame_seconds = 0;
    std::uint64_t step_count = 100;  ///< of "N steps"
    std::uint64_t step_goal = 1000;  ///< of "go to"

    /// While a film is recorded, how far what moves by itself goes in this frame, in the film's seconds. It
    /// is 0 until the last move has been recorded.
    std::optional<double> film_seconds{};

    /// Null while the gallery hides it.
    [[nodiscard]] Player* player() const { return shows_gallery ? nullptr : workbench.player(); }
    /// Opens it, or closes it if it is open.
    void toggle(Dialog which) { dialog = dialog == which ? Dialog::none : which; }
};

}  // namespace triptych
