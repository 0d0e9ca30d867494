// The presets of the side panel.
#pragma once

#include "compute/scene/scene.hpp"

namespace triptych {

/// Named values for some of a world's parameters: those that are built in, and the user's own. Each is a
/// scene that gives only those keys, and its `title`.
class Presets {
public:
    /// Reads the user's presets from `folder`, and leaves out files that do not open.
    Presets(const Schema& schema, std::filesystem::path folder);

    [[nodiscard]] const std::vector<Scene>& all() const { return presets_; }
    [[nodiscard]] bool is_own(std::size_t index) const { return index >= built_in_; }
    /// Saves, in a new file, those values of `present` that can be tweaked without a restart.
    void add(const Scene& present, const std::string& name);
    void remove(std::size_t index);

    static std::vector<Edit> edits_of(const Scene& preset);

private:
    std::filesystem::path folder_;
    std::vector<Scene> presets_;
    std::size_t built_in_ = 0;
};

}  // namespace triptych
