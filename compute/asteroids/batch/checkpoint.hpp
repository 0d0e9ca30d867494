// The checkpoint from which a batch run resumes.
#pragma once

#include "compute/asteroids/batch/outputs.hpp"
#include "compute/asteroids/sim/stepper.hpp"

namespace triptych::asteroids {

struct SavedRun {
    PeriodicOutputs outputs;
    RunState state;
    std::vector<Body> bodies;
};

/// The one file from which a run goes on.
class Checkpoint {
public:
    static constexpr std::string_view name = "checkpoint/field.state";

    Checkpoint(const std::filesystem::path& folder, const Scene& scene, const InitialState& initial);

    [[nodiscard]] static bool exists_in(const std::filesystem::path& folder);
    /// Whether the folder has a checkpoint of a scene with these keys, whatever its bodies are.
    [[nodiscard]] static bool has_keys_of(const Scene& scene, const std::filesystem::path& folder);
    /// Saves the stepper's present state. The earlier checkpoint stays until the new one is complete.
    void save(Stepper& stepper, const PeriodicOutputs& outputs) const;
    void save(const SavedRun& run) const;
    /// Throws InputError if the file is damaged, or of another scene.
    [[nodiscard]] SavedRun load() const;

private:
    std::filesystem::path path_;
    std::string identity_;  // a line for each key that decides the result
};

}  // namespace triptych::asteroids
