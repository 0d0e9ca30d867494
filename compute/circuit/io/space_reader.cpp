// Reads cell spaces: PyBCA's lists of cells, and the pictures that scenes hold.
#include <fmt/core.h>

#include <algorithm>

#include "compute/circuit/io/readers.hpp"
#include "compute/circuit/io/rle.hpp"
#include "compute/common/text.hpp"

namespace triptych::circuit {
namespace {

i32 coordinate(const yaml::Node& node, std::string_view what) {
    return static_cast<i32>(node.as_integer(what, -max_coordinate, max_coordinate));
}

}  // namespace

void CellList::add(Point point, i8 state, const SourceLocation& place) {
    listed_.emplace_back(point, state);
    low_ = {std::min(low_.x, point.x), std::min(low_.y, point.y)};
    high_ = {std::max(high_.x, point.x), std::max(high_.y, point.y)};
    check_size(i64{high_.x} - low_.x + 1, i64{high_.y} - low_.y + 1, place);
}

CellSpace CellList::space(const SourceLocation& place) const {
    if (listed_.empty()) throw InputError(place, "the cell space is empty; list at least one cell");
    CellSpace space = vacant_space(low_, i64{high_.x} - low_.x + 1, i64{high_.y} - low_.y + 1);
    for (const auto& [point, state] : listed_) space.cells[space.index_of(point)] = state;
    return space;
}

CellSpace read_space(const SourceText& source, Strictness strictness) {
    CellList cells;
    const yaml::SharedNode root = yaml::stream_list(source, [&](const yaml::Node& item) {
        if (item.find("rule") != nullptr)
            throw InputError(item.place,
                             "this is a rule file, not a cell space; name it under a scene's 'rules', or "
                             "open it while its circuit is in the window");
        const yaml::Node& coord = item.require("coord", "a cell");
        const Point point{coordinate(coord.require("x", "coord"), "x"),
                          coordinate(coord.require("y", "coord"), "y")};
        const yaml::Node* value = item.find("value");
        expect_keys_or_remarks(item, {"coord", "value"}, "a cell", strictness);
        expect_keys_or_remarks(coord, {"x", "y"}, "coord", strictness);
        cells.add(point,
                  value != nullptr ? static_cast<i8>(value->as_integer("a cell's value", -128, 127)) : vacant,
                  item.place);
        return true;
    });
    if (!root->is_list() && !root->is_null())
        root->refuse("a cell space", "a list of cells, each {coord: {x, y}, value}");
    return cells.space(root->place);
}

std::vector<std::vector<i8>> read_picture(const yaml::Node& node, std::string_view what) {
    std::vector<std::vector<i8>> rows(1);
    std::string_view text = node.as_text(what);
    text = text.substr(0, text.find_last_not_of("\n/") + 1);
    for (std::size_t at = 0; at < text.size(); ++at) {
        const char character = text[at];
        check_size(std::ssize(rows.back()), std::ssize(rows), node.place);
        if (character == '\n' || character == '/') {
            rows.emplace_back();
        } else if (character >= '0' && character <= '9') {
            rows.back().push_back(static_cast<i8>(character - '0'));
        } else if (character == '.' || character == ' ' || character == 'B' || character == 'b') {
            rows.back().push_back(character == '.' || character == ' ' ? vacant : recycle_bin);
        } else {
            throw InputError(
                node.place,
                fmt::format(
                    "row {}, column {} of {} is no state, at {}; use '.' (vacant), 'B' (bin) or a digit",
                    rows.size(), rows.back().size() + 1, what, quote(text.substr(at))));
        }
    }
    if (text.empty()) rows.clear();
    return rows;
}

CellSpace read_space_picture(const yaml::Node& node) {
    node.expect_keys({"picture", "rle", "origin"}, "space");
    Point origin;
    if (const yaml::Node* given = node.find("origin")) {
        if (given->items.size() != 2) given->refuse("origin", "[x, y]");
        origin = {coordinate(*given->items[0], "x"), coordinate(*given->items[1], "y")};
    }
    if (const yaml::Node* rle = node.find("rle")) {
        if (node.find("picture") != nullptr) throw InputError(node.place, "give a picture or rle, not both");
        CellSpace space = read_rle({rle->as_text("rle"), rle->place});
        space.origin = origin;
        return space;
    }
    const auto rows = read_picture(node.require("picture", "space"), "the picture");
    if (rows.empty()) throw InputError(node.place, "the picture is empty");
    const auto width = std::ssize(*std::ranges::max_element(rows, {}, &std::vector<i8>::size));
    check_size(width, std::ssize(rows), node.place);
    CellSpace space = vacant_space(origin, width, std::ssize(rows));
    for (std::size_t y = 0; y < rows.size(); ++y) std::ranges::copy(rows[y], &space.cells[y * space.width]);
    return space;
}

}  // namespace triptych::circuit
