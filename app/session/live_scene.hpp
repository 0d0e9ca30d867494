// A scene that the user edits while it runs.
#pragma once

#include "compute/scene/scene.hpp"

namespace triptych {

/// Keeps the parameters that the panels show, and the run with its journal. An edit shows in the first at
/// once. A live edit, which changes the steps to come, enters the journal only between two batches, when its
/// step is known.
class LiveScene {
public:
    explicit LiveScene(const Scene& scene) : run_(scene.unmoved()), present_(run_.at(0)) {}

    /// The run so far, with its journal.
    [[nodiscard]] const Scene& run() const { return run_; }
    /// The parameters as the user last set them.
    [[nodiscard]] const Scene& present() const { return present_; }

    /// Edits a parameter that needs no restart, while the run is at `step`. A live edit will enter the
    /// journal at `journal_step`, if that is given. Throws InputError for a bad value.
    Parameter::Effect apply(const Edit& edit, std::uint64_t step, std::optional<std::uint64_t> journal_step);
    /// Enters the waiting live edits in the journal, at `step` unless they name their own.
    void record_edits(std::uint64_t step);
    /// Makes the present parameters those of step 0, and forgets the journal.
    void restart();
    /// Takes the present parameters from the journal and the keyframes at `step`, unless edits are waiting.
    void follow_run(std::uint64_t step);

private:
    struct WaitingEdit {
        Edit edit;
        std::optional<std::uint64_t> step;
    };

    Scene run_;
    Scene present_;
    std::vector<WaitingEdit> waiting_;
};

}  // namespace triptych
