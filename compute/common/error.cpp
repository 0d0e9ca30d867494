#include "compute/common/error.hpp"

namespace triptych {

Place Place::at(std::size_t new_line, std::size_t new_column) const {
    Place moved = *this;
    moved.line = static_cast<std::uint32_t>(new_line);
    moved.column = static_cast<std::uint32_t>(new_column);
    return moved;
}

std::string Place::text() const {
    std::string result = file ? *file : "triptych";
    if (line != 0) result += ":" + std::to_string(line);
    if (line != 0 && column != 0) result += ":" + std::to_string(column);
    return result;
}

InputError::InputError(const Place& place, const std::string& cause)
    : std::runtime_error(place.text() + ": " + cause) {}

}  // namespace triptych
