// Golly's run-length encoding. It has no negative states, so -1 to -128 are its 255 to 128.
#pragma once

#include "compute/circuit/model/model.hpp"
#include "compute/common/file.hpp"

namespace triptych::circuit {

/// The RLE of a space: the header line and the cells, in lines of at most 70 characters.
std::string rle_text(const CellSpace& space);
/// Reads one RLE pattern. Lines that start with `#` are skipped, and the header may be missing. The origin is
/// 0, 0.
CellSpace read_rle(const SourceText& source);

}  // namespace triptych::circuit
