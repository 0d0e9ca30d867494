#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "app/export/progress.hpp"
#include "app/session/interrupt.hpp"
#include "app/session/stride.hpp"
#include "app/worlds/asteroids/checkpoint.hpp"
#include "app/worlds/asteroids/tables.hpp"
#include "app/worlds/asteroids/world.hpp"
#include "app/worlds/long_run.hpp"
#include "compute/common/text.hpp"

namespace triptych::asteroids {
namespace {

std::string snapshot_name(u64 step) {
    return fmt::format("snapshots/bodies-{:09}.csv", step);
}

void spare_input(const Scene& scene, const RunOutput& output) {
    for (const std::string_view key : {"bodies", "catalog"}) {
        if (!scene.find(key)) continue;
        const std::filesystem::path input = scene.folder() / scene.text(key);
        if (output.folder.has_result(input)) {
            throw InputError(scene.place_of(key),
                             fmt::format("the run would write its {} over this input; choose another --out",
                                         input.filename().string()));
        }
    }
}

/// A run that goes on keeps writing what it began with.
void require_same_records(const RunOptions& wants, const Records& records) {
    const auto require = [](std::string_view option, std::optional<u64> wanted, u64 begun_with) {
        if (!wanted || *wanted == begun_with) return;
        throw InputError(
            Place(std::string(option)),
            fmt::format("the run in this folder began {}; leave the option out, or start afresh with "
                        "--replace instead of --resume",
                        begun_with == 0 ? "without it" : fmt::format("with {}", begun_with)));
    };
    require("--snapshot-every", wants.snapshot_every, records.snapshot_every);
    require("--totals-every", wants.totals_every, records.totals_every);
    require("--collision-log", wants.collision_log ? std::optional<u64>(1) : std::nullopt,
            records.logs_collisions);
}

/// Claims the folder. Returns the run to go on with, if there is one.
std::optional<SavedRun> open_folder(const Scene& scene, const Checkpoint& checkpoint, RunOutput& output) {
    const bool has_begun = std::exchange(output.has_begun, true);
    if (checkpoint.exists() && (output.wants.resume || has_begun)) {
        output.folder.claim(true);
        SavedRun saved = checkpoint.load();
        require_same_records(output.wants, saved.records);
        if (saved.course.step > scene.whole("steps")) {
            throw InputError(scene.place_of("steps"),
                             fmt::format("the checkpoint is at step {} already, past the {} asked for",
                                         saved.course.step, scene.whole("steps")));
        }
        return saved;
    }
    if (checkpoint.exists() && !output.replaces) refuse_folder_with_checkpoint(output);
    // A run that was killed before its first checkpoint has left no summary.
    std::error_code ignored;
    output.folder.claim(output.replaces ||
                        (output.wants.resume &&
                         !std::filesystem::exists(output.folder.path() / "summary.json", ignored) &&
                         !std::filesystem::exists(output.folder.path() / "bodies.csv", ignored)));
    checkpoint.remove();
    return std::nullopt;
}

class FieldRun {
public:
    FieldRun(const Scene& scene, Device& device, RunOutput& output, const Checkpoint& checkpoint,
             const Roster& roster, SavedRun from, bool resumes)
        : scene_(scene),
          output_(output),
          checkpoint_(checkpoint),
          roster_(roster),
          records_(from.records),
          keeps_checkpoint_(output.wants.resume || output.wants.checkpoint_every),
          field_(scene.at(from.course.step), device, std::move(from.bodies), std::move(from.course)) {
        if (records_.totals_every != 0)
            totals_.emplace(output.file("totals.csv"), totals_header, records_.totals_bytes);
        if (records_.logs_collisions != 0)
            collisions_.emplace(output.file("collisions.csv"), collisions_header, records_.collisions_bytes);
        if (!resumes) record();
        // Asking for a file keeps it from being removed as another run's.
        for (u64 done = 0; records_.snapshot_every != 0 && done <= step(); done += records_.snapshot_every)
            (void)output.file(snapshot_name(done));
    }

    void go_to(u64 steps) {
        const Interrupt interrupt;
        Progress progress("stepping");
        Pacer pacer(0.3, 4, u64{1} << 40);
        const u64 first = step();
        const u64 checkpoint_every = output_.wants.checkpoint_every.value_or(0);
        for (Stopwatch unsaved; step() < steps;) {
            u64 target = steps;
            for (const u64 every : {records_.snapshot_every, records_.totals_every, checkpoint_every}) {
                if (every != 0) target = std::min(target, (step() / every + 1) * every);
            }
            stride(scene_, step(), target, pacer,
                   [&](const Scene& /*present*/, u64 count) { advance(count); });
            field_.configure(scene_.at(step()));
            record();
            progress.report(static_cast<double>(step() - first) / static_cast<double>(steps - first));
            if (step() == steps) break;
            const bool must_stop = Interrupt::has_come();
            if (must_stop || is_due(checkpoint_every) || unsaved.seconds() > seconds_between_checkpoints) {
                save();
                unsaved.restart();
            }
            if (must_stop) {
                throw std::runtime_error(fmt::format(
                    "stopped at step {}, which is saved in '{}'; the same command with --resume goes on",
                    step(), output_.folder.path().string()));
            }
        }
        if (keeps_checkpoint_) save();
    }

