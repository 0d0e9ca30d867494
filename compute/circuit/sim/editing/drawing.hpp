#pragma once

#include "compute/circuit/io/clip.hpp"

namespace triptych::circuit {

enum class Tool : u8 { pan, select, inspect, pencil, line, rectangle, wiring, event };

/// What the mouse is doing to a circuit. Of the circuits given to it, `circuit` has the cells that the user
/// sees, and `initial` those of step 0.
class Drawing {
public:
    /// A clip that follows the cursor.
    struct Floating {
        Clip clip;
        Point handle;                   ///< the clip's cell under the cursor
        std::optional<Box> source;      ///< that it is being moved from
        std::optional<Clip> initial{};  ///< what the source held at step 0
        std::vector<Stroke> strokes = strokes_of(clip.cells, false);
    };

    i8 brush = wire;
    bool fills = false;          ///< rectangles
    bool pastes_vacant = false;  ///< a clip's vacant cells erase what is under them
    std::optional<Box> selection;
    std::optional<Point> chosen;                     ///< the cell that is inspected
    Event new_event{"output", {}, token, {}, wire};  ///< but for its cells

    [[nodiscard]] Tool tool() const { return tool_; }
    void take_up(Tool tool);
    [[nodiscard]] const std::optional<Floating>& floating() const { return floating_; }
    /// The first of a new event's two cells.
    [[nodiscard]] const std::optional<Point>& watched() const { return watched_; }
    [[nodiscard]] Point cursor() const { return cursor_; }
    [[nodiscard]] bool is_pressed() const { return start_.has_value(); }

    void move_to(Point cell);
    void press(const Circuit& circuit, const Circuit& initial);
    /// What the press and the drag come to, if that is an edit.
    std::optional<Change> release(const Circuit& circuit, const Circuit& initial);
    /// The cells that a release would write, but for a floating clip's.
    [[nodiscard]] std::vector<Stroke> preview(const CellSpace& space) const;

    void start_paste(Clip clip);
    /// Turns the floating clip, or else the selection where it lies.
    std::optional<Change> turn(const Circuit& circuit, const Circuit& initial, Turn turn);
    /// Gives up the most recent thing in hand. Returns whether there was one.
    bool cancel();

private:
    Change drop(const Circuit& circuit, const Circuit& initial);
    [[nodiscard]] Change laid(const Circuit& circuit, const Circuit& initial, const Floating& floating,
                              Point corner) const;

    Tool tool_ = Tool::pan;
    Point cursor_;
    std::optional<Point> start_;
    std::vector<Stroke> trail_;
    std::optional<Floating> floating_;
    std::optional<Point> watched_;
};

}  // namespace triptych::circuit
