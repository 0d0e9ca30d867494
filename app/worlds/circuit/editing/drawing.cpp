#include "app/worlds/circuit/editing/drawing.hpp"

#include <utility>

#include "app/worlds/circuit/editing/shapes.hpp"

namespace triptych::circuit {

void Drawing::take_up(Tool tool) {
    tool_ = tool;
    start_.reset();
    floating_.reset();
    watched_.reset();
}

void Drawing::move_to(Point cell) {
    if (start_) {  // no shape outgrows a space, however far the view is zoomed out
        const auto near = [](i32 value, i64 start) {
            return static_cast<i32>(std::clamp<i64>(value, start - max_side + 1, start + max_side - 1));
        };
        cell = {near(cell.x, start_->x), near(cell.y, start_->y)};
    }
    if (start_ && tool_ == Tool::pencil && cell != cursor_) {
        const std::vector<Stroke> line = line_between(cursor_, cell, brush);
        trail_.insert(trail_.end(), line.begin() + 1, line.end());
    }
    if (start_ && tool_ == Tool::select && !floating_ && (selection || cell != *start_))
        selection = Box::between(*start_, cell);
    cursor_ = cell;
}

void Drawing::press(const Circuit& circuit) {
    if (!floating_ && tool_ == Tool::select) {
        if (selection && selection->contains(cursor_))
            floating_ = {Clip::of(circuit, *selection), cursor_ - selection->low, selection};
        else
            selection.reset();
    }
    start_ = cursor_;
    trail_ = {{cursor_, 1, brush}};
}

std::optional<Change> Drawing::release(const Circuit& circuit) {
    if (!start_) return std::nullopt;
    const std::vector<Stroke> strokes = preview(circuit.space);
    const Point start = *std::exchange(start_, std::nullopt);
    if (floating_ && floating_->source && start == cursor_) {
        floating_.reset();
        return std::nullopt;
    }
    if (floating_) return drop(circuit);
    if (tool_ == Tool::inspect) chosen = cursor_;
    if (tool_ != Tool::event) return strokes.empty() ? std::nullopt : std::optional(Change{.cells = strokes});
    if (!watched_) {
        watched_ = cursor_;
        return std::nullopt;
    }
    Change change{.events = circuit.events};
    Event& event = change.events->emplace_back(new_event);
    event.name = unused_name(new_event.name, circuit.events);
    event.watched = *std::exchange(watched_, std::nullopt);
    event.written = cursor_;
    return change;
}

std::vector<Stroke> Drawing::preview(const CellSpace& space) const {
    if (!start_ || floating_) return {};
    switch (tool_) {
        case Tool::pencil: return trail_;
        case Tool::line: return line_between(*start_, cursor_, brush);
        case Tool::rectangle: return rectangle_of(Box::between(*start_, cursor_), brush, fills);
        case Tool::wiring: return wire_between(space, *start_, cursor_);
        default: return {};
    }
}

void Drawing::start_paste(Clip clip) {
    take_up(tool_);
    const Point handle = clip.middle();
    floating_ = {std::move(clip), handle, std::nullopt};
}

Change Drawing::drop(const Circuit& circuit) {
    const Floating floating = *std::exchange(floating_, std::nullopt);
    const Point corner = cursor_ - floating.handle;
    selection.reset();
    if (tool_ == Tool::select) selection = {corner, corner + floating.clip.cells.box().high};
    return pasted(circuit, floating.clip, corner, pastes_vacant, floating.source);
}

std::optional<Change> Drawing::turn(const Circuit& circuit, Turn turn) {
    if (floating_) {
        Clip turned = floating_->clip.turned(turn);
        const Point handle = turned.middle();
        floating_ = {std::move(turned), handle, floating_->source};
        return std::nullopt;
    }
    if (!selection) return std::nullopt;
    const Box source = *selection;
    const Clip clip = Clip::of(circuit, source);
    const Clip turned = clip.turned(turn);
    const Point corner = source.low + clip.middle() - turned.middle();
    selection = {corner, corner + turned.cells.box().high};
    return pasted(circuit, turned, corner, pastes_vacant, source);
}

bool Drawing::cancel() {
    if (start_ || floating_ || watched_) {
        take_up(tool_);
        return true;
    }
    return std::exchange(selection, std::nullopt) || std::exchange(chosen, std::nullopt);
}

}  // namespace triptych::circuit
