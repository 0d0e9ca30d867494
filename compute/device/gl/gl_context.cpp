#include "compute/device/gl/gl_context.hpp"

#define EGL_NO_X11
#include <EGL/egl.h>

#include <array>

#include "compute/common/shared_library.hpp"
#include "compute/device/gl/egl_displays.hpp"

namespace triptych::gl {
namespace {

/// The part of GLX that is used. Its header would bring all of Xlib's macros.
struct Glx {
    static constexpr int screen = 0x800C;
    static constexpr int config_id = 0x8013;
    static constexpr int major_version = 0x2091;
    static constexpr int minor_version = 0x2092;
    static constexpr int profile_mask = 0x9126;
    static constexpr int core_profile = 1;

    Glx() {
        const SharedLibrary library("libGL.so.1");
        library.bind(find, "glXGetProcAddressARB");
        library.bind(query_context, "glXQueryContext");
        library.bind(choose_config, "glXChooseFBConfig");
        library.bind(make_current, "glXMakeContextCurrent");
        library.bind(destroy_context, "glXDestroyContext");
        SharedLibrary("libX11.so.6").bind(free, "XFree");
        create_context = reinterpret_cast<decltype(create_context)>(find("glXCreateContextAttribsARB"));
    }

    void* (*find)(const char*) = nullptr;
    int (*query_context)(void* display, void* context, int attribute, int* value) = nullptr;
    void** (*choose_config)(void* display, int screen, const int* attributes, int* count) = nullptr;
    void* (*create_context)(void* display, void* config, void* share, int is_direct,
                            const int* attributes) = nullptr;
    int (*make_current)(void* display, unsigned long draw, unsigned long read, void* context) = nullptr;
    void (*destroy_context)(void* display, void* context) = nullptr;
    int (*free)(void*) = nullptr;
};

}  // namespace

ComputeContext::ComputeContext(const GlBinding& drawing) {
    if (drawing.api == GlBinding::Api::glx) is_shared_ = start_glx(drawing.display, drawing.context);
    if (drawing.api == GlBinding::Api::egl) is_shared_ = start_egl(drawing.display, drawing.context);
    if (is_shared_) return;
    for (void* display : headless_displays()) {
        if (start_egl(display, nullptr)) return;
    }
    throw DeviceError("EGL offers no OpenGL context");
}

bool ComputeContext::start_egl(void* display, void* share) {
    void* context = start_egl_context(display, share);
    if (context == nullptr) return false;
    find_ = [](const char* name) { return reinterpret_cast<void*>(eglGetProcAddress(name)); };
    destroy_ = [display, context] {
        eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
        eglDestroyContext(display, context);
        eglReleaseThread();
    };
    return true;
}

/// It asks for just what the window's context has, since Xlib ends the process if a request fails.
bool ComputeContext::start_glx(void* display, void* share) {
    const Glx glx;
    std::array wanted{Glx::config_id, 0, 0};
    int screen = 0;
    if (glx.create_context == nullptr || glx.query_context(display, share, Glx::config_id, &wanted[1]) != 0 ||
        glx.query_context(display, share, Glx::screen, &screen) != 0)
        return false;
    int count = 0;
    const std::unique_ptr<void*, int (*)(void*)> configs(
        glx.choose_config(display, screen, wanted.data(), &count), glx.free);
    if (count == 0) return false;
    constexpr std::array version{Glx::major_version, 3, Glx::minor_version, 3, Glx::profile_mask,
                                 Glx::core_profile,  0};
    void* context = glx.create_context(display, *configs, share, 1, version.data());
    if (context == nullptr) return false;
    find_ = glx.find;
    destroy_ = [glx, display, context] {
        glx.make_current(display, 0, 0, nullptr);
        glx.destroy_context(display, context);
    };
    if (glx.make_current(display, 0, 0, context) != 0) return true;
    destroy_();
    return false;
}

}  // namespace triptych::gl
