#include "compute/circuit/model/change.hpp"

namespace triptych::circuit {

Box Change::grown(Box box) const {
    for (const Stroke& stroke : cells) {
        if (stroke.state != vacant) box = box.with(stroke.start).with(stroke.last());
    }
    if (!events) return box;
    for (const Event& event : *events) box = box.with(event.watched).with(event.written);
    return box;
}

void Change::apply_to(Circuit& circuit) const {
    if (const Box box = grown(circuit.space.box()); box != circuit.space.box())
        circuit.space = cropped(circuit.space, box);
    paint(cells, circuit.space);
    if (rule_set) circuit.rule_set = *rule_set;
    if (events) circuit.events = *events;
}

std::vector<Stroke> strokes_of(const CellSpace& space, bool with_vacant) {
    std::vector<Stroke> strokes;
    for (u32 row = 0; row < space.cells.size(); row += space.width) {
        for (u32 start = row, end = row; start < row + space.width; start = end) {
            const i8 state = space.cells[start];
            while (end < row + space.width && space.cells[end] == state) ++end;
            if (with_vacant || state != vacant)
                strokes.push_back({space.point_of(start), static_cast<i32>(end - start), state});
        }
    }
    return strokes;
}

void paint(std::span<const Stroke> strokes, CellSpace& space) {
    const Box box = space.box();
    for (const Stroke& stroke : strokes) {
        const Point first{std::max(stroke.start.x, box.low.x), stroke.start.y};
        const i32 last = std::min(stroke.last().x, box.high.x);
        if (first.x <= last && space.contains(first))
            std::fill_n(&space.cells[space.index_of(first)], last - first.x + 1, stroke.state);
    }
}

CellSpace cropped(const CellSpace& space, Box box) {
    CellSpace part = vacant_space(box.low, box.width(), box.height());
    const Box bounds = space.box();
    const i32 left = std::max(box.low.x, bounds.low.x);
    const i32 right = std::min(box.high.x, bounds.high.x);
    for (i32 y = std::max(box.low.y, bounds.low.y); left <= right && y <= std::min(box.high.y, bounds.high.y);
         ++y)
        std::copy_n(&space.cells[space.index_of({left, y})], right - left + 1,
                    &part.cells[part.index_of({left, y})]);
    return part;
}

}  // namespace triptych::circuit
