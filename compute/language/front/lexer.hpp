#pragma once

#include <vector>

#include "compute/language/front/diagnostic.hpp"

namespace triptych::language {

struct Token {
    enum class Kind : std::uint8_t { name, keyword, number, symbol, end };

    Kind kind = Kind::end;
    std::string_view text;  ///< in the source
    Position at;
};

/// The last token is the end. Throws CompileError.
std::vector<Token> tokenize(const SourceText& source);

}  // namespace triptych::language
