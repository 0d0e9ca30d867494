// Rule files and event files, as edits of a circuit that is open.
#pragma once

#include "compute/circuit/model/change.hpp"
#include "compute/common/file.hpp"

namespace triptych::circuit {

struct Import {
    Change change;
    std::size_t rules = 0;
    std::size_t events = 0;
};

/// Reads a rule or event file as an edit. Returns nullopt if the file is of another kind, such as a scene or
/// a cell space. Throws InputError for a fault in it.
std::optional<Import> import_file(const Circuit& circuit, const SourceText& source);

}  // namespace triptych::circuit
