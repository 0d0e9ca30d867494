#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "app/cli/progress.hpp"
#include "app/cli/watchdog.hpp"
#include "compute/asteroids/batch/checkpoint.hpp"
#include "compute/asteroids/batch/tables.hpp"
#include "compute/asteroids/world.hpp"
#include "compute/common/text.hpp"
#include "compute/run/advance_slice.hpp"
#include "compute/run/long_run.hpp"

namespace triptych::asteroids {
namespace {

/// Of a run's time, at most, goes into copies of the bodies on the host.
constexpr double share_for_copies = 0.02;

std::string snapshot_name(u64 step) {
    return fmt::format("snapshots/bodies-{:09}.csv", step);
}

std::vector<std::string> planned_files(const Records& records, const RunOptions& wants, const Start& start) {
    std::vector<std::string> files{"bodies.csv"};
    if (wants.pairs) files.emplace_back("pairs.csv");
    if (records.logs_collisions != 0) files.emplace_back("collisions.csv");
    if (records.totals_every != 0) files.emplace_back("totals.csv");
    if (records.snapshot_every != 0) files.emplace_back("snapshots/bodies-+([0-9]).csv");
    if (!start.skipped.empty()) files.emplace_back("skipped.csv");
    return files;
}

/// A run that goes on keeps writing what it began with.
void require_same_records(const RunOptions& wants, const Records& records) {
    const auto require = [](std::string_view option, std::optional<u64> wanted, u64 begun_with) {
        if (!wanted || *wanted == begun_with) return;
        throw InputError(
            SourceLocation(std::string(option)),
            fmt::format("the run in this folder began {}; leave the option out, or start afresh with "
                        "--replace instead of --resume",
                        begun_with == 0 ? "without it" : fmt::format("with {}", begun_with)));
    };
    require("--snapshot-every", wants.snapshot_every, records.snapshot_every);
    require("--totals-every", wants.totals_every, records.totals_every);
    require("--collision-log", wants.collision_log ? std::optional<u64>(1) : std::nullopt,
            records.logs_collisions);
}

/// A checkpoint has the digest of its table, so a run goes on even if that table would be refused now.
Start start_of_run(const Scene& scene, const RunOutput& output) {
    try {
        return start_of(scene, true);
    } catch (const InputError&) {
        if (!output.wants.resume || !exists(output.folder.path() / Checkpoint::name)) throw;
    }
    return start_of(scene, true, Strictness::lenient);
}

/// Going on from `saved` bodies never rounds them. Where single precision is left to the device, this says
/// so.
Scene with_settled_precision(Scene scene, Device& device, std::span<const Body> saved) {
    if (static_cast<Precision>(scene.choice("precision")) != Precision::automatic || !device.avoids_doubles())
        return scene;
    const auto needs_double = [](double value) {
        int exponent = 0;
        const double mantissa = std::frexp(value, &exponent);
        return static_cast<float>(mantissa) != mantissa;
    };
    if (std::ranges::any_of(
            saved, [&](const Body& body) { return std::ranges::any_of(body.velocity, needs_double); })) {
        scene.set("precision", yaml::scalar("double"));
    } else {
        fmt::print(stderr,
                   "{} computes in single precision; --set precision=double gives the same bits as cpu.\n",
                   device.info().id);
    }
    return scene;
}

/// The run to go on with, if there is one.
std::optional<SavedRun> saved_run(const Scene& scene, const Checkpoint& checkpoint, RunOutput& output) {
    output.lock(scene);
    // After a device has failed, the checkpoint is this run's unless it is still to be replaced.
    const bool is_own = output.has_begun && checkpoint.exists() &&
                        !output.folder.earlier().contains(std::string(Checkpoint::name));
    if (!is_own && !goes_on(output, checkpoint.exists())) return std::nullopt;
    SavedRun saved = checkpoint.load();
    require_same_records(output.wants, saved.records);
    if (saved.course.step > scene.integer("steps")) {
        throw InputError(scene.place_of("steps"),
                         fmt::format("the checkpoint is at step {} already, past the {} asked for",
                                     saved.course.step, scene.integer("steps")));
    }
    output.wants.pairs |= output.folder.earlier().contains("pairs.csv");
    return saved;
}

class FieldRun {
public:
    FieldRun(const Scene& scene, Device& device, RunOutput& output, const Checkpoint& checkpoint,
             const BodyNames& body_names, SavedRun from, bool resumes)
        : scene_(scene),
          output_(output),
          checkpoint_(checkpoint),
          body_names_(body_names),
          records_(from.records),
          resumes_(resumes),
          saved_step_(resumes ? std::optional(from.course.step) : std::nullopt),
          field_(scene.at(from.course.step), device, std::move(from.bodies), std::move(from.course)) {
        if (records_.totals_every != 0 || records_.logs_collisions != 0 || records_.snapshot_every != 0)
            clear_folder();
        if (records_.totals_every != 0)
            totals_.emplace(output.file("totals.csv"), totals_header, records_.totals_bytes);
        if (records_.logs_collisions != 0)
            collisions_.emplace(output.file("collisions.csv"), collisions_header, records_.collisions_bytes);
        if (!resumes) record();
        // Asking for a file keeps it from being removed as outdated.
        for (u64 done = 0; records_.snapshot_every != 0 && done <= step(); done += records_.snapshot_every)
            (void)output.file(snapshot_name(done));
    }

