// An edited circuit in a player: what it shows at each step, and what it keeps.
#include <gmock/gmock.h>

#include "app/panels/circuit/document.hpp"
#include "compute/circuit/sim/study.hpp"
#include "compute/scene/scene_writer.hpp"
#include "render/circuit/view.hpp"
#include "tests/compute/circuit/reference.hpp"
#include "tests/support/circuit_edits.hpp"
#include "tests/support/circuit_run.hpp"
#include "tests/support/driven.hpp"

namespace triptych::circuit {
namespace {

class StudioTime : public test::CircuitRun {
protected:
    void open(Scene scene, const std::string& device = "cpu") {
        scene.set("play", yaml::scalar("false"));
        document_.reset();
        driven_.emplace(device).bench.open(OpenedScene{scene});
        driven_->settle();
        document_.emplace(player());
    }

    Player& player() { return driven_->player(); }
    const Snapshot& snapshot() { return snapshot_of(player().draw_context({})); }

    CellSpace shown() {
        driven_->settle();
        EXPECT_EQ(driven_->notice(), "");
        return read_cells(snapshot(), player().buffer().name(), snapshot().sheet.bounds());
    }

    CellSpace go_to(u64 step) {
        player().go_to(step);
        return shown();
    }

    void finish_autosave() {
        do {
            document_->update(player());
            driven_->frame();
        } while (document_->is_busy());
    }

    /// The plain reference's cells of a trial at each step, under the player's edits and journal.
    std::vector<CellSpace> expected(u64 trial, u64 steps) {
        const Scene& scene = player().scene();
        Circuit circuit = *document_->editor().base();
        std::vector<CellSpace> states;
        for (u64 step = 0; step <= steps; ++step) {
            for (const CircuitEdit& edit : document_->editor().edits()) {
                if (edit.change->step == step) edit.change->apply_to(circuit);
            }
            states.push_back(circuit.space);
            reference::step(circuit.space, circuit, {scene.at(step).real("global_probability"), 0}, 1, trial,
                            step);
        }
        return states;
    }

    static Scene shipped(const std::string& name) {
        return open_scene(TRIPTYCH_SOURCE "/scenes/circuit/" + name).scene;
    }

