#include "compute/common/error.hpp"

namespace triptych {

SourceLocation SourceLocation::at(std::size_t new_line, std::size_t new_column) const {
    SourceLocation moved = *this;
    moved.line = static_cast<std::uint32_t>(new_line);
    moved.column = static_cast<std::uint32_t>(new_column);
    return moved;
}

std::string SourceLocation::text() const {
    std::string result = file ? *file : "triptych";
    if (line != 0) result += ":" + std::to_string(line);
    if (line != 0 && column != 0) result += ":" + std::to_string(column);
    return result;
}

InputError::InputError(const SourceLocation& place, const std::string& cause)
    : std::runtime_error(place.text() + ": " + cause), cause_offset_(place.text().size() + 2) {}

}  // namespace triptych
