// The list of worlds, and opening a scene of any of them.
#pragma once

#include "compute/run/world.hpp"
#include "compute/scene/scene_file.hpp"

namespace triptych {

const std::vector<World>& worlds();
/// The schemas of `worlds()`, in the same order.
Schemas all_schemas();
const World& world_of(const Scene& scene);

inline OpenedScene open_scene(const std::filesystem::path& file) {
    return open_scene(file, all_schemas());
}

inline Scene parse_scene(const SourceText& source) {
    return parse_scene(source, all_schemas());
}

/// Whether a program in the kernel language computes the scene on every device.
inline bool runs_formula(const Scene& scene) {
    return world_of(scene).code_of(scene) == DeviceCode::language;
}

/// The patterns that FolderSink needs for a run of that world. They include the checkpoints of the other
/// worlds, since `--replace` must remove those too.
std::vector<std::string> usual_files_of(const World& own);

}  // namespace triptych
