// The data of a Brownian circuit, an asynchronous cellular automaton: its cell space, its 3 x 3 transition
// rules and its events.
#pragma once

#include <algorithm>
#include <array>
#include <map>
#include <string>
#include <vector>

#include "compute/common/error.hpp"
#include "compute/device/dialect.h"

namespace triptych::circuit {

/// States with a conventional meaning. Any other int8 is legal too.
constexpr i8 recycle_bin = -1;
constexpr i8 vacant = 0;
constexpr i8 wire = 1;
constexpr i8 token = 2;

/// Leaves room to add a side of a space to any coordinate.
constexpr i64 max_coordinate = 2'100'000'000;
constexpr i64 max_side = 65'536;
constexpr i64 max_cells = i64{1} << 26;
constexpr std::size_t max_rules = 4096;
constexpr std::size_t max_events = 65'536;

struct Point {
    i32 x = 0;
    i32 y = 0;

    bool operator==(const Point&) const = default;
    Point operator+(Point other) const { return {x + other.x, y + other.y}; }
    Point operator-(Point other) const { return {x - other.x, y - other.y}; }
};

/// The cells from `low` to `high`, both included.
struct Box {
    Point low;
    Point high;

    bool operator==(const Box&) const = default;
    [[nodiscard]] i64 width() const { return i64{high.x} - low.x + 1; }
    [[nodiscard]] i64 height() const { return i64{high.y} - low.y + 1; }
    [[nodiscard]] bool contains(Point point) const { return with(point) == *this; }
    /// The smallest box that holds this one and `point`.
    [[nodiscard]] Box with(Point point) const {
        return {{std::min(low.x, point.x), std::min(low.y, point.y)},
                {std::max(high.x, point.x), std::max(high.y, point.y)}};
    }
    static Box between(Point a, Point b) { return Box{a, a}.with(b); }
};

/// A rectangle of cells, in the coordinates of its file; y grows with the row.
struct CellSpace {
    Point origin;
    u32 width = 0;
    u32 height = 0;
    std::vector<i8> cells;

    [[nodiscard]] bool contains(Point point) const {
        const i64 x = i64{point.x} - origin.x;
        const i64 y = i64{point.y} - origin.y;
        return x >= 0 && y >= 0 && x < width && y < height;
    }
    [[nodiscard]] u32 index_of(Point point) const {
        return static_cast<u32>(point.y - origin.y) * width + static_cast<u32>(point.x - origin.x);
    }
    [[nodiscard]] Point point_of(u32 index) const {
        return origin + Point{static_cast<i32>(index % width), static_cast<i32>(index / width)};
    }
    /// The state of the cell at `point`, which is vacant outside the space.
    [[nodiscard]] i8 at(Point point) const { return contains(point) ? cells[index_of(point)] : vacant; }
    [[nodiscard]] Box box() const { return {origin, point_of(width * height - 1)}; }
    bool operator==(const CellSpace&) const = default;
};

/// Throws InputError at `place` if a space cannot be that large.
void check_size(i64 width, i64 height, const SourceLocation& place);
/// Throws InputError at `place` if a space cannot be that large, or lie that far from 0.
void check_size(Box box, const SourceLocation& place);
CellSpace vacant_space(Point origin, i64 width, i64 height);

/// The states of a 3 x 3 neighbourhood, row by row.
using Pattern = std::array<i8, 9>;

inline Pattern turned_clockwise(const Pattern& pattern) {
    Pattern turned{};
    for (std::size_t at = 0; at < 9; ++at) turned[at] = pattern[(2 - at % 3) * 3 + at / 3];
    return turned;
}

/// A transition rule: where a neighbourhood matches `prev`, it may become `next`.
struct Rule {
    i64 id = 0;
    double probability = 1;
    Pattern prev{};
    Pattern next{};
    std::string constant{};    ///< the name of its probability, if that has one
    double per_trial = 0;      ///< trial t has probability + t * per_trial, within 0 to 1
    bool is_recorded = false;  ///< its firings are logged as events are
    SourceLocation place{};

    [[nodiscard]] double probability_in(u64 trial) const {
        return std::clamp(probability + static_cast<double>(trial) * per_trial, 0.0, 1.0);
    }
    /// Whether that cell of the pattern has to match. The five of the cross always do, and a corner only
    /// where `prev` is not vacant.
    [[nodiscard]] bool tests(std::size_t at) const { return at % 2 == 1 || at == 4 || prev[at] != vacant; }
    [[nodiscard]] bool writes(std::size_t at) const {
        return next[at] != prev[at] && next[at] != recycle_bin;
    }
};

/// The rule and those of its rotations that differ, with the ids that follow its own.
inline std::vector<Rule> rotations_of(const Rule& rule) {
    std::vector<Rule> rules{rule};
    for (Rule turned = rule;; rules.push_back(turned)) {
        ++turned.id;
        turned.prev = turned_clockwise(turned.prev);
        turned.next = turned_clockwise(turned.next);
        if (turned.prev == rule.prev && turned.next == rule.next) return rules;
    }
}

/// Changes every cell of one state to another, once in each conversion interval.
struct Conversion {
    i8 from = 0;
    i8 to = 0;
    SourceLocation place{};
};

struct RuleSet {
    std::vector<Rule> rules;
    std::vector<Conversion> conversions;        ///< if two convert the same state, the later one counts
    std::map<std::string, double> constants{};  ///< the named probabilities that the rule files define
};

/// An input or output of the circuit: when the watched cell has its state, the event may write another cell.
struct Event {
    std::string name;
    Point watched;
    i8 watched_state = 0;
    Point written;
    i8 written_state = 0;
    double probability = 1;
    i64 first_step = -1;  ///< inclusive; a negative bound is open
    i64 last_step = -1;
    bool stops = false;      ///< firing stops the trial at the end of the step
    std::string constant{};  ///< the name of its probability, if that has one
    SourceLocation place{};
};

struct Circuit {
    CellSpace space;
    RuleSet rule_set;
    std::vector<Event> events;  ///< their cells lie inside the space
    SourceLocation place;       ///< where the space was read, for messages
};

/// A cell, by its index in the space, and a state.
struct CellState {
    u32 cell = 0;
    i8 state = 0;
};

/// The trials to run: `first` .. `first + count - 1`.
struct Trials {
    u64 seed = 1;
    u64 first = 0;
    u32 count = 1;
};

/// The settings of a run that may change between two steps.
struct Dynamics {
    double global_probability = 1;
    u64 conversion_interval = 0;  ///< in steps; 0 never converts

    bool operator==(const Dynamics&) const = default;
};

}  // namespace triptych::circuit
