#include "app/window/desktop_window.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <stdexcept>

#include "compute/common/text.hpp"
#include "render/context.hpp"

namespace triptych {
namespace {

[[noreturn]] void fail(const std::string& cause) {
    throw std::runtime_error("cannot open a window: " + cause +
                             ". 'triptych run' and 'triptych render' need no display");
}

float detect_panel_scale() {
    if (const char* asked = std::getenv("TRIPTYCH_SCALE"))
        return static_cast<float>(std::clamp(parse_real(asked).value_or(1), 0.5, 4.0));
    // Wayland scales the window's units itself.
    float dots_per_inch = 0;
    if (std::string_view(SDL_GetCurrentVideoDriver()) != "x11" ||
        SDL_GetDisplayDPI(0, nullptr, nullptr, &dots_per_inch) != 0)
        return 1;
    return std::clamp(std::floor(dots_per_inch / 96 * 4 + 0.25F) / 4, 1.0F, 3.0F);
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

DesktopWindow::DesktopWindow() : panel_scale_(detect_panel_scale()) {
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
    SDL_GL_SetAttribute(SDL_GL_DEPTH_SIZE, 0);  // worlds draw into canvases, which have their own
    for (const SDL_GLattr channel : {SDL_GL_RED_SIZE, SDL_GL_GREEN_SIZE, SDL_GL_BLUE_SIZE})
        SDL_GL_SetAttribute(channel, 8);

    SDL_Rect room{0, 0, 1280, 720};
    SDL_GetDisplayUsableBounds(0, &room);
    const auto scaled = [&](float units) { return static_cast<int>(units * panel_scale_); };
    window_.reset(SDL_CreateWindow("Triptych", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED,
                                   std::min(scaled(1440), room.w), std::min(scaled(900), room.h),
                                   SDL_WINDOW_OPENGL | SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI));
    if (!window_) fail(SDL_GetError());
    SDL_SetWindowMinimumSize(handle(), 480, 320);
    context_.reset(SDL_GL_CreateContext(handle()));
    if (!context_) fail(std::string("OpenGL 3.3 is not available (") + SDL_GetError() + ")");
    SDL_GL_SetSwapInterval(1);
    load_gl(SDL_GL_GetProcAddress);
}

Size DesktopWindow::size_in_pixels() const {
    Size size;
    SDL_GL_GetDrawableSize(handle(), &size.width, &size.height);
    return size;
}

float DesktopWindow::pixel_density() const {
    int width = 1;
    SDL_GetWindowSize(handle(), &width, nullptr);
    return static_cast<float>(size_in_pixels().width) / static_cast<float>(std::max(width, 1));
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
