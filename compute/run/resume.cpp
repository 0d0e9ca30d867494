#include "compute/run/resume.hpp"

#include <fmt/core.h>

#include "compute/io/result_folder.hpp"

namespace triptych {
namespace {

/// The longest time between two checkpoints.
constexpr double seconds_between_checkpoints = 600;

}  // namespace

bool decide_to_resume(const Batch& batch, const std::function<bool()>& has_checkpoint) {
    const ResultFolder* folder = batch.sink.folder();
    batch.lock_folder();
    if (folder == nullptr || !has_checkpoint()) return false;
    const bool is_own = batch.has_begun && !folder->holds_earlier_checkpoint();
    if (is_own || batch.options.has(resume_option)) return true;
    if (batch.options.has(replace_option)) return false;
    throw InputError(SourceLocation(folder->path().string()),
                     "the folder holds another run; add --resume to go on with it, or --replace to start "
                     "afresh, or choose another --out");
}

const std::set<std::string>& earlier_results(const Batch& batch) {
    static const std::set<std::string> none;
    return batch.options.has(resume_option) ? batch.sink.folder()->earlier() : none;
}

void require_not_past(std::uint64_t saved_step, std::uint64_t last_step, const SourceLocation& place) {
    if (saved_step <= last_step) return;
    throw InputError(place,
                     fmt::format("the checkpoint has reached step {} already, beyond the {} that are asked "
                                 "for; steps count from the run's start",
                                 saved_step, last_step));
}

void refuse_checkpoint(const SourceLocation& place, std::string_view cause, std::string_view remedy) {
    throw InputError(
        place, fmt::format("{}; {}, or start afresh with --replace instead of --resume", cause, remedy));
}

void report_resumable_stop(std::string_view how) {
    throw Stopped(fmt::format("stopped {}; the same command with --resume goes on", how));
}

CheckpointSchedule::CheckpointSchedule(const Batch& batch)
    : saves_(batch.sink.folder() != nullptr), interval_(batch.options.interval(checkpoint_option)) {}

std::uint64_t CheckpointSchedule::next_stop(std::uint64_t step, std::uint64_t last_step) const {
    return interval_ ? std::min(last_step, (step / *interval_ + 1) * *interval_) : last_step;
}

bool CheckpointSchedule::is_due(std::uint64_t step) const {
    return saves_ &&
           ((interval_ && step % *interval_ == 0) || since_save_.seconds() > seconds_between_checkpoints);
}

}  // namespace triptych
