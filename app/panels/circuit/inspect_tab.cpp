// The studio's Inspect tab: runs to a goal, opens a checkpoint's trial, and explains the rules at a cell.

#include <fmt/core.h>

#include "app/panels/circuit/tabs.hpp"
#include "app/panels/circuit/widgets.hpp"
#include "app/window/actions.hpp"
#include "compute/circuit/batch/statistics.hpp"
#include "compute/circuit/engine/verdicts.hpp"

namespace triptych::circuit {
namespace {

std::string fate_text(const Verdict& verdict, const TrialStep& moment) {
    const Rule& rule = moment.rules[verdict.match.rule];
    switch (verdict.outcome) {
        case Verdict::Outcome::fires: return "Fires.";
        case Verdict::Outcome::writes_nothing: return "Writes no cell of the space.";
        case Verdict::Outcome::loses_draw:
            return fmt::format("Dropped by chance: it survives with {:.3g}.",
                               moment.global_probability * rule.probability_in(moment.trial));
        case Verdict::Outcome::self_conflict:
            return fmt::format("Dropped: the same rule at {} would write one of its cells.",
                               point_text(verdict.rival.centre));
        case Verdict::Outcome::conflicts_with_earlier: break;
    }
    return fmt::format("Dropped: rule {} at {} has its turn first, and writes one of its cells.",
                       moment.rules[verdict.rival.rule].id, point_text(verdict.rival.centre));
}

void draw_verdicts(const Studio& studio, Point cell) {
    const Snapshot& snapshot = studio.snapshot();
    const CellSpace cells = read_cells(snapshot, studio.player().buffer().name(), snapshot.sheet.space);
    const TrialStep moment{cells,
                           snapshot.circuit->rule_set.rules,
                           snapshot.dynamics.global_probability,
                           snapshot.trials.seed,
                           snapshot.trials.first + snapshot.shown_trial,
                           studio.draw_context().frame.step};
    paragraph(fmt::format("{} is {}. In step {} of trial {}:", point_text(cell), state_name(cells.at(cell)),
                          moment.step, moment.trial));
    if (snapshot.has_stopped) {
        paragraph("An event has ended this trial.", quiet_colour);
        return;
    }
    const std::vector<Verdict> verdicts = verdicts_at(moment, cell);
    if (verdicts.empty())
        paragraph("No rule matches here, and none that matches nearby writes this cell.", quiet_colour);
    for (const Verdict& verdict : verdicts) {
        const Rule& rule = moment.rules[verdict.match.rule];
        rule_picture(rule, std::round(em(0.7F)));
        ImGui::SameLine();
        ImGui::BeginGroup();
        paragraph(fmt::format("Rule {} at {}", rule.id, point_text(verdict.match.centre)));
        paragraph(fate_text(verdict, moment),
                  verdict.outcome == Verdict::Outcome::fires ? accent_colour : quiet_colour);
        ImGui::EndGroup();
    }
}

}  // namespace

void InspectTab::draw(Studio& studio) {
    if (section("Run until")) draw_goals(studio);
    if (section("A long run's checkpoint", false)) draw_checkpoint(studio);
    if (!section("Rules at a cell")) return;
    if (choice_button("Choose a cell", studio.drawing.tool() == Tool::inspect, -1))
        studio.drawing.select_tool(Tool::inspect);
    if (studio.drawing.chosen) draw_verdicts(studio, *studio.drawing.chosen);
}

void InspectTab::draw_goals(Studio& studio) {
    Names names(*studio.circuit());
    names.all.resize(names.events);
    const u32 shown = studio.snapshot().shown_trial;
    const float half = item_width_for(2);
    if (goal_event_ >= names.events) goal_event_ = 0;
    ImGui::BeginDisabled(names.events == 0);
    if (button("This event fires", {half, 0}))
        studio.player().play_until(Goal{Goal::Firing{names.all[goal_event_], in_any_trial_}, shown});
    ImGui::SameLine();
    ImGui::SetNextItemWidth(-1);
    goal_event_ = text_combo("##event", names.all, goal_event_).value_or(goal_event_);
    checkbox("in any trial, which is then shown", &in_any_trial_);
    ImGui::EndDisabled();

    const std::optional<Point>& cell = studio.drawing.chosen;
    ImGui::BeginDisabled(!cell);
    if (button("The cell becomes", {half, 0}))
        studio.player().play_until(Goal{Goal::CellTakesState{*cell, goal_state_}, shown});
    ImGui::EndDisabled();
    if (!cell) tooltip("Choose a cell first.");
    ImGui::SameLine();
    ImGui::SetNextItemWidth(-1);
    goal_state_ = state_combo(studio, "##state", goal_state_).value_or(goal_state_);
}

void InspectTab::draw_checkpoint(Studio& studio) {
    const yaml::SharedNode& shown = studio.player().present().find("from_checkpoint");
    begin_row("Trial", "The number of the trial to load from the run's checkpoint.");
    const auto trial = integer_field(studio, "##trial", saved_trial_, 0, INT64_MAX);
    begin_row("Point", "The point of the run's sweep to load, counted from 0.");
    const auto point = integer_field(studio, "##point", saved_point_, 0, INT32_MAX);
    saved_trial_ = trial.value_or(saved_trial_);
    saved_point_ = point.value_or(saved_point_);
    const auto load = [trial = saved_trial_, point = saved_point_](UiState& ui,
                                                                   const std::filesystem::path& folder) {
        const std::filesystem::path run = (folder / "").parent_path().filename() == "checkpoint"
                                              ? (folder / "").parent_path().parent_path()
                                              : folder;
        const SourceLocation place("the checkpoint");
        ui.workbench.edit(
            {{"from_checkpoint",
              yaml::map({{yaml::scalar("folder"), yaml::scalar(run, place)},
                         {yaml::scalar("trial"), yaml::scalar(std::to_string(trial), place)},
                         {yaml::scalar("point"), yaml::scalar(std::to_string(point), place)}})}});
    };
    if (shown && (trial || point)) load(studio.ui, shown->require("folder", "from_checkpoint").text);

    const float half = item_width_for(2);
    ImGui::BeginDisabled(!studio.document.editor().edits().empty());
    if (button("Open a run...", {half, 0}))
        choose_file(
            studio.ui,
            {FileRequest::Kind::folder, "The folder that 'triptych run' wrote for this scene", {}, load});
    ImGui::EndDisabled();
    tooltip(
        "The run must be of this scene as it was opened. After edits, save them and load the file again.");
    if (!shown) return;
    ImGui::SameLine();
    if (button("Back to all trials", {half, 0})) studio.ui.workbench.edit({{"from_checkpoint", nullptr}});
}

}  // namespace triptych::circuit
