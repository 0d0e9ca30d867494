// A parser for the Python literals in which PyBCA's event files are written.
#pragma once

#include "compute/common/strictness.hpp"
#include "compute/io/yaml.hpp"

namespace triptych::circuit {

/// The value that a Python file assigns to `name`. The file may hold only comments, docstrings and
/// assignments of literals; nothing is executed. Lists and tuples become lists, and numbers and strings
/// scalars. A strict reading refuses a second list of tuples, since that would be dropped.
yaml::SharedNode read_python_assignment(const SourceText& source, std::string_view name,
                                        Strictness strictness);

}  // namespace triptych::circuit
