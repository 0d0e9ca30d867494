#include <fmt/core.h>

#include "compute/circuit/python_literal.hpp"
#include "compute/circuit/readers.hpp"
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

Event read_event(const yaml::Node& node, const CellSpace& space) {
    const auto& fields = node.items;
    if (fields.size() != 5 && fields.size() != 8) {
        node.refuse(
            "an event",
            "(name, (x, y), state, (x, y), state), optionally with probability, first step and last step");
    }
    const auto state = [](const yaml::Node& field) {
        return static_cast<i8>(field.as_integer("an event's state", -128, 127));
    };
    const std::string& name = fields[0]->as_text("an event's name");
    Event event{name, read_cell(*fields[1], name, space), state(*fields[2]),
                read_cell(*fields[3], name, space), state(*fields[4])};
    if (fields.size() == 5) return event;

    event.probability = fields[5]->as_real("an event's probability", 0, 1);
    event.first_step = fields[6]->as_integer("an event's first step", INT64_MIN, INT64_MAX);
    event.last_step = fields[7]->as_integer("an event's last step", INT64_MIN, INT64_MAX);
    if (event.last_step >= 0 && event.first_step > event.last_step) {
        throw InputError(fields[6]->place, fmt::format("event {} starts at step {}, after its last step, {}",
                                                       quote(name), event.first_step, event.last_step));
    }
    return event;
}

}  // namespace

std::vector<Event> read_events(const SourceText& source, const CellSpace& space) {
    const yaml::SharedNode root = read_python_assignment(source, "events");
    if (root->as_list("events").size() > max_events) {
        throw InputError(root->place, fmt::format("more events than the limit of {}", max_events));
    }
    std::vector<Event> events;
    events.reserve(root->items.size());
    for (const yaml::SharedNode& item : root->items) events.push_back(read_event(*item, space));
    return events;
}

}  // namespace triptych::circuit
