#include "compute/asteroids/batch/run.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "compute/asteroids/batch/checkpoint.hpp"
#include "compute/asteroids/batch/summary.hpp"
#include "compute/asteroids/sim/bare_file.hpp"
#include "compute/asteroids/sim/ring_settings.hpp"
#include "compute/io/result_folder.hpp"
#include "compute/run/advance_slice.hpp"
#include "compute/run/resume.hpp"

namespace triptych::asteroids {
namespace {

/// The largest fraction of a run's time that goes into copying the bodies to the host, in case of a stop.
constexpr double fraction_for_copies = 0.02;
/// With more bodies that spin, or that pull and hit each other, memory is short, so a checkpoint takes the
/// place of the copy.
constexpr u32 most_large_records_in_copy = 50'000;

/// The scene to run. A catalogue that is opened by itself goes on with the keys that an earlier release gave
/// it, if the checkpoint has those.
Scene scene_of_run(const Batch& batch) {
    if (!batch.options.has(resume_option)) return batch.scene;
    std::optional<Scene> earlier = with_first_implied_keys(batch.scene);
    return earlier && Checkpoint::has_keys_of(*earlier, batch.sink.folder()->path()) ? *earlier : batch.scene;
}

/// Reads the initial state; leniently if the run resumes, since a checkpoint has the digest of its table and
/// must go on even if that table would be refused now.
InitialState initial_state_of_run(const Batch& batch, const Scene& scene) {
    try {
        return initial_state_of(scene, batch.context, true);
    } catch (const InputError&) {
        if (!batch.options.has(resume_option) || !Checkpoint::exists_in(batch.sink.folder()->path())) throw;
    }
    return initial_state_of(scene, batch.context, true, Strictness::lenient);
}

/// Returns the scene in double precision if single precision would round the `saved` bodies. Warns if the
/// device is left to take single precision.
Scene with_chosen_precision(Scene scene, Device& device, std::span<const Body> saved, RunContext& context) {
    if (scene.choice<Precision>("precision") != Precision::automatic || !device.avoids_doubles())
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
        context.warn(device.info().id +
                     " computes in single precision; --set precision=double gives the same bits as cpu.");
    }
    return scene;
}

/// Steps the field from a saved or fresh state, and writes its periodic outputs, checkpoints and results.
class AsteroidRun {
public:
    /// `checkpoint` is empty if the sink has no folder.
    AsteroidRun(Batch& batch, const Scene& scene, Device& device, const std::optional<Checkpoint>& checkpoint,
                const BodyNames& body_names, SavedRun from, bool resumes)
        : batch_(batch),
          scene_(scene),
          checkpoint_(checkpoint),
          body_names_(body_names),
          outputs_(from.outputs),
          resumes_(resumes),
          saved_step_(resumes ? std::optional(from.state.step) : std::nullopt),
          stepper_(scene.at(from.state.step), device, std::move(from.bodies), std::move(from.state)) {
        const bool wants_approaches = scene.find("approaches") != nullptr;
        if (outputs_.totals_every != 0 || outputs_.logs_collisions != 0 || outputs_.snapshot_every != 0 ||
            ring_every_ != 0 || wants_approaches)
            discard_replaced_run();
        encounters_ = std::make_unique<EncounterLog>(batch.sink, body_names, is_solar(scene),
                                                     wants_approaches, outputs_.encounters);
        if (outputs_.totals_every != 0)
            totals_ = batch.sink.growing_table("totals.csv", totals_columns(), outputs_.totals_bytes);
        if (outputs_.logs_collisions != 0)
            collisions_ =
                batch.sink.growing_table("collisions.csv", collision_columns(), outputs_.collisions_bytes);
        if (ring_every_ != 0)
            ring_ = batch.sink.growing_table("ring.csv", ring_columns(), outputs_.ring_bytes);
        if (!resumes) write_due_outputs();
        // Asking the folder for a file keeps it from being removed as outdated.
        for (u64 done = 0; resumes && outputs_.snapshot_every != 0 && done <= step();
             done += outputs_.snapshot_every) {
            for (const std::string& name : snapshot_names(outputs_.snapshot_formats, done))
                (void)batch.sink.folder()->file(name);
        }
    }

