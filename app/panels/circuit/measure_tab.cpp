#include "app/panels/circuit/measure_tab.hpp"

#include <fmt/core.h>

#include "app/panels/circuit/chart.hpp"
#include "app/panels/circuit/widgets.hpp"
#include "app/window/actions.hpp"
#include "compute/circuit/io/writers.hpp"
#include "compute/circuit/sim/settings.hpp"
#include "compute/common/user_folders.hpp"

namespace triptych::circuit {

MeasureTab::MeasureTab(const Scene& scene)
    : trials_(scene.integer("trials") >= 1000 ? static_cast<i64>(scene.integer("trials")) : 10'000),
      steps_(scene.is_given("steps") ? std::max<i64>(1, static_cast<i64>(scene.integer("steps"))) : 1000),
      sweeps_as_scene_(scene.is_given("sweep")) {}

void MeasureTab::draw(Studio& studio) {
    paragraph("Runs many trials of the circuit from its start, and counts when each event first fires.",
              quiet_colour);
    begin_row("Trials to run", "For each point of a sweep.");
    trials_ = whole_field(studio, "##trials", trials_, 1, 1'000'000'000).value_or(trials_);
    begin_row("Steps", "Of each trial.");
    steps_ = whole_field(studio, "##steps", steps_, 1, static_cast<i64>(max_integer)).value_or(steps_);
    draw_sweep(studio);

    const float half = share_of_row(2);
    if (!is_running()) {
        if (ImGui::Button("Start", {half, 0})) studio.attempt([&] { start(studio); });
    } else if (ImGui::Button("Cancel", {half, 0})) {
        measurement_->cancel();
    }
    if (!measurement_) return;
    ImGui::SameLine();
    ImGui::PushStyleColor(ImGuiCol_PlotHistogram, ImGui::GetStyleColorVec4(ImGuiCol_SliderGrab));
    ImGui::ProgressBar(static_cast<float>(measurement_->share_done()), {-1, 0});
    ImGui::PopStyleColor();
    if (const std::string failure = measurement_->failure(); !failure.empty())
        paragraph(failure, error_colour);
    const Scene present = studio.player().present().unmoved();
    if (measured_version_ != studio.document.editor().version() ||
        dynamics_of(present) != dynamics_of(measurement_->scene()) ||
        present.keyframes().course_text() != measurement_->scene().keyframes().course_text() ||
        present.integer("seed") != measurement_->scene().integer("seed"))
        paragraph("The circuit or its parameters have changed since.", accent_colour);
    draw_results(studio);
}

void MeasureTab::draw_sweep(Studio& studio) {
    const std::shared_ptr<const Circuit> circuit = studio.document.editor().circuit();
    std::vector<std::string> choices{"nothing", "global_probability"};
    for (const auto& [name, value] : constants_of(circuit->rule_set, circuit->events))
        choices.push_back(name);
    const std::size_t names_end = choices.size();
    auto chosen =
        static_cast<std::size_t>(std::find(choices.begin() + 1, choices.end(), swept_) - choices.begin()) %
        names_end;
    if (studio.player().present().is_given("sweep")) choices.emplace_back("as the scene says");
    if (sweeps_as_scene_) chosen = names_end;

    begin_row("Sweep",
              "The probabilities that have a name can be swept. The rules and events tabs name them.");
    chosen = text_combo("##sweep", choices, chosen).value_or(chosen);
    sweeps_as_scene_ = chosen == names_end;
    swept_ = chosen == 0 || sweeps_as_scene_ ? "" : choices[chosen];
    if (swept_.empty()) return;
    begin_row("From, to", "Both are included.");
    ImGui::SetNextItemWidth(share_of_row(2));
    from_ = share_field(studio, "##from", from_).value_or(from_);
    ImGui::SameLine();
    ImGui::SetNextItemWidth(-1);
    to_ = share_field(studio, "##to", to_).value_or(to_);
    begin_row("Points", "How many values are tried.");
    count_ = whole_field(studio, "##count", count_, 2, 10'000).value_or(count_);
    ImGui::Checkbox("Evenly spaced logarithms", &is_logarithmic_);
}

void MeasureTab::start(const Studio& studio) {
    Scene scene = scene_with(studio.player().present(), *studio.document.editor().circuit());
    scene.set("trials", yaml::scalar(std::to_string(trials_)));
    scene.set("steps", yaml::scalar(std::to_string(steps_)));
    if (!sweeps_as_scene_) scene.set("sweep", nullptr);
    if (!swept_.empty()) {
        const SourceLocation place("the sweep");
        scene.set("sweep." + swept_,
                  yaml::parse({fmt::format("{{from: {}, to: {}, count: {}, scale: {}}}", from_, to_, count_,
                                           is_logarithmic_ ? "log" : "linear"),
                               place}),
                  place);
    }
    measurement_ =
        std::make_unique<Measurement>(scene, studio.ui.workbench.device_request(), studio.ui.threads);
    measured_version_ = studio.document.editor().version();
    event_ = 0;
    plotted_.reset();
    plot_ = {};
}

void MeasureTab::draw_results(Studio& studio) {
    const std::shared_ptr<const Measurement::Result> result = measurement_->result();
    const float half = share_of_row(2);
    ImGui::BeginDisabled(!result);
    if (ImGui::Button("Export the data...", {half, 0})) {
        const auto write = [this, &studio](UiState& /*desk*/, const std::filesystem::path& folder) {
            measurement_->export_to(folder);
            studio.say("Wrote the tables, the plots and the scene into " + folder.string());
        };
        choose_file(studio.ui,
                    {FileRequest::Kind::save, "A new folder for the results",
                     studio.document.suggested_path(studio.player()).replace_filename("results"), write});
    }
    ImGui::EndDisabled();
    ImGui::SameLine();
    if (ImGui::Button("Copy the command", {half, 0})) {
        studio.attempt([&] {
            const std::string command = measurement_->command_line(data_folder() / "studies");
            ImGui::SetClipboardText(command.c_str());
            studio.say("Copied: " + command);
        });
    }
    tooltip("The command line that repeats this study, with the same numbers.");
    if (!result) return;

    const Study& study = measurement_->study();
    Names names(study.circuit());
    names.all.resize(names.events);
    const bool is_sweep = !study.axes().empty();
    if (is_sweep) {
        begin_row("Event", "Whose numbers and curves are shown.");
        if (const auto event = text_combo("##event", names.all, event_)) {
            event_ = *event;
            plotted_.reset();
        }
    }
    if (std::exchange(plotted_, result) != result)
        plot_ =
            passage_curves(measurement_->findings(*result), is_sweep ? std::optional(event_) : std::nullopt);
    paragraph(fmt::format("Of {} trials, the share that fired within {} steps, and its 95 % interval:",
                          result->trials, measurement_->scene().integer("steps")),
              quiet_colour);
    ImGui::BeginChild("shares");
    for (std::size_t index = 0; index < plot_.series.size(); ++index) {
        if (!ImGui::IsRectVisible({1, em(2)})) {
            ImGui::Dummy({1, 2 * ImGui::GetTextLineHeightWithSpacing() - ImGui::GetStyle().ItemSpacing.y});
            continue;
        }
        const FirstPassageTimes& passages =
            is_sweep ? result->passages[index][event_] : result->passages[0][index];
        const Proportion share(passages.fired, result->trials);
        paragraph(plot_.series[index].name, series_colour(index));
        // Enough to tell the interval's ends apart, also next to 1.
        const int digits =
            std::max(3, 2 + static_cast<int>(std::log10(share.high / (share.high - share.low))));
        paragraph(fmt::format("   {:.{}g}   ({:.{}g} to {:.{}g})", share.value, digits + 1, share.low, digits,
                              share.high, digits));
        if (passages.fired != 0)
            tooltip(fmt::format(
                "{} trials fired. Their first firing is at step {:.1f} on average, and {:.1f} in the median.",
                passages.fired, passages.mean(), passages.quantile(0.5)));
    }
    ImGui::EndChild();
}

void MeasureTab::draw_curves(Area& area) {
    if (!measurement_) return;
    const float height = std::round(0.48F * area.size.y);
    area.size.y -= height;
    begin_fixed("curves", {area.position.x, area.position.y + area.size.y}, {area.size.x, height},
                ImGuiWindowFlags_NoScrollbar);
    draw_chart(plot_, is_log_y_);
    ImGui::End();
}

}  // namespace triptych::circuit
