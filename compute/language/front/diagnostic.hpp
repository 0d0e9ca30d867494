// Compile errors, their positions in the source, and the limits on nesting.
#pragma once

#include "compute/common/file.hpp"

namespace triptych::language {

/// A line and a column, both counted from 1. Columns count characters, not bytes.
struct Position {
    std::uint32_t line = 1;
    std::uint32_t column = 1;
};

/// A fault in a kernel's text. Its message has the place, the cause, the line with a caret, and the hint.
class CompileError : public InputError {
public:
    CompileError(const SourceText& source, Position at, std::string why, std::string remedy);

    Position position;
    std::string cause;
    std::string hint;
};

/// Counts the levels of a recursion while it lives, so that no input can overflow the stack.
class DepthGuard {
public:
    DepthGuard(unsigned& depth, unsigned limit, const SourceText& source, Position at);
    DepthGuard(const DepthGuard&) = delete;
    DepthGuard& operator=(const DepthGuard&) = delete;
    ~DepthGuard() { --depth_; }

private:
    unsigned& depth_;
};

/// The deepest nesting of expressions and blocks within one function.
constexpr unsigned max_nesting = 256;
/// The deepest nesting of expressions and blocks when calls are followed.
constexpr unsigned max_nesting_through_calls = 768;

[[noreturn]] void refuse_nesting(const SourceText& source, Position at);

/// Whether the byte is a UTF-8 continuation byte.
constexpr bool continues_character(char byte) {
    return (static_cast<unsigned char>(byte) & 0xC0) == 0x80;
}

/// The start of `line`, up to a column.
std::string_view before_column(std::string_view line, std::uint32_t column);

}  // namespace triptych::language
