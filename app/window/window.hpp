// Opens the window, and runs it until it is closed.
#pragma once

#include "compute/scene/scene_file.hpp"
#include "render/shared_buffer.hpp"

namespace triptych {

struct WorldPanels;

struct WindowOptions {
    const WorldPanels& (*panels_of)(const Schema& schema) = nullptr;
    std::string device = "auto";
    unsigned threads = 0;
    SharingPath sharing = SharingPath::interop;
    /// Settings are neither read nor written, and no autosave is offered.
    bool starts_clean = false;
    /// If this names a file, the window saves itself there after `after_frames` frames, and closes.
    std::string screenshot{};
    unsigned after_frames = 1;
    /// If this names a file, it gets the times of each frame.
    std::string timings{};
};

/// With no `first` scene, the window opens on the gallery.
void run_window(const WindowOptions& options, std::optional<OpenedScene> first);

}  // namespace triptych
