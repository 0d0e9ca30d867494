// The OpenGL context that draws: loading its functions, describing it, and making one without a display.
#pragma once

#include <string>

#include "compute/device/device.hpp"

namespace triptych {

/// Loads OpenGL's functions for the current context, which must offer 3.3.
void load_gl(void* (*find_function)(const char*));

/// Asks the window system which of its bindings owns the current context.
GlBinding current_gl_binding();

/// The current context's GL_VENDOR.
std::string gl_vendor();
/// The current context's GL_RENDERER.
std::string gl_renderer();
/// The current context's renderer and version.
std::string gl_description();

/// An OpenGL context that needs no display. It is current on the thread that made it, and its destructor
/// restores the one that was current before.
class HeadlessContext {
public:
    /// Makes the context on the GPU of `partner`, where EGL can tell which that is.
    explicit HeadlessContext(const DeviceInfo& partner = {});
    HeadlessContext(const HeadlessContext&) = delete;
    HeadlessContext& operator=(const HeadlessContext&) = delete;
    ~HeadlessContext();

private:
    GlBinding before_ = current_gl_binding();
    void* display_ = nullptr;
    void* context_ = nullptr;
};

}  // namespace triptych
