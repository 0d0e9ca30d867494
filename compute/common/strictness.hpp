// Lets a reader accept saved text that it would refuse in a new file.
#pragma once

#include <cstdint>

#include "compute/common/error.hpp"

namespace triptych {

/// What a reader does when a file says something that it cannot use, or that could mean two things.
enum class Strictness : std::uint8_t {
    strict,   ///< The reader refuses the file.
    lenient,  ///< The reader takes the default. This is for text that was accepted once and cannot be
              ///< edited any more, because a picture holds it or a checkpoint has its digest.
};

inline void refuse_if_strict(Strictness strictness, const SourceLocation& place, const std::string& cause) {
    if (strictness == Strictness::strict) throw InputError(place, cause);
}

}  // namespace triptych
