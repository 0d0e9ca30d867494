// The passes between instruction selection and assembly.
#pragma once

#include "compute/language/backend/native/listing.hpp"

namespace triptych::language::native {

/// Removes the operations whose results nothing needs.
void remove_dead_operations(Listing& listing);

/// Reorders short runs of arithmetic so that one vector's operations stand together. That needs fewer
/// registers, and the processor still overlaps the vectors.
void group_by_vector(Listing& listing);

/// Gives each virtual register one of the given registers, or else a place in the frame, for all of its life.
void allocate_registers(Listing& listing, std::span<const std::uint32_t> words,
                        std::span<const std::uint32_t> vectors);

}  // namespace triptych::language::native
