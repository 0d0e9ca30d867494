// `triptych run`: each rank takes its trials to the last step through the checkpoint, and the first then
// writes the results.
#include <fmt/core.h>

#include <utility>

#include "app/cli/progress.hpp"
#include "app/cli/watchdog.hpp"
#include "compute/circuit/batch/results.hpp"
#include "compute/circuit/engine/engine.hpp"
#include "compute/circuit/sim/edits.hpp"
#include "compute/circuit/sim/settings.hpp"
#include "compute/circuit/world.hpp"
#include "compute/common/text.hpp"
#include "compute/run/advance_slice.hpp"
#include "compute/run/long_run.hpp"

namespace triptych::circuit {
namespace {

/// mpirun gives its ranks one second between asking them to stop and killing them.
constexpr double stride_seconds = 0.2;

/// One rank's share of the work.
class Runner {
public:
    Runner(const Scene& scene, const Study& study, const Checkpoint& checkpoint, Device& device,
           const RunOutput& output)
        : scene_(scene), study_(study), checkpoint_(checkpoint), device_(device), output_(output) {}

    /// Saves and returns early if the program is asked to stop.
    void run() {
        const auto share = [&](u64 rank) {
            return static_cast<u32>(all_.count * rank / output_.ranks.count());
        };
        std::vector<std::vector<Extent>> parts;
        for (u32 point = 0; point < study_.points(); ++point) {
            parts.push_back(
                saved_.progress(point, share(output_.ranks.own()), share(output_.ranks.own() + 1)));
            std::erase_if(parts.back(), [&](const Extent& part) { return part.end_step >= steps_; });
            for (const Extent& part : parts.back())
                work_ += part.trials() * static_cast<double>(steps_ - part.end_step);
        }
        for (u32 point = 0; point < study_.points(); ++point) {
            if (parts[point].empty() || Interrupt::has_come()) continue;
            watch_.emplace(watchdog_);
            const CompiledCircuit net(study_.circuit_at(point));
            const u32 turn = trials_per_turn(net, device_.info());
            for (const Extent& part : parts[point]) {
                for (u32 first = part.first_trial; first < part.end_trial && !Interrupt::has_come();
                     first += turn)
                    run_turn(net, {point, first, std::min(first + turn, part.end_trial), part.end_step,
                                   part.end_step});
            }
        }
    }

private:
    /// `unsaved` starts out empty, at the step that its trials have reached.
    void run_turn(const CompiledCircuit& net, Extent unsaved) {
        watch_.emplace(watchdog_);
        const std::unique_ptr<Engine> engine =
            make_engine(device_, net, {all_.seed, all_.first + unsaved.first_trial, unsaved.trials()});
        if (unsaved.end_step != 0) engine->restore(checkpoint_.load_states(net, unsaved, saved_));
        Pacer pacer(stride_seconds, 1, u64{1} << 40);
        std::vector<u64> saved_totals(net.writes.size());
        while (unsaved.end_step < steps_) {
            HistoryWriter history(checkpoint_.history_path(unsaved));
            const u64 every = output_.wants.checkpoint_every.value_or(steps_);
            const u64 goal = std::min(steps_, (unsaved.end_step / every + 1) * every);
            const Stopwatch since_save;
            do {
                advance(*engine, unsaved, goal, pacer, history);
                watch_.reset();
            } while (unsaved.end_step < goal && since_save.seconds() < seconds_between_checkpoints &&
                     !Interrupt::has_come());

            const std::vector<i8> slots = engine->save();
            std::vector<u64> totals = engine->rule_totals();
            for (std::size_t rule = 0; rule < totals.size(); ++rule)
                totals[rule] -= std::exchange(saved_totals[rule], totals[rule]);
            const std::filesystem::path path = checkpoint_.history_path(unsaved);
            history.commit(totals, path);
            checkpoint_.save_states(net, unsaved, slots);
            unsaved.first_step = unsaved.end_step;
            if (Interrupt::has_come()) return;
        }
    }

    /// One stride, which is short in time and in firings.
    void advance(Engine& engine, Extent& unsaved, u64 goal, Pacer& pacer, HistoryWriter& history) {
        Extent block = unsaved;
        block.first_step = unsaved.end_step;
        firings_.clear();
        block.end_step = advance_slice(
            scene_, block.first_step, std::min(goal, block.first_step + affordable_steps_), pacer,
            [&](const Scene& present, u64 count) {
                engine.advance(study_.dynamics_at(block.point, present), block.first_step, count, &firings_);
            });
        const u64 taken = block.end_step - block.first_step;
        affordable_steps_ =
            std::clamp<u64>(taken * firings_at_once / (2 * firings_.size() + 1), 1, u64{1} << 40);
        history.add(firings_, block);
        unsaved.end_step = block.end_step;
        done_ += block.trials() * static_cast<double>(taken);
        if (output_.ranks.own() == 0) progress_.report(done_ / work_);
    }

