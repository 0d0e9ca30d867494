#include "render/context.hpp"

#include <glad/gl.h>

#define EGL_NO_X11
#include <EGL/egl.h>
#include <dlfcn.h>

#include <stdexcept>

#include "compute/device/gl/egl_displays.hpp"

namespace triptych {
namespace {

std::string gl_text(GLenum name) {
    return reinterpret_cast<const char*>(glGetString(name));
}

void* find_in_egl(const char* name) {
    return reinterpret_cast<void*>(eglGetProcAddress(name));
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

std::string gl_vendor() {
    return gl_text(GL_VENDOR);
}

std::string gl_renderer() {
    return gl_text(GL_RENDERER);
}

std::string gl_description() {
    return gl_renderer() + ", OpenGL " + gl_text(GL_VERSION);
}

HeadlessContext::HeadlessContext(const DeviceInfo& partner) {
    std::optional<int> cuda_index;
    if (partner.kind == DeviceKind::cuda && partner.available)
        cuda_index = std::stoi(partner.id.substr(partner.id.find(':') + 1));
    for (EGLDisplay display : gl::headless_displays(cuda_index)) {
        display_ = display;
        context_ = gl::start_egl_context(display);
        if (context_ == nullptr) continue;
        load_gl(find_in_egl);
        return;
    }
    throw std::runtime_error(
        "EGL offers no OpenGL 3.3 context; install your GPU's EGL driver, or libegl-mesa0 and "
        "libgl1-mesa-dri to draw in software");
}

// The display stays open, since a `gl` device may have a context on it too.
HeadlessContext::~HeadlessContext() {
    eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglDestroyContext(display_, context_);
    if (before_.api != GlBinding::Api::egl) return;
    eglMakeCurrent(before_.display, EGL_NO_SURFACE, EGL_NO_SURFACE, before_.context);
    gladLoadGL(eglGetProcAddress);
}

}  // namespace triptych
