#pragma once

#include <filesystem>

#include "app/export/json.hpp"
#include "render/image.hpp"

namespace triptych {

/// What `triptych run` was asked for, and what a world reports back.
struct RunOutput {
    std::filesystem::path folder;
    Size size;
    bool wants_final_states = false;
    bool wants_pairs = false;
    JsonObject summary{};

    /// The path of an output file. Makes the folder, so ask only once the input has proved sound.
    [[nodiscard]] std::filesystem::path file(std::string_view name) const;
};

}  // namespace triptych
