#include "compute/device/gl/egl_api.hpp"

#include <dlfcn.h>

#include "compute/common/error.hpp"

namespace triptych::gl {
namespace {

/// Looks in the whole process, as the linker would, so that a preloaded layer keeps its effect.
template <typename Function>
void bind_global(Function& function, const char* name) {
    function = reinterpret_cast<Function>(dlsym(RTLD_DEFAULT, name));
    if (function == nullptr) throw DeviceError(std::string("libEGL.so.1 lacks ") + name);
}

EglApi load_egl() {
    if (dlopen("libEGL.so.1", RTLD_NOW | RTLD_GLOBAL) == nullptr)
        throw DeviceError("libEGL.so.1 is not installed");
    EglApi api{};
    bind_global(api.get_proc_address, "eglGetProcAddress");
    bind_global(api.get_platform_display, "eglGetPlatformDisplay");
    bind_global(api.initialize, "eglInitialize");
    bind_global(api.bind_api, "eglBindAPI");
    bind_global(api.choose_config, "eglChooseConfig");
    bind_global(api.create_context, "eglCreateContext");
    bind_global(api.make_current, "eglMakeCurrent");
    bind_global(api.destroy_context, "eglDestroyContext");
    bind_global(api.release_thread, "eglReleaseThread");
    return api;
}

}  // namespace

const EglApi& egl() {
    static const EglApi api = load_egl();
    return api;
}

}  // namespace triptych::gl