    /// Goes to the scene's last step, and writes the results.
    void run(bool writes_pairs) {
        batch_.context.expect_unsaved_work();
        go_to(scene_.integer("steps"));
        if (batch_.options.has(resume_option) || batch_.options.has(checkpoint_option) || saved_step_) save();
        const BlockingWork writing(batch_.context, [this] { save_copy_and_stop(); });
        write_results(writes_pairs);
    }

private:
    void go_to(u64 last_step) {
        Pacer pacer(0.3, 1, u64{1} << 40);
        CheckpointSchedule schedule(batch_);
        for (const u64 first = step(); step() < last_step;) {
            u64 target = schedule.next_stop(step(), last_step);
            for (const u64 every : {outputs_.snapshot_every, outputs_.totals_every, ring_every_}) {
                if (every != 0) target = std::min(target, (step() / every + 1) * every);
            }
            {
                const BlockingWork stepping(batch_.context, [this] { save_copy_and_stop(); });
                advance_slice(scene_, step(), target, pacer,
                              [&](const Scene& /*present*/, u64 count) { advance(count); });
                stepper_.configure(scene_.at(step()));
                write_due_outputs();
            }
            settled_step_ = step();
            log_encounters();  // it may begin a table, which the rescue must not see half made
            batch_.context.progress(
                "stepping", static_cast<double>(step() - first) / static_cast<double>(last_step - first));
            const bool must_stop = batch_.context.stop_requested();
            if (must_stop || (step() != last_step && schedule.is_due(step()))) {
                save();
                schedule.note_saved();
            } else if (is_copy_due()) {
                keep_copy();
            }
            if (must_stop) report_stop();
        }
    }

    void write_results(bool writes_pairs) {
        const std::unique_ptr<TableWriter> bodies =
            batch_.sink.table("bodies.csv", body_columns(stepper_, body_names_));
        const ConservedTotals conserved = add_body_rows(*bodies, stepper_, body_names_);
        const std::vector<Pair> pairs = writes_pairs ? stepper_.engine().overlaps() : std::vector<Pair>();
        batch_.discard_earlier_results();
        bodies->commit();
        add_to_summary(batch_.summary, stepper_, conserved);
        add_to_summary(batch_.summary, encounters_->logged(), scene_);
        if (body_names_.epoch) batch_.summary.emplace_back("epoch", *body_names_.epoch);
        if (writes_pairs) {
            write_pairs(batch_.sink, pairs);
            batch_.summary.emplace_back("pairs", u64{pairs.size()});
        }
    }

    [[nodiscard]] u64 step() const { return stepper_.state().step; }
    [[nodiscard]] bool is_due(u64 every) const { return every != 0 && step() % every == 0; }

    void advance(u64 steps) {
        if (!collisions_) stepper_.advance(steps);
        for (u64 done = 0; done < steps && collisions_; ++done) {
            const u64 before = step();
            const double time = stepper_.state().time();
            add_collision_rows(*collisions_, stepper_.advance_and_log(), before, time);
            collisions_->commit();
        }
    }

    /// Writes the totals, the measurement of a ring and the snapshot that are due at this step.
    void write_due_outputs() {
        if (is_due(outputs_.totals_every)) {
            add_totals_row(*totals_, stepper_);
            totals_->commit();
        }
        if (is_due(ring_every_)) {
            add_ring_row(*ring_, stepper_.take_ring_measurement());
            ring_->commit();
        }
        if (is_due(outputs_.snapshot_every))
            write_snapshot(batch_.sink, outputs_.snapshot_formats, stepper_, body_names_);
    }

    void log_encounters() {
        const std::vector<Encounter> encounters = stepper_.take_encounters();
        if (encounters.empty()) return;
        discard_replaced_run();
        encounters_->add(encounters);
    }

    void discard_replaced_run() const {
        if (!resumes_) batch_.discard_earlier_results();
    }

    [[nodiscard]] PeriodicOutputs present_outputs() const {
        PeriodicOutputs outputs = outputs_;
        if (totals_) outputs.totals_bytes = totals_->length();
        if (collisions_) outputs.collisions_bytes = collisions_->length();
        if (ring_) outputs.ring_bytes = ring_->length();
        outputs.encounters = encounters_->logged();
        return outputs;
    }

    void prepare_to_save() const {
        discard_replaced_run();
        if (totals_) totals_->sync();
        if (collisions_) collisions_->sync();
        if (ring_) ring_->sync();
        encounters_->sync();
    }

    void save() {
        if (!checkpoint_) return;
        prepare_to_save();
        checkpoint_->save(stepper_, present_outputs());
        saved_step_ = step();
        copy_.reset();
    }

    /// Whether to copy the bodies to the host now: whenever that costs next to nothing, and before a change
    /// in the journal, which may make steps far longer.
    [[nodiscard]] bool is_copy_due() const {
        return checkpoint_ && (since_copy_.seconds() * fraction_for_copies > copy_seconds_ ||
                               std::ranges::binary_search(scene_.journal(), step(), {}, &JournalEntry::step));
    }

