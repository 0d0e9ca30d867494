// Turns the code of one invocation into that of a batch of them, one in each lane.
#pragma once

#include "compute/language/backend/native/listing.hpp"

namespace triptych::language::native {

/// Lists a hosted module for vectors of `width` lanes. Its blocks follow one another, each with a mask of the
/// lanes that take it, and a block is skipped when there is none.
Listing vectorise(Module module, std::size_t width);

}  // namespace triptych::language::native
