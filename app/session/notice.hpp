#pragma once

#include <string>

#include "compute/common/stopwatch.hpp"

namespace triptych {

struct Notice {
    enum class Kind : std::uint8_t { success, warning, error };
    std::string text;
    Kind kind = Kind::success;
    std::string offered_device{};  ///< the id of one to go on with, after another has failed
    Stopwatch age{};
};

}  // namespace triptych
