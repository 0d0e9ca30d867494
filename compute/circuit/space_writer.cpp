#include "compute/circuit/space_writer.hpp"

#include <fmt/core.h>

#include <iterator>

namespace triptych::circuit {

std::string space_text(const CellSpace& space) {
    std::string text = "# Triptych cell space, format 1\n";
    for (u32 cell = 0; cell < space.cells.size(); ++cell) {
        if (space.cells[cell] == vacant && cell != 0 && cell + 1 != space.cells.size()) continue;
        fmt::format_to(std::back_inserter(text), "- coord:\n    x: {}\n    y: {}\n  value: {}\n",
                       i64{space.origin.x} + cell % space.width, i64{space.origin.y} + cell / space.width,
                       space.cells[cell]);
    }
    return text;
}

}  // namespace triptych::circuit
