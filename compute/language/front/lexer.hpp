// The lexer.
#pragma once

#include <vector>

#include "compute/language/front/diagnostic.hpp"

namespace triptych::language {

struct Token {
    enum class Kind : std::uint8_t { name, keyword, number, symbol, end };

    Kind kind = Kind::end;
    std::string_view text;  ///< points into the source
    Position at;
};

/// Splits the source into tokens, the last of which is of the kind `end`. Throws CompileError.
std::vector<Token> tokenize(const SourceText& source);

}  // namespace triptych::language
