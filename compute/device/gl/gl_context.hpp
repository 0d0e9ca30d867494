// The `gl` device's OpenGL context, through EGL or GLX.
#pragma once

#include <functional>

#include "compute/device/device.hpp"

namespace triptych::gl {

/// An OpenGL context for computing. It is current on the thread that made it, which must destroy it too.
class ComputeContext {
public:
    /// Shares the objects of `drawing` if it can, and else needs no display. Throws DeviceError.
    explicit ComputeContext(const GlBinding& drawing);
    ComputeContext(const ComputeContext&) = delete;
    ComputeContext& operator=(const ComputeContext&) = delete;
    ~ComputeContext() { destroy_(); }

    [[nodiscard]] bool is_shared() const { return is_shared_; }
    /// Looks up an OpenGL function. The result is null, or an address that may be called only if the
    /// context's version or extensions have it.
    [[nodiscard]] void* find(const char* function) const { return find_(function); }

private:
    bool start_egl(void* display, void* share);
    bool start_glx(void* display, void* share);

    bool is_shared_ = false;
    void* (*find_)(const char*) = nullptr;
    std::function<void()> destroy_;
};

}  // namespace triptych::gl
