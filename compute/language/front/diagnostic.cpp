#include "compute/language/front/diagnostic.hpp"

#include <fmt/core.h>

#include "compute/common/lines.hpp"

namespace triptych::language {
namespace {

/// The line, cut to what a terminal shows around the column, and a caret under that.
std::string excerpt(std::string_view text, Position at) {
    constexpr std::uint32_t reach = 60;
    std::string_view line = line_of(text, at.line);
    const std::uint32_t skipped = at.column > 2 * reach ? at.column - reach : 0;
    line.remove_prefix(before_column(line, skipped + 1).size());
    line = before_column(line, at.column - skipped + reach);

    std::string indent;
    for (const char byte : before_column(line, at.column - skipped)) {
        if (!continues_character(byte)) indent += byte == '\t' ? '\t' : ' ';
    }
    return fmt::format("{:5} | {}\n      | {}^", at.line, line, indent);
}

}  // namespace

CompileError::CompileError(const SourceText& source, Position at, std::string why, std::string remedy)
    : InputError(source.place.at(at.line, at.column),
                 fmt::format("{}\n{}\n hint: {}", why, excerpt(source.text, at), remedy)),
      position(at),
      cause(std::move(why)),
      hint(std::move(remedy)) {}

DepthGuard::DepthGuard(unsigned& depth, unsigned limit, const SourceText& source, Position at)
    : depth_(depth) {
    if (depth >= limit) refuse_nesting(source, at);
    ++depth;
}

void refuse_nesting(const SourceText& source, Position at) {
    throw CompileError(
        source, at,
        fmt::format("this is nested too deeply: the limit is {} levels, and fewer in a type", max_nesting),
        "give its parts names with 'let'");
}

std::string_view before_column(std::string_view line, std::uint32_t column) {
    std::size_t end = 0;
    for (; column > 1 && end < line.size(); --column) {
        ++end;
        while (end < line.size() && continues_character(line[end])) ++end;
    }
    return line.substr(0, end);
}

}  // namespace triptych::language
