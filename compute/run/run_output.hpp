#pragma once

#include <optional>

#include "compute/common/image.hpp"
#include "compute/io/json.hpp"
#include "compute/io/result_folder.hpp"
#include "compute/run/ranks.hpp"

namespace triptych {

class Scene;

/// The options of `triptych run` that only some worlds take.
struct RunOptions {
    bool pairs = false;
    bool collision_log = false;
    std::optional<std::uint64_t> snapshot_every{};
    std::optional<std::uint64_t> totals_every{};
    bool smooth = false;
    bool distances = false;
    bool exr = false;
    bool final_states = false;
    std::vector<std::uint64_t> final_spaces{};  ///< trial numbers
    bool jsonl_history = false;
    bool stream_history = false;
    std::optional<std::uint64_t> checkpoint_every{};
    bool resume = false;
};

/// What `triptych run` was asked for, and what a world reports back.
struct RunOutput {
    ResultFolder folder;
    Ranks& ranks;
    Size size;
    RunOptions wants;
    bool replaces = false;
    /// `begin` has returned. A world is started again when a device fails and hands over to another.
    bool has_begun = false;
    JsonObject summary{};

    /// Lets the world look into the folder before it begins.
    void lock(const Scene& scene);
    /// Claims the folder for the files that match these patterns, so call it only once the input has proved
    /// sound. Throws InputError if they cannot be written there. Further calls do nothing.
    void begin(const Scene& scene, std::vector<std::string> files, bool resumes = false);
    [[nodiscard]] std::filesystem::path file(const std::filesystem::path& name) { return folder.file(name); }
};

}  // namespace triptych
