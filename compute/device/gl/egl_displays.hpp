// Makes OpenGL contexts with EGL, without a window system.
#pragma once

#include <array>
#include <optional>
#include <vector>

namespace triptych::gl {

struct Version {
    int major;
    int minor;
};
/// The versions to try, in order. Mesa gives its newest version whichever is asked for, but NVIDIA's driver
/// gives just that one.
inline constexpr std::array<Version, 4> wanted_versions{{{4, 6}, {4, 5}, {4, 3}, {3, 3}}};

/// The EGLDisplays that need no window system: that of CUDA's device `cuda_index` first, then other GPUs,
/// then whatever Mesa picks, then software.
std::vector<void*> headless_displays(std::optional<int> cuda_index = {});

/// Starts the display, and makes an OpenGL core context of the newest wanted version on it, which shares the
/// objects of `share` if that is not null. It is current on this thread, with no surface. Null if any of that
/// fails.
void* start_egl_context(void* display, void* share = nullptr);

}  // namespace triptych::gl