    /// Goes to the scene's last step, and writes the results.
    void run() {
        const Interrupt interrupt;
        Watchdog watchdog([this] { give_up(); });
        go_to(scene_.integer("steps"), watchdog);
        if (output_.wants.resume || output_.wants.checkpoint_every || saved_step_) save();
        const Watchdog::Watch watch(watchdog);
        write_results();
    }

private:
    void go_to(u64 steps, Watchdog& watchdog) {
        Progress progress("stepping");
        Pacer pacer(0.3, 1, u64{1} << 40);
        const u64 first = step();
        const u64 checkpoint_every = output_.wants.checkpoint_every.value_or(0);
        for (Stopwatch unsaved; step() < steps;) {
            u64 target = steps;
            for (const u64 every : {records_.snapshot_every, records_.totals_every, checkpoint_every}) {
                if (every != 0) target = std::min(target, (step() / every + 1) * every);
            }
            {
                const Watchdog::Watch watch(watchdog);
                advance_slice(scene_, step(), target, pacer,
                              [&](const Scene& /*present*/, u64 count) { advance(count); });
                field_.configure(scene_.at(step()));
                record();
            }
            progress.report(static_cast<double>(step() - first) / static_cast<double>(steps - first));
            const bool must_stop = Interrupt::has_come();
            if (must_stop || (step() != steps && (is_due(checkpoint_every) ||
                                                  unsaved.seconds() > seconds_between_checkpoints))) {
                save();
                unsaved.restart();
            } else if (is_copy_due()) {
                keep_copy();
            }
            if (must_stop) report_stop();
        }
    }

    void write_results() {
        OutputFile bodies(output_.file("bodies.csv"));
        const ConservedTotals balance = write_bodies(bodies, field_, body_names_);
        const std::vector<Pair> pairs =
            output_.wants.pairs ? field_.engine().overlaps() : std::vector<Pair>();
        output_.folder.make_way();
        bodies.commit();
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
        if (body_names_.epoch) summary.emplace_back("epoch", *body_names_.epoch);
        if (output_.wants.pairs) {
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
        if (!is_due(records_.snapshot_every)) return;
        OutputFile snapshot(output_.file(snapshot_name(step())));
        write_bodies(snapshot, field_, body_names_);
        snapshot.commit();
    }

    /// Of a run that this one replaces.
    void clear_folder() {
        if (!resumes_) output_.folder.make_way();
    }

    [[nodiscard]] Records present_records() const {
        Records records = records_;
        if (totals_) records.totals_bytes = totals_->length();
        if (collisions_) records.collisions_bytes = collisions_->length();
        return records;
    }

    void prepare_to_save() {
        clear_folder();
        if (totals_) totals_->secure();
        if (collisions_) collisions_->secure();
        std::filesystem::create_directory((output_.folder.path() / Checkpoint::name).parent_path());
    }

    void save() {
        prepare_to_save();
        checkpoint_.save(field_, present_records());
        saved_step_ = step();
        copy_.reset();
    }

    /// Whenever it costs next to nothing, and before a change in the journal, which may make steps far
    /// longer.
    [[nodiscard]] bool is_copy_due() const {
        return since_copy_.seconds() * share_for_copies > copy_seconds_ ||
               std::ranges::binary_search(scene_.journal(), step(), {}, &JournalEntry::step);
    }

    void keep_copy() {
        const Stopwatch watch;
        copy_.reset();
        std::vector<Body> bodies = field_.engine().bodies();
        copy_ = {present_records(), field_.course(), std::move(bodies)};
        copy_seconds_ = watch.seconds();
        since_copy_.restart();
    }

    /// The device is in the middle of a step, so only the copy can be saved.
    [[noreturn]] void give_up() {
        if (copy_) {
            prepare_to_save();
            checkpoint_.save(*copy_);
            saved_step_ = copy_->course.step;
        }
        output_.folder.unlock();
        report_stop();
    }

    [[noreturn]] void report_stop() const {
        if (!saved_step_) throw std::runtime_error("stopped before there was a step to save");
        throw std::runtime_error(
            fmt::format("stopped at step {}, which is saved in '{}'; the same command with --resume goes on",
                        *saved_step_, output_.folder.path().string()));
    }

    const Scene& scene_;
    RunOutput& output_;
    const Checkpoint& checkpoint_;
    const BodyNames& body_names_;
    Records records_;
    bool resumes_;
    std::optional<u64> saved_step_;
    Stepper field_;
    std::optional<GrowingTable> totals_, collisions_;

    std::optional<SavedRun> copy_;  // of a step after the saved one
    double copy_seconds_ = 1e-7 * static_cast<double>(field_.course().planned_count);  // a guess, at first
    Stopwatch since_copy_;
};

}  // namespace

void run(const Scene& scene, Device& device, RunOutput& output) {
    Start start = start_of_run(scene, output);
    if (!output.has_begun) {
        for (const std::string& warning : start.warnings) fmt::print(stderr, "{}\n", warning);
    }
    const Checkpoint checkpoint(output.folder.path(), scene, start);
    std::optional<SavedRun> from = saved_run(scene, checkpoint, output);
    const bool resumes = from.has_value();
    if (!resumes) {
        const RunOptions& wants = output.wants;
        from = {
            {wants.snapshot_every.value_or(0), wants.totals_every.value_or(0), wants.collision_log ? 1U : 0U},
            first_course(scene, start),
            std::move(start.bodies)};
    }
    start.bodies = std::vector<Body>();
    output.begin(scene, planned_files(from->records, output.wants, start), resumes);

    const Scene settled =
        with_settled_precision(scene, device, resumes ? std::span(from->bodies) : std::span<Body>());
    FieldRun field(settled, device, output, checkpoint, start.body_names, std::move(*from), resumes);
    field.run();
    if (scene.find("catalog")) output.summary.emplace_back("skipped_rows", u64{start.skipped.size()});
    if (!start.skipped.empty()) write_skipped(output.file("skipped.csv"), start.skipped);
}

}  // namespace triptych::asteroids
