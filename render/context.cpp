#include "render/context.hpp"

#include <glad/gl.h>

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <dlfcn.h>

#include <array>
#include <cstring>
#include <stdexcept>

namespace triptych {
namespace {

/// GPUs first, then whatever Mesa picks, then software.
std::vector<EGLDisplay> headless_displays() {
    std::vector<EGLDisplay> displays;
    std::vector<EGLDisplay> software;
    const auto query_devices =
        reinterpret_cast<PFNEGLQUERYDEVICESEXTPROC>(eglGetProcAddress("eglQueryDevicesEXT"));
    const auto query_text =
        reinterpret_cast<PFNEGLQUERYDEVICESTRINGEXTPROC>(eglGetProcAddress("eglQueryDeviceStringEXT"));
    std::array<EGLDeviceEXT, 32> devices{};
    EGLint count = 0;
    if (query_devices != nullptr && query_text != nullptr)
        query_devices(devices.size(), devices.data(), &count);
    for (EGLDeviceEXT device : std::span(devices).first(static_cast<std::size_t>(count))) {
        // NOLINTNEXTLINE(clang-analyzer-core.CallAndMessage)
        const char* extensions = query_text(device, EGL_EXTENSIONS);
        const bool is_software =
            extensions != nullptr && std::strstr(extensions, "EGL_MESA_device_software") != nullptr;
        (is_software ? software : displays)
            .push_back(eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, device, nullptr));
    }
    displays.push_back(eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr));
    displays.insert(displays.end(), software.begin(), software.end());
    return displays;
}

}  // namespace

void load_gl(void* (*find_function)(const char*)) {
    const auto adapter = [](void* finder, const char* name) {
        return reinterpret_cast<GLADapiproc>(reinterpret_cast<decltype(find_function)>(finder)(name));
    };
    if (gladLoadGLUserPtr(adapter, reinterpret_cast<void*>(find_function)) < GLAD_MAKE_VERSION(3, 3)) {
        throw std::runtime_error(
            "OpenGL 3.3 is needed to draw; update the graphics driver, or set LIBGL_ALWAYS_SOFTWARE=1");
    }
}

GlBinding current_gl_binding() {
    if (EGLContext context = eglGetCurrentContext(); context != EGL_NO_CONTEXT) {
        return {GlBinding::Api::egl, eglGetCurrentDisplay(), context};
    }
    // If the context is GLX's, whoever made it has loaded the library.
    const std::unique_ptr<void, int (*)(void*)> glx(dlopen("libGL.so.1", RTLD_LAZY | RTLD_NOLOAD), dlclose);
    const auto ask = [&](const char* name) {
        const auto function = glx ? reinterpret_cast<void* (*)()>(dlsym(glx.get(), name)) : nullptr;
        return function != nullptr ? function() : nullptr;
    };
    void* context = ask("glXGetCurrentContext");
    return context != nullptr ? GlBinding{GlBinding::Api::glx, ask("glXGetCurrentDisplay"), context}
                              : GlBinding{};
}

std::string gl_description() {
    const auto text = [](GLenum name) {
        return std::string(reinterpret_cast<const char*>(glGetString(name)));
    };
    return text(GL_RENDERER) + ", OpenGL " + text(GL_VERSION);
}

HeadlessContext::HeadlessContext() {
    for (EGLDisplay display : headless_displays()) {
        if (!start_on(display)) continue;
        load_gl([](const char* name) { return reinterpret_cast<void*>(eglGetProcAddress(name)); });
        return;
    }
    throw std::runtime_error(
        "EGL offers no OpenGL 3.3 context; install your GPU's EGL driver, or libegl-mesa0 and "
        "libgl1-mesa-dri to draw in software");
}

bool HeadlessContext::start_on(void* display) {
    if (display == EGL_NO_DISPLAY || eglInitialize(display, nullptr, nullptr) == EGL_FALSE) return false;
    constexpr std::array wanted{EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE, EGL_OPENGL_BIT,
                                EGL_NONE};
    constexpr std::array version{EGL_CONTEXT_MAJOR_VERSION,
                                 3,
                                 EGL_CONTEXT_MINOR_VERSION,
                                 3,
                                 EGL_CONTEXT_OPENGL_PROFILE_MASK,
                                 EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
                                 EGL_NONE};
    EGLConfig config = nullptr;
    EGLint configs = 0;
    EGLContext context = EGL_NO_CONTEXT;
    if (eglBindAPI(EGL_OPENGL_API) == EGL_TRUE &&
        eglChooseConfig(display, wanted.data(), &config, 1, &configs) == EGL_TRUE && configs == 1) {
        context = eglCreateContext(display, config, EGL_NO_CONTEXT, version.data());
    }
    if (context == EGL_NO_CONTEXT ||
        eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context) == EGL_FALSE) {
        eglTerminate(display);
        return false;
    }
    display_ = display;
    context_ = context;
    return true;
}

HeadlessContext::~HeadlessContext() {
    eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglDestroyContext(display_, context_);
    eglTerminate(display_);
}

}  // namespace triptych
