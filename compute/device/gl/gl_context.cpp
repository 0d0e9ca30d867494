#include "compute/device/gl/gl_context.hpp"

#include <array>

#include "compute/common/shared_library.hpp"
#include "compute/device/gl/egl_api.hpp"
#include "compute/device/gl/egl_displays.hpp"

namespace triptych::gl {
namespace {

/// The part of GLX that is used. Its header would bring all of Xlib's macros.
struct Glx {
    using ErrorHandler = int (*)(void* display, void* error);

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
        const SharedLibrary xlib("libX11.so.6");
        xlib.bind(free, "XFree");
        xlib.bind(lock_display, "XLockDisplay");
        xlib.bind(unlock_display, "XUnlockDisplay");
        xlib.bind(synchronise, "XSync");
        xlib.bind(set_error_handler, "XSetErrorHandler");
        create_context = reinterpret_cast<decltype(create_context)>(find("glXCreateContextAttribsARB"));
    }

    /// Creates a context, or returns null if the driver refuses. A refusal is an X error, on which Xlib would
    /// end the process.
    void* try_to_create(void* display, void* config, void* share, Version version) const {
        const std::array attributes{
            major_version, version.major, minor_version, version.minor, profile_mask, core_profile, 0};
        lock_display(display);
        synchronise(display, 0);
        const ErrorHandler usual = set_error_handler([](void* /*display*/, void* /*error*/) { return 0; });
        void* context = create_context(display, config, share, 1, attributes.data());
        synchronise(display, 0);
        set_error_handler(usual);
        unlock_display(display);
        return context;
    }

    void* (*find)(const char*) = nullptr;
    int (*query_context)(void* display, void* context, int attribute, int* value) = nullptr;
    void** (*choose_config)(void* display, int screen, const int* attributes, int* count) = nullptr;
    void* (*create_context)(void* display, void* config, void* share, int is_direct,
                            const int* attributes) = nullptr;
    int (*make_current)(void* display, unsigned long draw, unsigned long read, void* context) = nullptr;
    void (*destroy_context)(void* display, void* context) = nullptr;
    int (*free)(void*) = nullptr;
    void (*lock_display)(void* display) = nullptr;
    void (*unlock_display)(void* display) = nullptr;
    int (*synchronise)(void* display, int discards) = nullptr;
    ErrorHandler (*set_error_handler)(ErrorHandler) = nullptr;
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
    find_ = [](const char* name) { return reinterpret_cast<void*>(egl().get_proc_address(name)); };
    destroy_ = [display, context] {
        egl().make_current(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
        egl().destroy_context(display, context);
        egl().release_thread();
    };
    return true;
}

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
    void* context = nullptr;
    for (const Version version : wanted_versions) {
        if (context == nullptr) context = glx.try_to_create(display, *configs, share, version);
    }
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