    test::ScopedVariable data_{"XDG_DATA_HOME", folder_.path("data")};
    HeadlessContext context_;
    std::optional<test::Driven> driven_;
    std::optional<Document> document_;
};

TEST_F(StudioTime, EveryStepIsTheReferencesThroughEditsUndosAndChangedParameters) {
    for (u64 seed = 0; seed < 6; ++seed) {
        SCOPED_TRACE(seed);
        test::Dice dice(seed);
        Scene scene = scene_with(circuit_scene("{picture: '1'}"), samples::random_wiring(seed, 10, true));
        apply_setting(scene, seed % 3 == 0 ? "trials=300" : "trials=3");
        apply_setting(scene, "view.trial=2");
        open(scene, seed == 1 ? "opencl" : "cpu");
        for (int iteration = 0; iteration < 30; ++iteration) {
            const u32 kind = dice.below(10);
            if (kind < 4) {
                Change change = random_change(dice, document_->as_seen(player()));
                for (std::size_t i = 0; change.events && i < change.events->size(); ++i)
                    (*change.events)[i].stops = false;
                document_->commit(player(), change);
            }
            if (kind == 4) document_->undo(player());
            if (kind == 5) document_->redo(player());
            if (kind == 6) driven_->set("global_probability", dice.one_of({"0.2", "0.9"}));
            if (kind > 6) player().go_to(kind == 7 ? dice.below(40) : driven_->step() + dice.below(9));
            const CellSpace cells = shown();
            ASSERT_EQ(cells, expected(2, driven_->step()).back()) << "iteration " << iteration;
        }
        const u64 last = driven_->step() + 3;
        const std::vector<CellSpace> states = expected(2, last);
        ASSERT_EQ(go_to(last), states[last]);
        const Totals totals = snapshot().totals;
        for (u64 step = last; step > 0; step -= std::min<u64>(step, 4))
            ASSERT_EQ(go_to(step - 1), states[step - 1]);
        go_to(last);
        EXPECT_EQ(snapshot().totals.rules, totals.rules);
        EXPECT_EQ(snapshot().totals.events, totals.events);

        test::Driven other("cpu");
        other.open(scene_text(player().scene(), last));
        EXPECT_EQ(other.picture_at(last).rgb, driven_->picture().rgb) << "as a picture carries it";
    }
}

TEST_F(StudioTime, RunsUntilAnEventFiresOrACellTakesAState) {
    open(shipped("6-hub.yaml"));
    const auto total = [&] { return snapshot().totals.events.at(2); };
    player().play_until(Goal{Goal::Firing{"right output", true}});
    shown();
    EXPECT_GT(total(), 0);
    EXPECT_TRUE(snapshot().trial_at_goal);
    go_to(driven_->step() - 1);
    EXPECT_EQ(total(), 0);

    go_to(0);
    player().play_until(Goal{Goal::CellTakesState{{0, 0}, token}});
    shown();
    const std::vector<CellSpace> states = expected(0, driven_->step());
    EXPECT_EQ(states.back().at({0, 0}), token);
    EXPECT_EQ(std::ranges::count(states, token, [](const CellSpace& cells) { return cells.at({0, 0}); }), 1);
}

TEST_F(StudioTime, ASheetShowsEachTrialAndOccupancyCountsThem) {
    Scene scene = shipped("2-faulty-join.yaml");
    apply_setting(scene, "trials=4");
    open(scene);
    driven_->set("view.sheet", "9");
    const CellSpace sheet = go_to(30);
    ASSERT_EQ(snapshot().sheet.count, 4);
    std::vector<int> tokens(snapshot().circuit->space.cells.size());
    for (u32 trial = 0; trial < 4; ++trial) {
        const std::vector<i8> cells = expected(trial, 30).back().cells;
        EXPECT_EQ(cropped(sheet, snapshot().sheet.tile(trial)).cells, cells);
        for (std::size_t cell = 0; cell < cells.size(); ++cell)
            tokens[cell] += static_cast<int>(cells[cell] == token);
    }
    driven_->set("view.sheet", "1");
    const auto levels_of = [&](const char* overlay) {
        driven_->set("view.overlay", overlay);
        std::vector<i8> levels(shown().cells.size());
        read_buffer(player().buffer().name(), levels.size(), levels);
        return levels;
    };
    const std::vector<i8> occupancy = levels_of("occupancy");
    const std::vector<i8> activity = levels_of("activity");
    const std::vector<CellSpace> states = expected(0, 30 + activity_steps);
    for (std::size_t cell = 0; cell < tokens.size(); ++cell) {
        EXPECT_EQ(occupancy[cell], std::ceil(127 * std::sqrt(tokens[cell] / 4.0)));
        int changes = 0;
        for (std::size_t step = 31; step < states.size(); ++step)
            changes += static_cast<int>(states[step].cells[cell] != states[step - 1].cells[cell]);
        EXPECT_EQ(activity[cell], std::ceil(127 * std::sqrt(changes / 128.0)));
    }
}

TEST_F(StudioTime, OpensOneTrialOfACheckpointAndRefusesAnothers) {
    write_scene("trials: 5\nspace: {picture: B11211111B}\n");
    ASSERT_EQ(test::call(command("out", {"--steps", "200", "--set", "trials=9"})).status, 0);
    Scene scene = open_scene(folder_.path("scene.yaml")).scene;
    apply_setting(scene, "from_checkpoint={folder: out, trial: 7}");
    open(scene);
    EXPECT_EQ(snapshot().checkpoint_step, 200);
    const std::vector<CellSpace> states = expected(7, 210);
    EXPECT_EQ(go_to(200), states[200]);
    EXPECT_THAT(snapshot().totals.rules, testing::Each(0)) << "it was replayed, not loaded";
    EXPECT_EQ(go_to(210), states[210]);
    EXPECT_EQ(go_to(199), states[199]);

    driven_->set("seed", "2");
    driven_->settle();
    EXPECT_THAT(driven_->notice(), testing::HasSubstr("differs from the scene in its seed"));
}

TEST_F(StudioTime, UndoGoesBackBeyondASaveOverTheFileAndARestart) {
    folder_.write("space.yaml", space_text(samples::space_from("2111")));
    write_scene("space: space.yaml\n");
    open(open_scene(folder_.path("scene.yaml")).scene);
    EXPECT_FALSE(document_->path()) << "a file that a person wrote is not replaced unasked";
    go_to(5);
    document_->commit(player(), {.cells = {{{4, 0}, 2, wire}}});
    document_->save(player(), folder_.path("scene.yaml"));
    EXPECT_FALSE(document_->is_unsaved());
    driven_->set("global_probability", "0.3");
    document_->update(player());
    EXPECT_TRUE(document_->is_unsaved());
    std::filesystem::remove(folder_.path("space.yaml"));

    driven_->set("seed", "2");
    driven_->settle();
    ASSERT_TRUE(document_->belongs_to(player()));
    document_->update(player());
    EXPECT_EQ(shown(), samples::space_from("211111"));
    document_->undo(player());
    EXPECT_EQ(shown(), samples::space_from("2111"));
    EXPECT_TRUE(document_->is_unsaved());
}

TEST_F(StudioTime, UnsavedKeyframesAreAutosavedToTheLast) {
    open(circuit_scene("{picture: '2111'}"));
    for (const char* keyframes : {"[{step: 3, view.height: 9}]", "[{step: 5, view.height: 9}]"}) {
        player().apply({"keyframes", yaml::parse({keyframes, SourceLocation("input")})});
        document_->update(player(), true);
    }
    document_.reset();
    ASSERT_EQ(Autosave::orphans().size(), 1);
    EXPECT_THAT(open_scene(Autosave::orphans()[0]).scene.keyframes().steps(), testing::ElementsAre(5));
}

TEST_F(StudioTime, UnsavedEditsOutliveTheProgramUntilTheyAreSavedOrGivenUp) {
    open(circuit_scene("{picture: '2111'}"));
    document_->commit(player(), {.cells = {{{4, 0}, 2, wire}}});
    finish_autosave();
    EXPECT_THAT(Autosave::orphans(), testing::IsEmpty()) << "a window that is open keeps its own";
    document_.reset();
    ASSERT_EQ(Autosave::orphans().size(), 1);

    open(open_scene(Autosave::orphans()[0]).scene);
    EXPECT_EQ(shown(), samples::space_from("211111"));
    EXPECT_TRUE(document_->is_unsaved());
    EXPECT_THAT(Autosave::orphans(), testing::IsEmpty());
    document_->save(player(), folder_.path("kept.yaml"));
    finish_autosave();
    EXPECT_TRUE(std::filesystem::is_empty(folder_.path("data/triptych/recovery")));

    document_->commit(player(), {.cells = {{{0, 0}, 1, wire}}});
    finish_autosave();
    document_->discard();
    document_.reset();
    EXPECT_THAT(Autosave::orphans(), testing::IsEmpty());
}

TEST_F(StudioTime, RunTakesEditsAtTheStartAndRefusesLaterOnesAndBadOnes) {
    write_scene(
        "space: {picture: '1111'}\nedits: [{step: 0, cells: 0 0 1 2, events: [[out, [2, 0], 2, [2, 0], "
        "1]]}]\n");
    ASSERT_EQ(test::call(command("out")).status, 0);
    EXPECT_THAT(column("out/statistics.csv", "fired"), testing::ElementsAre(1));
    for (const auto& [edits, message] : {std::pair{"[{step: 3}]", "edited at step 3"},
                                         {"[{step: 0, cells: 1 2 3}]", "scene.yaml:4"},
                                         {"[{step: 2}, {step: 1}]", "rising step"},
                                         {"[{step: 0, cells: 70000 0 1 1}]", "too large"}}) {
        write_scene(std::string("space: {picture: '1111'}\nedits: ") + edits);
        expect_refusal(command("other"), message);
    }
}

}  // namespace
}  // namespace triptych::circuit
