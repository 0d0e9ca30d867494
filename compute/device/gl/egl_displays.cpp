#include "compute/device/gl/egl_displays.hpp"

#include <cstring>
#include "compute/device/gl/egl_api.hpp"

namespace triptych::gl {
namespace {

template <typename Function>
Function find(const char* name) {
    return reinterpret_cast<Function>(egl().get_proc_address(name));
}

std::vector<EGLDeviceEXT> egl_devices() {
    std::vector<EGLDeviceEXT> devices(32);
    EGLint count = 0;
    if (const auto query = find<PFNEGLQUERYDEVICESEXTPROC>("eglQueryDevicesEXT"))
        query(static_cast<EGLint>(devices.size()), devices.data(), &count);
    devices.resize(static_cast<std::size_t>(count));
    return devices;
}

bool has_extension(EGLDeviceEXT device, const char* name) {
    const auto query = find<PFNEGLQUERYDEVICESTRINGEXTPROC>("eglQueryDeviceStringEXT");
    const char* extensions = query != nullptr ? query(device, EGL_EXTENSIONS) : nullptr;
    return extensions != nullptr && std::strstr(extensions, name) != nullptr;
}

bool is_cuda_device(EGLDeviceEXT device, int index) {
    const auto query = find<PFNEGLQUERYDEVICEATTRIBEXTPROC>("eglQueryDeviceAttribEXT");
    EGLAttrib found = -1;
    return query != nullptr && has_extension(device, "EGL_NV_device_cuda") &&
           query(device, EGL_CUDA_DEVICE_NV, &found) == EGL_TRUE && found == index;
}

EGLContext create_context(EGLDisplay display, EGLConfig config, void* share) {
    for (const auto [major, minor] : wanted_versions) {
        const std::array attributes{EGL_CONTEXT_MAJOR_VERSION,
                                    major,
                                    EGL_CONTEXT_MINOR_VERSION,
                                    minor,
                                    EGL_CONTEXT_OPENGL_PROFILE_MASK,
                                    EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
                                    EGL_NONE};
        EGLContext context = egl().create_context(display, config, share, attributes.data());
        if (context != EGL_NO_CONTEXT) return context;
    }
    return EGL_NO_CONTEXT;
}

}  // namespace

std::vector<EGLDisplay> headless_displays(std::optional<int> cuda_index) {
    std::vector<EGLDisplay> displays;
    std::vector<EGLDisplay> software;
    for (EGLDeviceEXT device : egl_devices()) {
        std::vector<EGLDisplay>& list =
            has_extension(device, "EGL_MESA_device_software") ? software : displays;
        list.insert(cuda_index && is_cuda_device(device, *cuda_index) ? list.begin() : list.end(),
                    egl().get_platform_display(EGL_PLATFORM_DEVICE_EXT, device, nullptr));
    }
    displays.push_back(egl().get_platform_display(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr));
    displays.insert(displays.end(), software.begin(), software.end());
    return displays;
}

void* start_egl_context(void* display, void* share) {
    if (display == EGL_NO_DISPLAY || egl().initialize(display, nullptr, nullptr) == EGL_FALSE) return nullptr;
    // Any kind of surface will do, since none is made: Wayland has no pbuffers, and a bare GPU no windows.
    constexpr std::array wanted{EGL_SURFACE_TYPE, 0, EGL_RENDERABLE_TYPE, EGL_OPENGL_BIT, EGL_NONE};
    EGLConfig config = nullptr;
    EGLint configs = 0;
    if (egl().bind_api(EGL_OPENGL_API) == EGL_FALSE ||
        egl().choose_config(display, wanted.data(), &config, 1, &configs) == EGL_FALSE || configs != 1)
        return nullptr;
    EGLContext context = create_context(display, config, share);
    if (context == EGL_NO_CONTEXT) return nullptr;
    if (egl().make_current(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context) == EGL_TRUE) return context;
    egl().destroy_context(display, context);
    return nullptr;
}

}  // namespace triptych::gl
