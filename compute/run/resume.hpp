// The resume logic of every world that keeps a checkpoint: whether a run goes on from one, when it saves the
// next, and what it says when it is stopped. A world supplies only the contents of its checkpoint.
#pragma once

#include <set>

#include "compute/common/stopwatch.hpp"
#include "compute/run/batch.hpp"

namespace triptych {

inline constexpr RunOption resume_option{
    .name = "--resume", .help = "go on from the folder's checkpoint, if it has one", .needs_folder = true};
inline constexpr RunOption checkpoint_option{.name = "--checkpoint-every",
                                             .type = RunOption::Type::interval,
                                             .help = "save every N steps, besides every ten minutes",
                                             .value_name = "N",
                                             .needs_folder = true};

/// Locks the sink's folder, and decides whether the run goes on from a checkpoint there: an earlier run's,
/// with `--resume`, or its own, after a device has failed. Throws InputError if there is an earlier one, and
/// neither `--resume` nor `--replace` is given. `has_checkpoint` is called only if the sink has a folder.
bool decide_to_resume(const Batch& batch, const std::function<bool()>& has_checkpoint);

/// The names of the results that a resumed run has written before, and must write again.
const std::set<std::string>& earlier_results(const Batch& batch);

/// Throws InputError if a checkpoint is past the last step that is asked for.
void require_not_past(std::uint64_t saved_step, std::uint64_t last_step, const SourceLocation& place);

/// Throws InputError for a checkpoint that cannot be resumed. `remedy` is what would let it.
[[noreturn]] void refuse_checkpoint(const SourceLocation& place, std::string_view cause,
                                    std::string_view remedy);

/// Throws Stopped, with the message "stopped `how`" and the way to go on.
[[noreturn]] void report_resumable_stop(std::string_view how);

/// Says when the next checkpoint is due.
class CheckpointSchedule {
public:
    /// A schedule by which none is ever due.
    CheckpointSchedule() = default;
    /// Follows `--checkpoint-every` and the clock, if the sink has a folder.
    explicit CheckpointSchedule(const Batch& batch);

    /// The step to advance to from `step`: that of the next checkpoint, or else `last_step`.
    [[nodiscard]] std::uint64_t next_stop(std::uint64_t step, std::uint64_t last_step) const;
    /// Whether the run should save now that it has reached `step`.
    [[nodiscard]] bool is_due(std::uint64_t step) const;
    /// Restarts the clock, when there is nothing unsaved.
    void note_saved() { since_save_.restart(); }

private:
    bool saves_ = false;
    std::optional<std::uint64_t> interval_;
    Stopwatch since_save_;
};

}  // namespace triptych
