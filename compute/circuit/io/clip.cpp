#include "compute/circuit/io/clip.hpp"

#include <set>

#include "compute/circuit/io/readers.hpp"
#include "compute/circuit/io/rle.hpp"
#include "compute/circuit/io/writers.hpp"
#include "compute/common/lines.hpp"

namespace triptych::circuit {
namespace {

constexpr std::string_view event_mark = "#C triptych-event 1 ";
constexpr std::string_view stopping_event_mark = "#C triptych-stopping-event 1 ";

bool lies_in(const Event& event, Box box) {
    return box.contains(event.watched) && box.contains(event.written);
}

Event shifted(Event event, Point shift) {
    event.watched = event.watched + shift;
    event.written = event.written + shift;
    return event;
}

/// Reads the event in `text`, which is the rest of line `number` of the file.
Event event_on_line(std::string_view text, std::size_t number, const SourceLocation& file,
                    const CellSpace& space) {
    const auto read_below = [&](std::size_t blank_lines) {
        const yaml::SharedNode node = yaml::parse({std::string(blank_lines, '\n').append(text), file});
        return read_events(*yaml::list({node}), space).front();
    };
    try {
        Event event = read_below(0);
        event.place = file.at(number, event.place.column);
        return event;
    } catch (const InputError&) {
        return read_below(number - 1);  // fails again, and names the right line
    }
}

using NameSet = std::set<std::string>;

NameSet names_of(const std::vector<Event>& events) {
    NameSet names;
    for (const Event& event : events) names.insert(event.name);
    return names;
}

/// As `unused_name`, and adds the result to `taken`.
std::string take_name(const std::string& name, NameSet& taken) {
    std::string unused = name;
    for (int number = 2; !taken.insert(unused).second; ++number) unused = name + " " + std::to_string(number);
    return unused;
}

}  // namespace

Clip Clip::of(const Circuit& circuit, Box box) {
    Clip clip{cropped(circuit.space, box)};
    clip.cells.origin = {};
    for (const Event& event : circuit.events) {
        if (lies_in(event, box)) clip.events.push_back(shifted(event, Point() - box.low));
    }
    return clip;
}

Clip Clip::read(const SourceText& source) {
    Clip clip{read_rle(source)};
    std::string_view rest = source.text;
    for (std::size_t number = 1; !rest.empty(); ++number) {
        const std::string_view line = take_line(rest);
        const bool stops = line.starts_with(stopping_event_mark);
        if (!stops && !line.starts_with(event_mark)) continue;
        if (clip.events.size() == max_events)
            throw InputError(source.place.at(number),
                             "more events than the limit of " + std::to_string(max_events));
        const std::string_view text = line.substr((stops ? stopping_event_mark : event_mark).size());
        Event& event = clip.events.emplace_back(event_on_line(text, number, source.place, clip.cells));
        if (event.probability == unknown_probability)
            throw InputError(event.place, "an event's probability must be a number here");
        event.stops = stops;
    }
    return clip;
}

std::string Clip::text() const {
    std::string text;
    for (const Event& event : events)
        text.append(event.stops ? stopping_event_mark : event_mark)
            .append(yaml::to_flow_text(*event_node(event))) += '\n';
    return text + rle_text(cells);
}

Clip Clip::turned(ClipTransform turn) const {
    const Point far = cells.box().high;
    const auto moved = [&](Point point) -> Point {
        switch (turn) {
            case ClipTransform::clockwise: return {far.y - point.y, point.x};
            case ClipTransform::anticlockwise: return {point.y, far.x - point.x};
            case ClipTransform::left_to_right: return {far.x - point.x, point.y};
            case ClipTransform::top_to_bottom: break;
        }
        return {point.x, far.y - point.y};
    };
    Clip clip = *this;
    if (turn == ClipTransform::clockwise || turn == ClipTransform::anticlockwise)
        std::swap(clip.cells.width, clip.cells.height);
    for (u32 cell = 0; cell < cells.cells.size(); ++cell)
        clip.cells.cells[clip.cells.index_of(moved(cells.point_of(cell)))] = cells.cells[cell];
    for (Event& event : clip.events) {
        event.watched = moved(event.watched);
        event.written = moved(event.written);
    }
    return clip;
}

Change cleared(const Circuit& circuit, Box box) {
    Change change;
    const Box space = circuit.space.box();
    const i32 left = std::max(box.low.x, space.low.x);
    const i32 length = std::min(box.high.x, space.high.x) - left + 1;
    for (i32 y = std::max(box.low.y, space.low.y); length > 0 && y <= std::min(box.high.y, space.high.y); ++y)
        change.cells.push_back({{left, y}, length, vacant});
    std::vector<Event> others = circuit.events;
    if (std::erase_if(others, [&](const Event& event) { return lies_in(event, box); }) != 0)
        change.events = std::move(others);
    return change;
}

Change pasted(const Circuit& circuit, const Clip& clip, Point corner, bool is_opaque,
              std::optional<Box> source) {
    Change change = source ? cleared(circuit, *source) : Change();
    for (const Stroke& stroke : strokes_of(clip.cells, is_opaque))
        change.cells.push_back({stroke.start + corner, stroke.length, stroke.state});
    if (clip.events.empty()) return change;

    if (!change.events) change.events = circuit.events;
    const Constants constants = constants_of(circuit.rule_set, *change.events);
    NameSet taken = names_of(*change.events);
    std::map<std::string, std::string> new_names;
    for (const Event& event : clip.events) {
        const auto [entry, is_first] = new_names.emplace(event.name, event.name);
        if (is_first && !source) entry->second = take_name(event.name, taken);
        Event& added = change.events->emplace_back(shifted(event, corner));
        added.name = entry->second;
        if (constants.contains(added.constant)) added.probability = constants.at(added.constant);
    }
    return change;
}

std::string unused_name(const std::string& name, const std::vector<Event>& events) {
    NameSet taken = names_of(events);
    return take_name(name, taken);
}

}  // namespace triptych::circuit
