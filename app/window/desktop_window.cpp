#include "app/window/desktop_window.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <stdexcept>
#include <utility>

#include "app/window/screen_scale.hpp"
#include "render/context.hpp"

namespace triptych {
namespace {

[[noreturn]] void fail(const std::string& cause) {
    throw std::runtime_error("cannot open a window: " + cause +
                             ". 'triptych run' and 'triptych render' need no display");
}

}  // namespace

DesktopWindow::Library::Library() {
    SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
    SDL_SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
    SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
    if (SDL_Init(SDL_INIT_VIDEO) != 0) fail(SDL_GetError());
    const std::string_view driver = SDL_GetCurrentVideoDriver();
    if ((driver == "offscreen" || driver == "dummy") && std::getenv("SDL_VIDEODRIVER") == nullptr) {
        SDL_Quit();
        fail("there is no display");
    }
}

DesktopWindow::DesktopWindow(std::optional<Size> size, bool is_maximised) {
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
    SDL_GL_SetAttribute(SDL_GL_DEPTH_SIZE, 0);  // worlds draw into canvases, which have their own
    for (const SDL_GLattr channel : {SDL_GL_RED_SIZE, SDL_GL_GREEN_SIZE, SDL_GL_BLUE_SIZE})
        SDL_GL_SetAttribute(channel, 8);

    window_.reset(SDL_CreateWindow(
        "Triptych", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, 640, 480,
        SDL_WINDOW_OPENGL | SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI | SDL_WINDOW_HIDDEN));
    if (!window_) fail(SDL_GetError());
    listen_for_scale(handle());
    panel_scale_ = screen_scale_of(handle());
    const auto scaled = [&](float units) { return static_cast<int>(units * panel_scale_); };

    SDL_SetWindowMinimumSize(handle(), 480, 320);
    resize(size.value_or(Size{scaled(1440), scaled(900)}));
    SDL_SetWindowPosition(handle(), SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED);
    if (is_maximised) SDL_MaximizeWindow(handle());
    SDL_ShowWindow(handle());
    context_.reset(SDL_GL_CreateContext(handle()));
    if (!context_) fail(std::string("OpenGL 3.3 is not available (") + SDL_GetError() + ")");
    SDL_GL_SetSwapInterval(1);
    load_gl(SDL_GL_GetProcAddress);
}

bool DesktopWindow::take(const SDL_Event& event) {
    if (!may_change_scale(event)) return event.type != SDL_SYSWMEVENT;
    const float before = std::exchange(panel_scale_, screen_scale_of(handle()));
    if (panel_scale_ != before && !is(SDL_WINDOW_FULLSCREEN) && !is(SDL_WINDOW_MAXIMIZED)) {
        // The window is scaled with the panels, as it is on Wayland.
        const auto scaled = [&](int units) {
            return static_cast<int>(static_cast<float>(units) * panel_scale_ / before);
        };
        resize({scaled(size().width), scaled(size().height)});
    }
    return true;
}

void DesktopWindow::resize(Size wanted) const {
    SDL_Rect room{0, 0, 1280, 720};
    SDL_GetDisplayUsableBounds(std::max(0, SDL_GetWindowDisplayIndex(handle())), &room);
    SDL_SetWindowSize(handle(), std::min(wanted.width, room.w), std::min(wanted.height, room.h));
}

void DesktopWindow::toggle_full_screen() const {
    SDL_SetWindowFullscreen(handle(), is(SDL_WINDOW_FULLSCREEN) ? 0 : SDL_WINDOW_FULLSCREEN_DESKTOP);
}

Size DesktopWindow::size() const {
    Size size;
    SDL_GetWindowSize(handle(), &size.width, &size.height);
    return size;
}

Size DesktopWindow::size_in_pixels() const {
    Size size;
    SDL_GL_GetDrawableSize(handle(), &size.width, &size.height);
    return size;
}

float DesktopWindow::pixel_density() const {
    return static_cast<float>(size_in_pixels().width) / static_cast<float>(std::max(size().width, 1));
}

double DesktopWindow::refresh_seconds() const {
    SDL_DisplayMode mode{};
    SDL_GetCurrentDisplayMode(std::max(0, SDL_GetWindowDisplayIndex(handle())), &mode);
    return 1.0 / (mode.refresh_rate > 0 ? mode.refresh_rate : 60);
}

void DesktopWindow::set_title(const std::string& title) {
    if (title == title_) return;
    title_ = title;
    SDL_SetWindowTitle(handle(), title.c_str());
}

void DesktopWindow::wake() {
    SDL_Event event{};
    event.type = SDL_USEREVENT;
    SDL_PushEvent(&event);
}

}  // namespace triptych
