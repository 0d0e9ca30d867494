#include "app/window/screen_scale.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <memory>

#include "compute/common/text.hpp"

// Last, since Xlib defines common words as macros.
#include <SDL_syswm.h>

namespace triptych {
namespace {

/// The window's X display. Null on Wayland.
Display* display_of(SDL_Window* window) {
    SDL_SysWMinfo info{};
    SDL_VERSION(&info.version)
    return SDL_GetWindowWMInfo(window, &info) == SDL_TRUE && info.subsystem == SDL_SYSWM_X11
               ? info.info.x11.display
               : nullptr;
}

/// Reads `Xft.dpi` from the root window, since Xlib's own copy of the resources is that of the program's
/// start.
std::optional<double> desktop_dots_per_inch(Display* display) {
    Atom type = 0;
    int format = 0;
    unsigned long length = 0;
    unsigned long rest = 0;
    unsigned char* bytes = nullptr;
    XGetWindowProperty(display, XRootWindow(display, 0), XA_RESOURCE_MANAGER, 0, 1 << 20, False, XA_STRING,
                       &type, &format, &length, &rest, &bytes);
    const std::unique_ptr<void, int (*)(void*)> owner(bytes, XFree);
    const std::string text = "\n" + std::string(bytes, bytes + length);
    constexpr std::string_view key = "\nXft.dpi:";
    const std::size_t found = text.find(key);
    if (found == std::string::npos) return std::nullopt;
    const std::string_view value = std::string_view(text).substr(found + key.size());
    return parse_real(trim(value.substr(0, value.find('\n'))));
}

}  // namespace

float screen_scale_of(SDL_Window* window) {
    if (const char* asked = std::getenv("TRIPTYCH_SCALE"))
        return static_cast<float>(std::clamp(parse_real(asked).value_or(1), 0.5, 4.0));
    Display* display = display_of(window);
    if (display == nullptr) return 1;
    if (const std::optional<double> chosen = desktop_dots_per_inch(display))
        return static_cast<float>(std::clamp(*chosen / 96, 0.5, 4.0));
    float measured = 96;
    SDL_GetDisplayDPI(std::max(0, SDL_GetWindowDisplayIndex(window)), nullptr, nullptr, &measured);
    return std::clamp(std::floor(measured / 96 * 4 + 0.25F) / 4, 1.0F, 3.0F);
}

void listen_for_scale(SDL_Window* window) {
    Display* display = display_of(window);
    if (display == nullptr) return;
    XWindowAttributes root{};
    XGetWindowAttributes(display, XRootWindow(display, 0), &root);
    XSelectInput(display, XRootWindow(display, 0), root.your_event_mask | PropertyChangeMask);
    SDL_EventState(SDL_SYSWMEVENT, SDL_ENABLE);
}

bool may_change_scale(const SDL_Event& event) {
    if (event.type == SDL_WINDOWEVENT) return event.window.event == SDL_WINDOWEVENT_DISPLAY_CHANGED;
    if (event.type != SDL_SYSWMEVENT || event.syswm.msg->subsystem != SDL_SYSWM_X11)
        return event.type == SDL_DISPLAYEVENT;
    const XEvent& x11 = event.syswm.msg->msg.x11.event;
    return x11.type == PropertyNotify && x11.xproperty.atom == XA_RESOURCE_MANAGER;
}

}  // namespace triptych