    const Scene& scene_;
    const Study& study_;
    const Checkpoint& checkpoint_;
    Device& device_;
    const RunOutput& output_;
    Trials all_ = trials_of(scene_);
    u64 steps_ = scene_.integer("steps");
    Listing saved_ = checkpoint_.states();  // other ranks change only what is of their own trials

    Progress progress_{"stepping"};
    double work_ = 0;  // in trial-steps
    double done_ = 0;
    std::vector<Firing> firings_;
    u64 affordable_steps_ = 1;

    Watchdog watchdog_{[] {
        throw std::runtime_error(
            "stopped with all finished steps saved; the same command with --resume goes on");
    }};
    /// Until a turn's first stride is done. That may include compiling, and nothing is unsaved then.
    std::optional<Watchdog::Watch> watch_;
};

/// A run that goes on writes again every kind of result that its folder has.
void want_what_is_there(const Study& study, RunOutput& output) {
    RunOptions& wants = output.wants;
    for (const std::filesystem::path result : output.folder.earlier()) {
        if (result.parent_path() != folder_of_point(study, 0)) continue;
        const std::string name = result.filename();
        wants.final_states |= name == "states.npy";
        wants.jsonl_history |= name == "events.jsonl";
        wants.stream_history |= name == "manifest.json";
        constexpr std::string_view start = "space-trial-";
        const auto trial = name.starts_with(start)
                               ? parse_integer(result.stem().string().substr(start.size()))
                               : std::nullopt;
        if (trial) wants.final_spaces.push_back(static_cast<u64>(*trial));
    }
}

/// Throws unless every trial is at its last step, and nobody has asked to stop.
void require_finished(const Scene& scene, const Study& study, const Checkpoint& checkpoint,
                      const RunOutput& output) {
    const u32 trials = trials_of(scene).count;
    const u64 steps = scene.integer("steps");
    double done = 0;
    u64 furthest = 0;
    bool is_finished = !Interrupt::has_come();
    const Listing saved = checkpoint.states();
    for (u32 point = 0; point < study.points(); ++point) {
        for (const Extent& part : saved.progress(point, 0, trials)) {
            done += part.trials() * static_cast<double>(part.end_step);
            furthest = std::max(furthest, part.end_step);
            is_finished &= part.end_step == steps;
        }
    }
    if (is_finished) return;
    throw std::runtime_error(
        fmt::format("stopped with {:.1f} % of the work saved in '{}', some of it up to step {}; the same "
                    "command with --resume goes on",
                    100 * done / std::max(1.0, static_cast<double>(steps) * trials * study.points()),
                    output.folder.path().string(), furthest));
}

/// The first rank's work, before the others start.
void prepare(const Scene& scene, const Study& study, const Checkpoint& checkpoint, RunOutput& output) {
    const Trials trials = trials_of(scene);
    for (const u64 trial : output.wants.final_spaces) {
        if (trial >= trials.first && trial - trials.first < trials.count) continue;
        throw InputError(SourceLocation("--final-space"),
                         fmt::format("there is no trial {}; the trials are {} to {}", trial, trials.first,
                                     trials.first + trials.count - 1));
    }
    for (const std::string& warning : study.warnings()) fmt::print(stderr, "{}\n", warning);

    output.lock(scene);
    const bool resumes = goes_on(output, checkpoint.exists());
    if (resumes) want_what_is_there(study, output);
    std::erase_if(output.wants.final_spaces, [&](u64 trial) { return trial - trials.first >= trials.count; });
    output.begin(scene, result_files(study, output.wants), resumes);
    if (!resumes) output.folder.make_way();
    resumes ? checkpoint.prepare_to_resume() : checkpoint.start_afresh();
}

}  // namespace

void run(const Scene& given, Device& device, RunOutput& output) {
    const Scene scene = with_edits_made(given);
    const Study study(scene);
    const Checkpoint checkpoint(output.folder.path(), study, scene);
    if (output.ranks.own() == 0 && !output.has_begun) {
        prepare(scene, study, checkpoint, output);
        output.ranks.meet();
    }
    if (output.ranks.own() != 0) checkpoint.require_first_ranks_scene();
    const Interrupt interrupt;
    Runner(scene, study, checkpoint, device, output).run();
    // The launcher kills all ranks once one has left, so each gives the others time to save.
    const bool have_met = output.ranks.meet(Interrupt::has_come() ? 10 : 1e30);
    if (output.ranks.own() == 0 || !have_met) require_finished(scene, study, checkpoint, output);
    output.ranks.finish();
    if (output.ranks.own() != 0) return;
    checkpoint.tidy();
    write_results(scene, study, checkpoint, output);
}

}  // namespace triptych::circuit