    void keep_copy() {
        const Stopwatch watch;
        copy_.reset();
        const Physics& physics = stepper_.physics();
        const bool has_large_records =
            physics.has_spin() || (physics.has_contacts() && physics.gravity.first_source == 0);
        if (has_large_records && stepper_.engine().count() > most_large_records_in_copy) {
            save();
        } else {
            copy_in_memory();
        }
        copy_seconds_ = watch.seconds();
        since_copy_.restart();
    }

    void copy_in_memory() {
        std::vector<Body> bodies = stepper_.engine().bodies();
        copy_ = {present_outputs(), stepper_.state(), std::move(bodies)};
        copy_->state.extras = stepper_.engine().extras();
    }

    /// Saves the last copy, since the device is in the middle of a step.
    [[noreturn]] void save_copy_and_stop() {
        if (copy_) {
            prepare_to_save();
            checkpoint_->save(*copy_);
            saved_step_ = copy_->state.step;
        }
        if (ResultFolder* folder = batch_.sink.folder()) folder->unlock();
        report_stop();
    }

    [[noreturn]] void report_stop() const {
        if (!checkpoint_) throw Stopped(fmt::format("stopped at step {}", settled_step_));
        if (!saved_step_) throw Stopped("stopped before there was a step to save");
        report_resumable_stop(fmt::format("at step {}, which is saved in '{}'", *saved_step_,
                                          batch_.sink.folder()->path().string()));
    }

    Batch& batch_;
    const Scene& scene_;
    const std::optional<Checkpoint>& checkpoint_;
    const BodyNames& body_names_;
    PeriodicOutputs outputs_;
    bool resumes_;
    std::optional<u64> saved_step_;
    Stepper stepper_;
    u64 settled_step_ = stepper_.state().step;  // the step between slices, which the rescue's thread may read
    u64 ring_every_ = ring_interval_of(scene_);
    std::unique_ptr<TableWriter> totals_, collisions_, ring_;
    std::unique_ptr<EncounterLog> encounters_;

    std::optional<SavedRun> copy_;  // the state at a step after the saved one
    double copy_seconds_ = 1e-7 * static_cast<double>(stepper_.state().planned_count);  // a guess, at first
    Stopwatch since_copy_;
};

}  // namespace

void run(Batch& batch, Device& device) {
    const Scene scene = scene_of_run(batch);
    InitialState initial = initial_state_of_run(batch, scene);
    if (!batch.has_begun) {
        for (const std::string& warning : initial.warnings) batch.context.warn(warning);
    }
    const ResultFolder* folder = batch.sink.folder();
    std::optional<Checkpoint> checkpoint;
    if (folder != nullptr) checkpoint.emplace(folder->path(), scene, initial);

    const bool resumes = decide_to_resume(batch, [&] { return Checkpoint::exists_in(folder->path()); });
    SavedRun from = resumes ? checkpoint->load()
                            : SavedRun{outputs_of(batch.options), initial_run_state(scene, initial),
                                       std::move(initial.bodies)};
    from.state.facts = initial.facts;
    initial.bodies = std::vector<Body>();
    require_same_outputs(batch.options, from.outputs);
    require_not_past(from.state.step, scene.integer("steps"), scene.place_of("steps"));
    const bool writes_pairs =
        batch.options.has(pairs_option) || (resumes && earlier_results(batch).contains("pairs.csv"));
    batch.begin(planned_files(scene, initial, from.outputs, writes_pairs), resumes);

    const Scene chosen =
        follows_orbits(scene.at(from.state.step), initial.facts)
            ? scene
            : with_chosen_precision(scene, device, resumes ? std::span(from.bodies) : std::span<Body>(),
                                    batch.context);
    AsteroidRun(batch, chosen, device, checkpoint, initial.body_names, std::move(from), resumes)
        .run(writes_pairs);
    if (scene.find("catalog")) {
        batch.summary.emplace_back("skipped_rows", u64{initial.skipped.size()});
        if (!initial.body_names.planets.empty())
            batch.summary.emplace_back("rows_outside_span", initial.rows_outside_span);
    }
    if (!initial.skipped.empty()) write_skipped(batch.sink, initial.skipped);
}

std::vector<RunOption> run_options() {
    return {pairs_option,  collision_log_option, snapshot_option, snapshot_format_option,
            totals_option, checkpoint_option,    resume_option};
}

std::vector<std::string> run_files() {
    std::vector<std::string> files = snapshot_names(all_snapshots);
    files.insert(files.end(),
                 {"bodies.csv", "pairs.csv", "collisions.csv", "totals.csv", "ring.csv", "skipped.csv",
                  EncounterLog::approaches_name, EncounterLog::removed_name, std::string(Checkpoint::name)});
    return files;
}

}  // namespace triptych::asteroids
