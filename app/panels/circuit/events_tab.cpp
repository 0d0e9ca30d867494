// The studio's Events tab: adds, lists and edits events.

#include <fmt/core.h>

#include "app/panels/circuit/tabs.hpp"
#include "app/panels/circuit/widgets.hpp"
#include "compute/circuit/io/writers.hpp"

namespace triptych::circuit {
namespace {

/// Returns whether the user has changed the event, and if so whether that continues a drag.
std::optional<bool> event_form(Studio& studio, const Circuit& circuit, Event& event) {
    std::optional<bool> continues;
    const auto take = [&]<typename Field>(Field& field, const auto& entered) {
        if (!entered) return;
        field = static_cast<Field>(*entered);
        continues = false;
    };
    begin_row("Name", "Events of one name count as one.");
    const auto name = text_field(studio, "##name", event.name);
    take(event.name, name != "" ? name : std::nullopt);
    begin_row("When its cell is", "The state that the watched cell must have.");
    take(event.watched_state, state_combo(studio, "##watched", event.watched_state));
    begin_row("It writes", "The state that the written cell gets.");
    take(event.written_state, state_combo(studio, "##written", event.written_state));
    if (const std::optional<SliderEdit> slide = probability_slider(studio, event.probability)) {
        event.probability = slide->value;
        continues = slide->continues;
    }
    begin_row("Probability's name",
              "A probability with a name can be swept, and is one number wherever it is used.");
    const auto constant = text_field(studio, "##constant", event.constant, "none");
    take(event.constant, constant);
    if (const Constants constants = constant ? constants_of(circuit.rule_set, circuit.events) : Constants();
        constants.contains(event.constant))
        event.probability = constants.at(event.constant);

    begin_row("From step, to step", "The event fires only in these steps, both included.");
    ImGui::SetNextItemWidth(item_width_for(2));
    take(event.first_step, integer_field(studio, "##first", event.first_step, -1, INT64_MAX, "start"));
    ImGui::SameLine();
    ImGui::SetNextItemWidth(-1);
    take(event.last_step, integer_field(studio, "##last", event.last_step, -1, INT64_MAX, "ever"));
    if (checkbox("It ends its trial", &event.stops)) continues = false;
    return continues;
}

void draw_new_event_buttons(Studio& studio) {
    Drawing& drawing = studio.drawing;
    const float third = item_width_for(3);
    const auto add_button = [&](const char* label, const char* help, const Event& event) {
        const bool is_chosen = drawing.tool() == Tool::event &&
                               drawing.new_event.watched_state == event.watched_state &&
                               drawing.new_event.written_state == event.written_state;
        if (choice_button(label, is_chosen, third)) {
            drawing.new_event = event;
            drawing.select_tool(Tool::event);
        }
        tooltip(help);
    };
    add_button("Add output", "An output takes away each token that reaches its cell.",
               {"output", {}, token, {}, wire});
    ImGui::SameLine();
    add_button("Add input", "An input puts a token on the wire now and then.",
               {"input", {}, wire, {}, token, 0.01});
    ImGui::SameLine();
    add_button("Add watch", "A watch fires while a token is on its cell, and leaves the token there.",
               {"watch", {}, token, {}, token});
    if (drawing.tool() != Tool::event) return;
    paragraph(drawing.watched() ? "Now click the cell that it writes; most often that is the same one."
                                : "Click the cell that the event watches.",
              accent_colour);
}

}  // namespace

void EventsTab::draw(Studio& studio) {
    const std::shared_ptr<const Circuit> circuit = studio.circuit();
    const std::vector<Event>& events = circuit->events;
    if (events.size() == std::exchange(count_, events.size()) + 1) chosen_ = events.size() - 1;
    if (chosen_ >= events.size()) chosen_.reset();
    draw_new_event_buttons(studio);

    const std::vector<u64>& totals = studio.snapshot().totals.events;
    const float rows = std::clamp(static_cast<float>(events.size()), 1.0F, 10.0F);
    ImGui::BeginChild(
        "events", {0, rows * ImGui::GetTextLineHeightWithSpacing() + 2 * ImGui::GetStyle().WindowPadding.y},
        true);
    if (events.empty()) paragraph("There are no events.", quiet_colour);
    ImGuiListClipper clipper;
    clipper.Begin(static_cast<int>(events.size()));
    while (clipper.Step()) {
        for (int row = clipper.DisplayStart; row < clipper.DisplayEnd; ++row) {
            const auto index = static_cast<std::size_t>(row);
            const std::string fired = index < totals.size() ? fmt::format(", fired {}", totals[index]) : "";
            if (text_item(row, events[index].name + fired, chosen_ == index)) chosen_ = index;
        }
    }
    ImGui::EndChild();
    if (!chosen_) {
        action_button(studio.ui, "Import an event file", "Import rules or events", -1);
        return;
    }

    Event event = events[*chosen_];
    paragraph(
        fmt::format("It watches {} and writes {}.", point_text(event.watched), point_text(event.written)),
        quiet_colour);
    ImGui::PushID(static_cast<int>(*chosen_));
    if (const std::optional<bool> continues = event_form(studio, *circuit, event))
        studio.edit([&] { return with_event(*circuit, *chosen_, event); }, *continues);
    ImGui::PopID();
    const float third = item_width_for(3);
    if (button("Show", {third, 0})) studio.show(event.watched);
    ImGui::SameLine();
    if (button("Run until it", {third, 0}))
        studio.player().play_until(Goal{Goal::Firing{event.name}, studio.snapshot().shown_trial});
    ImGui::SameLine();
    if (button("Delete", {third, 0}))
        studio.edit([&] { return with_event(*circuit, *chosen_, std::nullopt); });
}

}  // namespace triptych::circuit
