#pragma once

#include <SDL.h>

#include <memory>
#include <string>

#include "render/image.hpp"

namespace triptych {

/// SDL's window, with an OpenGL context that is current on this thread.
class DesktopWindow {
public:
    DesktopWindow();

    [[nodiscard]] SDL_Window* handle() const { return window_.get(); }
    [[nodiscard]] SDL_GLContext context() const { return context_.get(); }
    [[nodiscard]] Size size_in_pixels() const;
    /// How much larger than at 96 dots per inch the panels should be, in window units.
    [[nodiscard]] float panel_scale() const { return panel_scale_; }
    /// Pixels for each window unit.
    [[nodiscard]] float pixel_density() const;
    [[nodiscard]] double refresh_seconds() const;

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

    Library library_;
    float panel_scale_;
    std::unique_ptr<SDL_Window, void (*)(SDL_Window*)> window_{nullptr, SDL_DestroyWindow};
    std::unique_ptr<void, void (*)(SDL_GLContext)> context_{nullptr, SDL_GL_DeleteContext};
    std::string title_;
};

}  // namespace triptych
