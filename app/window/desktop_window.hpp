// The window on the desktop, through SDL.
#pragma once

#include <SDL.h>

#include <memory>
#include <optional>
#include <string>

#include "compute/common/image.hpp"

namespace triptych {

/// SDL's window, with an OpenGL context that is current on this thread.
class DesktopWindow {
public:
    /// If no size is given, the window takes one that suits the screen.
    DesktopWindow(std::optional<Size> size, bool is_maximised);

    [[nodiscard]] SDL_Window* handle() const { return window_.get(); }
    [[nodiscard]] SDL_GLContext context() const { return context_.get(); }
    /// The size in window units, which on a dense screen may be several pixels each.
    [[nodiscard]] Size size() const;
    [[nodiscard]] Size size_in_pixels() const;
    /// How much larger than at 96 dots per inch the panels should be, in window units.
    [[nodiscard]] float panel_scale() const { return panel_scale_; }
    /// Pixels for each window unit.
    [[nodiscard]] float pixel_density() const;
    [[nodiscard]] double refresh_seconds() const;

    [[nodiscard]] bool is(SDL_WindowFlags state) const { return (SDL_GetWindowFlags(handle()) & state) != 0; }

    /// Follows a change of the screen's scale. Returns whether the event is one that a frame should follow.
    bool take(const SDL_Event& event);
    void toggle_full_screen() const;
    void set_title(const std::string& title);
    /// Ends a wait for events. Any thread may call it.
    static void wake();

private:
    struct Library {
        Library();
        Library(const Library&) = delete;
        Library& operator=(const Library&) = delete;
        ~Library() { SDL_Quit(); }
    };

    /// Resizes the window, as far as the screen has room.
    void resize(Size wanted) const;

    Library library_;
    float panel_scale_ = 1;
    std::unique_ptr<SDL_Window, void (*)(SDL_Window*)> window_{nullptr, SDL_DestroyWindow};
    std::unique_ptr<void, void (*)(SDL_GLContext)> context_{nullptr, SDL_GL_DeleteContext};
    std::string title_;
};

}  // namespace triptych
