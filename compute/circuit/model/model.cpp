#include "compute/circuit/model/model.hpp"

#include <fmt/core.h>

namespace triptych::circuit {

void check_size(i64 width, i64 height, const SourceLocation& place) {
    if (width <= max_side && height <= max_side && width * height <= max_cells) return;
    throw InputError(
        place, fmt::format("the cell space is too large: {} x {} cells; the limit is {} a side and {} in all",
                           width, height, max_side, max_cells));
}

void check_size(Box box, const SourceLocation& place) {
    check_size(box.width(), box.height(), place);
    if (std::min(box.low.x, box.low.y) < -max_coordinate || std::max(box.low.x, box.low.y) > max_coordinate)
        throw InputError(place,
                         fmt::format("the cell space lies beyond the limit of {} from 0", max_coordinate));
}

CellSpace vacant_space(Point origin, i64 width, i64 height) {
    check_size(width, height, {});
    return {origin, static_cast<u32>(width), static_cast<u32>(height),
            std::vector<i8>(static_cast<std::size_t>(width * height))};
}

}  // namespace triptych::circuit
