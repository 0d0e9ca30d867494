#pragma once

#include <atomic>
#include <deque>
#include <map>
#include <mutex>
#include <optional>

#include "compute/scene/parameter.hpp"

namespace triptych {

/// The files that a scene has read, and what a picture carries in their place. All copies of a scene share
/// one, on any thread.
class Inputs {
public:
    struct File {
        std::string sha256;            ///< of its bytes
        yaml::SharedNode text{};       ///< if a picture has brought it along
        std::filesystem::path path{};  ///< empty unless it was read from the disk
        yaml::SharedNode table{};      ///< from `carry_table`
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

    /// Whether the table that was read from `name` is small enough to carry, or has been carried before.
    [[nodiscard]] bool may_carry(const std::string& name, const SourceText& source) const;
    /// Pictures hold this CSV text, which has only what was used of that file.
    void carry_table(const std::string& name, std::string text);
    /// Pictures of a scene with the `given` values get the edits of `make`, which say the same without files.
    /// It is called when the first one needs them.
    void carry_keys(std::vector<Edit> given, std::function<std::vector<Edit>()> make);
    [[nodiscard]] std::vector<Edit> keys_to_carry(const Scene& scene);
    /// Notes, among the user's own files, where one is that a picture only names, so that the picture opens
    /// on this machine wherever it is put.
    static void note_place_of(const File& file);

    /// How far the reading of a large file has got, from 0 to 1.
    std::atomic<double> fraction_read = 0;

private:
    struct CarriedKeys {
        std::vector<Edit> given;
        std::function<std::vector<Edit>()> make;  // empty once `made`
        std::vector<Edit> made{};
    };

    mutable std::mutex mutex_;
    std::map<std::string, File> files_;
    std::deque<CarriedKeys> carried_keys_;  // of the last loads, the newest first
    std::vector<std::string> warnings_;
};

}  // namespace triptych