    void write_results() {
        const Balance balance = write_bodies(output_.file("bodies.csv"), field_, roster_);
        const Totals totals = field_.course().totals;
        const GridPlan& grid = field_.grid();
        const auto numbers = [](const Triple& triple) { return std::vector(triple.begin(), triple.end()); };
        JsonObject& summary = output_.summary;
        summary.insert(
            summary.end(),
            {{"precision", std::string(field_.engine().is_in_single_precision() ? "single" : "double")},
             {"bodies", balance.bodies},
             {"time", field_.course().time()},
             {"collisions", totals.collisions},
             {"leftover_contacts", totals.leftover},
             {"most_rounds", u64{totals.most_rounds}},
             {"mass", balance.mass},
             {"kinetic_energy", balance.kinetic_energy},
             {"potential_energy", balance.potential_energy},
             {"momentum", numbers(balance.momentum)},
             {"grid_origin", numbers(grid.origin)},
             {"grid_cell_size", numbers(grid.cell_size)},
             {"grid_cells", std::vector<i64>(grid.cells.begin(), grid.cells.end())}});
        if (roster_.epoch) summary.emplace_back("epoch", *roster_.epoch);
        if (output_.wants.pairs) {
            const std::vector<Pair> pairs = field_.engine().overlaps();
            write_pairs(output_.file("pairs.csv"), pairs);
            summary.emplace_back("pairs", u64{pairs.size()});
        }
        if (totals.leftover != 0) {
            fmt::print(stderr,
                       "warning: steps ran out of rounds with {} left over; raise max_rounds or lower dt\n",
                       counted(totals.leftover, "contact"));
        } else if (const double rate = 2 * static_cast<double>(totals.collisions) /
                                       static_cast<double>(field_.engine().count()) /
                                       static_cast<double>(std::max<u64>(step(), 1));
                   rate > 0.3 && totals.most_rounds > 2) {
            fmt::print(stderr,
                       "warning: a body has {:.2g} collisions in a step on average, so some come out of "
                       "order or are missed; lower dt if that matters\n",
                       rate);
        }
    }

private:
    [[nodiscard]] u64 step() const { return field_.course().step; }
    [[nodiscard]] bool is_due(u64 every) const { return every != 0 && step() % every == 0; }

    void advance(u64 steps) {
        if (!collisions_) field_.advance(steps);
        for (u64 done = 0; done < steps && collisions_; ++done) {
            const u64 before = step();
            const double time = field_.course().time();
            collisions_->write(collision_rows(field_.advance_and_log(), before, time));
        }
    }

    void record() {
        if (is_due(records_.totals_every)) totals_->write(totals_row(field_));
        if (is_due(records_.snapshot_every))
            write_bodies(output_.file(snapshot_name(step())), field_, roster_);
    }

    void save() {
        if (totals_) records_.totals_bytes = totals_->secure();
        if (collisions_) records_.collisions_bytes = collisions_->secure();
        (void)output_.file(Checkpoint::name);
        checkpoint_.save(field_, records_);
        keeps_checkpoint_ = true;
    }

    const Scene& scene_;
    RunOutput& output_;
    const Checkpoint& checkpoint_;
    const Roster& roster_;
    Records records_;
    bool keeps_checkpoint_;
    Evolution field_;
    std::optional<GrowingTable> totals_, collisions_;
};

}  // namespace

void run(const Scene& scene, Device& device, RunOutput& output) {
    Start start = start_of(scene, true);
    spare_input(scene, output);
    if (!output.has_begun) {
        for (const std::string& warning : start.warnings) fmt::print(stderr, "{}\n", warning);
    }
    const Checkpoint checkpoint(output.folder.path(), scene, start);
    std::optional<SavedRun> from = open_folder(scene, checkpoint, output);
    const bool resumes = from.has_value();
    if (!resumes) {
        const RunOptions& wants = output.wants;
        from = {
            {wants.snapshot_every.value_or(0), wants.totals_every.value_or(0), wants.collision_log ? 1U : 0U},
            first_course(scene, start),
            std::move(start.bodies)};
    }
    start.bodies = std::vector<Body>();

    FieldRun field(scene, device, output, checkpoint, start.roster, std::move(*from), resumes);
    field.go_to(scene.whole("steps"));
    field.write_results();
    if (scene.find("catalog")) output.summary.emplace_back("skipped_rows", u64{start.skipped.size()});
    if (!start.skipped.empty()) write_skipped(output.file("skipped.csv"), start.skipped);
}

}  // namespace triptych::asteroids
