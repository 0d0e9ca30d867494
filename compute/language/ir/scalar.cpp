#include "compute/language/ir/scalar.hpp"

#include <fmt/core.h>

#include <cmath>

namespace triptych::language {

std::string to_text(Scalar type, Bits bits) {
    // Devices disagree on a NaN's sign.
    if (is_float(type) && std::isnan(to_double(type, bits))) return "nan";
    return visit_scalar(type, [&]<typename T>(T) { return fmt::format("{}", from_bits<T>(bits)); });
}

double to_double(Scalar type, Bits bits) {
    return visit_scalar(type, [&]<typename T>(T) { return static_cast<double>(from_bits<T>(bits)); });
}

Bits from_double(Scalar type, double value) {
    if (is_integer(type)) {
        if (std::isnan(value)) return 0;
        if (value <= to_double(type, smallest(type))) return smallest(type);
        if (value >= to_double(type, largest(type))) return largest(type);
    }
    return visit_scalar(type, [&]<typename T>(T) { return to_bits(static_cast<T>(value)); });
}

}  // namespace triptych::language
