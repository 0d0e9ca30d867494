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
      sweep_{scene.is_given("sweep") ? Sweep::Kind::as_scene : Sweep::Kind::none} {}

std::string MeasureTab::Sweep::label() const {
    if (kind == Kind::probability) return name;
    return kind == Kind::none ? "nothing" : "as the scene says";
}

void MeasureTab::draw(Studio& studio) {
    paragraph("Runs many trials of the circuit from its start, and counts when each event first fires.",
              quiet_colour);
    begin_row("Trials to run", "The number of trials, which in a sweep is that of each point.");
    trials_ = integer_field(studio, "##trials", trials_, 1, 1'000'000'000).value_or(trials_);
    begin_row("Steps", "The number of steps in each trial.");
    steps_ = integer_field(studio, "##steps", steps_, 1, static_cast<i64>(max_integer)).value_or(steps_);
    draw_sweep(studio);

    const float half = item_width_for(2);
    if (!is_running()) {
        if (button("Start", {half, 0})) studio.attempt([&] { start(studio); });
    } else if (button("Cancel", {half, 0})) {
        measurement_->cancel();
    }
    if (!measurement_) return;
    ImGui::SameLine();
    ImGui::PushStyleColor(ImGuiCol_PlotHistogram, ImGui::GetStyleColorVec4(ImGuiCol_SliderGrab));
    ImGui::ProgressBar(static_cast<float>(measurement_->progress()), {-1, 0});
    ImGui::PopStyleColor();
    if (const std::string failure = measurement_->failure(); !failure.empty())
        paragraph(failure, error_colour);
    const Scene present = studio.player().present().unmoved();
    if (measured_version_ != studio.document.editor().version() ||
        dynamics_of(present) != dynamics_of(measurement_->scene()) ||
        present.keyframes().identity_text() != measurement_->scene().keyframes().identity_text() ||
        present.integer("seed") != measurement_->scene().integer("seed"))
        paragraph("The circuit or its parameters have changed since.", accent_colour);
    draw_results(studio);
}

void MeasureTab::draw_sweep(Studio& studio) {
    const std::shared_ptr<const Circuit> circuit = studio.document.editor().circuit();
    std::vector<Sweep> sweeps{{}, {Sweep::Kind::probability, "global_probability"}};
    for (const auto& [name, value] : constants_of(circuit->rule_set, circuit->events))
        sweeps.push_back({Sweep::Kind::probability, name});
    if (studio.player().present().is_given("sweep")) sweeps.push_back({Sweep::Kind::as_scene});
    if (std::ranges::find(sweeps, sweep_) == sweeps.end()) sweep_ = {};
    std::vector<std::string> labels(sweeps.size());
    std::ranges::transform(sweeps, labels.begin(), &Sweep::label);

    begin_row("Sweep",
              "The probabilities that have a name can be swept. The rules and events tabs name them.");
    const auto shown = static_cast<std::size_t>(std::ranges::find(sweeps, sweep_) - sweeps.begin());
    sweep_ = sweeps[text_combo("##sweep", labels, shown).value_or(shown)];
    if (sweep_.kind != Sweep::Kind::probability) return;
    begin_row("From, to", "The first and the last value of the sweep.");
    ImGui::SetNextItemWidth(item_width_for(2));
    from_ = fraction_field(studio, "##from", from_).value_or(from_);
    ImGui::SameLine();
    ImGui::SetNextItemWidth(-1);
    to_ = fraction_field(studio, "##to", to_).value_or(to_);
    begin_row("Points", "How many values are tried.");
    count_ = integer_field(studio, "##count", count_, 2, 10'000).value_or(count_);
    checkbox("Evenly spaced logarithms", &is_logarithmic_);
}

void MeasureTab::start(const Studio& studio) {
    Scene scene = scene_with(studio.player().present(), *studio.document.editor().circuit());
    scene.set("trials", yaml::scalar(std::to_string(trials_)));
    scene.set("steps", yaml::scalar(std::to_string(steps_)));
    if (sweep_.kind != Sweep::Kind::as_scene) scene.set("sweep", nullptr);
    if (sweep_.kind == Sweep::Kind::probability) {
        const SourceLocation place("the sweep");
        scene.set("sweep." + sweep_.name,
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
    const float half = item_width_for(2);
    ImGui::BeginDisabled(!result);
    if (button("Export the data...", {half, 0})) {
        const auto write = [this, &studio](UiState& /*ui*/, const std::filesystem::path& folder) {
            measurement_->export_to(folder);
            studio.say("Wrote the tables, the plots and the scene into " + folder.string());
        };
        choose_file(studio.ui,
                    {FileRequest::Kind::save, "A new folder for the results",
                     studio.document.suggested_path(studio.player()).replace_filename("results"), write});
    }
    ImGui::EndDisabled();
    ImGui::SameLine();
    if (button("Copy the command", {half, 0})) {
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
        begin_row("Event", "The event whose numbers and curves are shown.");
        if (const auto event = text_combo("##event", names.all, event_)) {
            event_ = *event;
            plotted_.reset();
        }
    }
    if (std::exchange(plotted_, result) != result)
        plot_ =
            passage_curves(measurement_->findings(*result), is_sweep ? std::optional(event_) : std::nullopt);
    paragraph(fmt::format("Of {} trials, the fraction that fired within {} steps, and its 95 % interval:",
                          result->trials, measurement_->scene().integer("steps")),
              quiet_colour);
    ImGui::BeginChild("fractions");
    for (std::size_t index = 0; index < plot_.series.size(); ++index) {
        if (!ImGui::IsRectVisible({1, em(2)})) {
            ImGui::Dummy({1, 2 * ImGui::GetTextLineHeightWithSpacing() - ImGui::GetStyle().ItemSpacing.y});
            continue;
        }
        const FirstPassageTimes& passages =
            is_sweep ? result->passages[index][event_] : result->passages[0][index];
        const Proportion fired(passages.fired, result->trials);
        paragraph(plot_.series[index].name, series_colour(index));
        // There are enough digits to tell the interval's ends apart, also next to 1.
        const int digits =
            std::max(3, 2 + static_cast<int>(std::log10(fired.high / (fired.high - fired.low))));
        paragraph(fmt::format("   {:.{}g}   ({:.{}g} to {:.{}g})", fired.value, digits + 1, fired.low, digits,
                              fired.high, digits));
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
