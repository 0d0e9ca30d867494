// Random edits for the studio's tests, made as its tools make them.
#pragma once

#include <fmt/format.h>

#include "compute/circuit/io/writers.hpp"
#include "compute/circuit/sim/editing/drawing.hpp"
#include "compute/circuit/sim/editing/editor.hpp"
#include "compute/circuit/sim/editing/rule_edits.hpp"
#include "compute/worlds.hpp"
#include "tests/compute/circuit/samples.hpp"
#include "tests/support/dice.hpp"

namespace triptych::circuit {

inline Scene circuit_scene(const std::string& space) {
    return parse_scene(
        {"{format: 1, kind: circuit, play: false, space: " + space + "}", SourceLocation("input")});
}

/// All that a file says of a circuit, written without the writers that are under test.
inline std::string all_of(const Circuit& circuit) {
    const CellSpace& space = circuit.space;
    std::string text = fmt::format("{} {} {}: {}\n", space.origin.x, space.origin.y, space.width,
                                   fmt::join(space.cells, " "));
    for (const Rule& rule : circuit.rule_set.rules)
        text += fmt::format("{} {} {} {} {}\n", rule.id, rule.probability, rule.constant,
                            fmt::join(rule.prev, ","), fmt::join(rule.next, ","));
    for (const Conversion& conversion : circuit.rule_set.conversions)
        text += fmt::format("{}>{}\n", conversion.from, conversion.to);
    for (const Event& event : circuit.events) {
        text +=
            fmt::format("{} {} {} {} {} {} {} {} {} {} {} {}\n", event.name, event.watched.x, event.watched.y,
                        event.watched_state, event.written.x, event.written.y, event.written_state,
                        event.probability, event.constant, event.first_step, event.last_step, event.stops);
    }
    return text;
}

/// Takes out of a sample what no scene could give.
inline void make_savable(Circuit& circuit) {
    for (Rule& rule : circuit.rule_set.rules)
        std::tie(rule.per_trial, rule.is_recorded) = std::pair(0, false);
    for (Event& event : circuit.events) event.stops = false;
}

inline Change random_rule_change(test::Dice& dice, const Circuit& circuit) {
    const std::vector<RuleGroup> groups = groups_of(circuit.rule_set.rules);
    if (groups.empty()) return with_rules(circuit, {0, 0}, samples::base_rules().rules);
    const RuleGroup group = groups[dice.below(groups.size())];
    Rule rule = circuit.rule_set.rules[group.first];
    rule.probability = dice.one_of({0.0, 1e-7, 0.3, 1.0});
    rule.constant = dice.one_of({"", "error", "slip"});
    if (dice.chance(0.3)) rule.next[dice.below(9)] = static_cast<i8>(dice.one_of({0, 2, 3, 77, -5}));
    if (dice.chance(0.2)) return with_rules(circuit, group, {});
    return with_rules(circuit, {group.first, dice.chance(0.5) ? 1U : 0U},
                      dice.chance(0.5) ? rotations_of(rule) : std::vector{rule});
}

inline Change random_change(test::Dice& dice, const Circuit& circuit) {
    if (dice.chance(0.2)) return random_rule_change(dice, circuit);
    if (dice.chance(0.15) && !circuit.events.empty()) {
        const std::size_t index = dice.below(circuit.events.size());
        Event event = circuit.events[index];
        event.probability = dice.one_of({0.01, 0.5});
        event.constant = dice.one_of({"", "error"});
        event.stops = dice.chance(0.2);
        return with_event(circuit, index, dice.chance(0.3) ? std::nullopt : std::optional(event));
    }
    Drawing drawing;
    const auto point = [&] {
        return circuit.space.origin + Point{static_cast<i32>(dice.below(circuit.space.width + 3)) - 2,
                                            static_cast<i32>(dice.below(circuit.space.height + 3)) - 1};
    };
    drawing.select_tool(
        dice.one_of({Tool::select, Tool::pencil, Tool::line, Tool::rectangle, Tool::wiring, Tool::event}));
    drawing.brush = static_cast<i8>(dice.one_of({0, 1, 2, 2, -1, 3, 100, -128}));
    drawing.fills = dice.chance(0.5);
    drawing.pastes_vacant = dice.chance(0.5);
    drawing.new_event.name = dice.one_of({"out", "null", R"(a "b" \ #c: d)", "выход\n"});
    while (true) {
        drawing.move_to(point());
        drawing.press(circuit, circuit);
        drawing.move_to(point());
        if (std::optional<Change> change = drawing.release(circuit, circuit)) return *change;
        if (drawing.selection && dice.chance(0.3))
            return *drawing.turn(circuit, circuit, static_cast<ClipTransform>(dice.below(4)));
        if (drawing.selection && dice.chance(0.2)) return cleared(circuit, *drawing.selection);
        if (drawing.selection && dice.chance(0.3)) drawing.start_paste(Clip::of(circuit, *drawing.selection));
        if (drawing.tool() == Tool::wiring) drawing.select_tool(Tool::pencil);  // there may be no vacant cell
    }
}

}  // namespace triptych::circuit
