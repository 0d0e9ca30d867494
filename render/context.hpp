#pragma once

#include <string>

#include "compute/device/device.hpp"

namespace triptych {

/// Loads OpenGL's functions for the current context, which must offer 3.3.
void load_gl(void* (*find_function)(const char*));

/// Asks the window system which of its bindings owns the current context.
GlBinding current_gl_binding();

/// Of the current context.
std::string gl_vendor();
std::string gl_renderer();
/// The current context's renderer and version.
std::string gl_description();

/// An OpenGL context that needs no display. It is current on the thread that made it, until it gives way
/// again to the one that was before.
class HeadlessContext {
public:
    /// It is on the GPU of `partner`, where EGL can tell which that is.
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
