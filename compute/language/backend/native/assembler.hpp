// Encodes a listing as x86-64 instructions, through AsmJit.
#pragma once

#include "compute/language/backend/native/listing.hpp"

namespace triptych::language::native {

/// Allocates the listing's registers, and appends to `code` a function that takes the address of a frame.
void assemble(Listing& listing, asmjit::CodeHolder& code);

}  // namespace triptych::language::native
