// Reads events, from YAML or from PyBCA's Python lists.
#include <fmt/core.h>

#include "compute/circuit/io/python_literal.hpp"
#include "compute/circuit/io/readers.hpp"
#include "compute/common/text.hpp"

namespace triptych::circuit {
namespace {

Point read_cell(const yaml::Node& node, const std::string& event, const CellSpace& space) {
    if (node.items.size() != 2) node.refuse("an event's cell", "(x, y)");
    const Point point{static_cast<i32>(node.items[0]->as_integer("x", INT32_MIN, INT32_MAX)),
                      static_cast<i32>(node.items[1]->as_integer("y", INT32_MIN, INT32_MAX))};
    if (space.contains(point)) return point;
    throw InputError(
        node.place,
        fmt::format(
            "the cell ({}, {}) of event {} is outside the space, which covers x {} to {} and y {} to {}",
            point.x, point.y, quote(event), space.origin.x, i64{space.origin.x} + space.width - 1,
            space.origin.y, i64{space.origin.y} + space.height - 1));
}

Event read_event(const yaml::Node& node, const CellSpace& space, Strictness strictness) {
    constexpr std::array keys{"name",        "cell",        "state",      "write_cell",
                              "write_state", "probability", "first_step", "last_step"};
    std::array<const yaml::Node*, keys.size()> fields{};
    if (node.is_map()) {
        expect_keys_or_remarks(node, {keys[0], keys[1], keys[2], keys[3], keys[4], keys[5], keys[6], keys[7]},
                               "an event", strictness);
        for (std::size_t i = 0; i < keys.size(); ++i)
            fields[i] = i < 3 ? &node.require(keys[i], "an event") : node.find(keys[i]);
    } else if (node.items.size() == 5 || node.items.size() == 8) {
        std::ranges::transform(node.items, fields.begin(), &yaml::SharedNode::get);
    } else {
        node.refuse("an event",
                    "(name, (x, y), state, (x, y), state), optionally with probability, first step and last "
                    "step; or in YAML "
                    "{name, cell, state, write_cell, write_state}");
    }
    const auto state = [](const yaml::Node& field) {
        return static_cast<i8>(field.as_integer("an event's state", -128, 127));
    };
    const std::string& name = fields[0]->as_text("an event's name");
    if (fields[3] != nullptr && fields[4] == nullptr)
        throw InputError(fields[3]->place, "an event with a write_cell needs a write_state");
    Event event{name, read_cell(*fields[1], name, space), state(*fields[2]),
                read_cell(*fields[fields[3] != nullptr ? 3 : 1], name, space),
                state(*fields[fields[4] != nullptr ? 4 : 2])};
    event.place = node.place;
    if (fields[5] != nullptr) {
        const Probability probability = read_probability(*fields[5], "an event's probability");
        event.probability = probability.value;
        event.constant = probability.constant;
    }
    if (fields[6] != nullptr)
        event.first_step = fields[6]->as_integer("an event's first step", INT64_MIN, INT64_MAX);
    if (fields[7] != nullptr)
        event.last_step = fields[7]->as_integer("an event's last step", INT64_MIN, INT64_MAX);
    if (event.last_step >= 0 && event.first_step > event.last_step) {
        throw InputError(fields[6]->place, fmt::format("event {} starts at step {}, after its last step, {}",
                                                       quote(name), event.first_step, event.last_step));
    }
    return event;
}

}  // namespace

std::vector<Event> read_events(const yaml::Node& list, const CellSpace& space, Strictness strictness) {
    if (list.as_list("events").size() > max_events)
        throw InputError(list.place, fmt::format("more events than the limit of {}", max_events));
    std::vector<Event> events;
    events.reserve(list.items.size());
    for (const yaml::SharedNode& item : list.items) events.push_back(read_event(*item, space, strictness));
    return events;
}

std::vector<Event> read_events(const SourceText& source, const CellSpace& space, Strictness strictness) {
    return read_events(*read_python_assignment(source, "events", strictness), space, strictness);
}

std::vector<Event> read_event_file(const yaml::Node& root, const CellSpace& space, Strictness strictness) {
    if (root.is_null())
        throw InputError(root.place, "the event file is empty; write [] if there are no events");
    if (!root.is_map()) return read_events(root, space, strictness);
    expect_keys_or_remarks(root, {"format", "events"}, "an event file", strictness);
    check_format(root);
    return read_events(root.require("events", "an event file"), space, strictness);
}

}  // namespace triptych::circuit
