// The Minor Planet Center's packed dates and designations.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace triptych::asteroids {

/// The Julian day of a packed date, such as `K205V` for 2020 May 31.
std::optional<double> unpack_date(std::string_view packed);

/// `D6199` gives `(136199)`, and `K14F72E` gives `2014 FE72`. A form that it does not know stays as it is.
std::string unpack_designation(std::string_view packed);

}  // namespace triptych::asteroids
