#pragma once

#include "compute/common/file.hpp"

namespace triptych::language {

/// Both count from 1. Columns count characters, not bytes.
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
class Nesting {
public:
    Nesting(unsigned& depth, unsigned limit, const SourceText& source, Position at);
    Nesting(const Nesting&) = delete;
    Nesting& operator=(const Nesting&) = delete;
    ~Nesting() { --depth_; }

private:
    unsigned& depth_;
};

/// Of expressions and blocks within one function, and of those through all calls.
constexpr unsigned max_nesting = 256;
constexpr unsigned max_nesting_through_calls = 768;

[[noreturn]] void refuse_nesting(const SourceText& source, Position at);

/// Whether the byte goes on with a UTF-8 character that an earlier one began.
constexpr bool continues_character(char byte) {
    return (static_cast<unsigned char>(byte) & 0xC0) == 0x80;
}

/// Without its end. Empty if there is no such line.
std::string_view line_of(std::string_view text, std::uint32_t line);
/// The start of `line`, up to a column.
std::string_view before_column(std::string_view line, std::uint32_t column);

}  // namespace triptych::language
