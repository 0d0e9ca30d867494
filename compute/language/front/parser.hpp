// The parser.
#pragma once

#include "compute/language/front/syntax.hpp"

namespace triptych::language {

/// Parses a file. Throws CompileError at the first fault. No tree is higher than `max_nesting`.
Unit parse_unit(SourceText source);

/// Parses a call as `--call` takes it: one expression, in which a struct needs no name. It points into
/// `source`.
Node parse_call(const SourceText& source);

}  // namespace triptych::language
