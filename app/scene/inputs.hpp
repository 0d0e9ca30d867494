#pragma once

#include <atomic>
#include <map>
#include <mutex>
#include <optional>

#include "compute/common/yaml.hpp"

namespace triptych {

/// The files that a scene has read, as they were then, so that a picture can carry them or tell that they
/// have changed. All copies of a scene share one, on any thread.
class Inputs {
public:
    struct File {
        std::string sha256;            ///< of its bytes
        yaml::SharedNode text{};       ///< null if it is too large to carry
        std::filesystem::path path{};  ///< empty unless it was read from the disk
    };

    /// Takes the `inputs` of a picture. Their text then stands in for the files.
    void expect(const yaml::Node& list);
    /// The file is read from the disk from now on.
    void forget(const std::string& name);
    SourceText read(const yaml::Node& name, const std::filesystem::path& folder);

    /// By the names that the scene gives them.
    [[nodiscard]] std::map<std::string, File> files() const;
    /// One for each file that is not the one that was expected.
    [[nodiscard]] std::vector<std::string> warnings() const;

    /// How far the reading of a large file has got, from 0 to 1.
    std::atomic<double> share_read = 0;

private:
    mutable std::mutex mutex_;
    std::map<std::string, File> files_;
    std::vector<std::string> warnings_;
};

}  // namespace triptych
