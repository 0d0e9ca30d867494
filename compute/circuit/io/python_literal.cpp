#include "compute/circuit/io/python_literal.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "compute/common/lines.hpp"
#include "compute/common/text.hpp"

namespace triptych::circuit {
namespace {

constexpr int max_depth = 16;
constexpr std::size_t max_values = 1'000'000;

bool is_word_character(char character) {
    return std::isalnum(static_cast<unsigned char>(character)) != 0 || character == '_';
}

class LiteralParser {
public:
    explicit LiteralParser(const SourceText& source) : text_(source.text), file_(source.place) {}

    // file = { string | word "=" value }
    yaml::SharedNode assignment_to(std::string_view name, Strictness strictness) {
        yaml::SharedNode found;
        std::optional<SourceLocation> unread;  // where a list of events stands that is not the one read
        while (skip_blanks() != '\0') {
            if (peek() == '"' || peek() == '\'') {
                string();
                continue;
            }
            const SourceLocation start = place();
            const std::string_view target = word();
            if (target.empty() || skip_blanks() != '=')
                refuse(start, fmt::format("expected '{} = [...]'", name));
            advance();
            yaml::SharedNode assigned = value(0);
            if (target == name || (!found && is_same_word(target, name))) std::swap(found, assigned);
            if (assigned && std::ranges::any_of(assigned->items,
                                                [](const auto& item) { return item->items.size() >= 5; }))
                unread = start;
        }
        if (!found) throw InputError(file_.at(1), fmt::format("the file has no '{} = [...]'", name));
        if (unread)
            refuse_if_strict(
                strictness, *unread,
                fmt::format("the file has a second list of events, and only one is read, as '{}'; join the "
                            "two, or put '#' in front of one",
                            name));
        return found;
    }

private:
    // value = sequence | string | number
    yaml::SharedNode value(int depth) {
        const char first = skip_blanks();
        const SourceLocation start = place();
        if (depth > max_depth)
            throw InputError(start, fmt::format("nested deeper than the limit of {}", max_depth));
        if (++values_ > max_values)
            throw InputError(start, fmt::format("more values than the limit of {}", max_values));
        if (first == '[' || first == '(') return sequence(depth);
        return yaml::scalar(first == '"' || first == '\'' ? string() : number(), start);
    }

    // sequence = ( "[" | "(" ) [ value { "," value } [ "," ] ] ( "]" | ")" )
    yaml::SharedNode sequence(int depth) {
        const SourceLocation start = place();
        const char closing = advance() == '[' ? ']' : ')';
        std::vector<yaml::SharedNode> items;
        bool has_comma = false;
        while (skip_blanks() != closing) {
            if (peek() == '\0')
                throw InputError(start, fmt::format("this bracket is never closed with '{}'", closing));
            items.push_back(value(depth + 1));
            if (skip_blanks() == ',') {
                advance();
                has_comma = true;
            } else if (peek() != closing && peek() != '\0') {
                refuse(place(), fmt::format("expected ',' or '{}'", closing));
            }
        }
        advance();
        if (closing == ')' && items.size() == 1 && !has_comma) return items[0];
        return yaml::list(std::move(items), start);
    }

    std::string number() {
        const SourceLocation start = place();
        std::string digits;
        if (peek() == '-' || peek() == '+') {
            digits += advance();
            skip_blanks();
        }
        const auto after_exponent = [&] { return digits.ends_with('e') || digits.ends_with('E'); };
        while (is_word_character(peek()) || peek() == '.' ||
               ((peek() == '-' || peek() == '+') && after_exponent())) {
            digits += advance();
        }
        if (!parse_real(digits)) refuse(start, "expected a number, a string or a tuple");
        return digits;
    }

    std::string string() {
        const SourceLocation start = place();
        std::string closing(3, peek());
        if (!text_.substr(at_).starts_with(closing)) closing.resize(1);
        at_ += closing.size();
        std::string content;
        while (!text_.substr(at_).starts_with(closing)) {
            if (peek() == '\0' || (peek() == '\n' && closing.size() == 1))
                throw InputError(start, "this string is never closed");
            const char character = advance();
            content += character == '\\' && peek() != '\0' ? escaped() : std::string(1, character);
        }
        at_ += closing.size();
        return content;
    }

    /// Reads the escape sequence that follows a backslash.
    std::string escaped() {
        const SourceLocation start = place();
        const char character = advance();
        if (character == 'x' || character == 'u' || character == 'U') {
            // YAML spells these escapes as Python does.
            const std::size_t length = character == 'x' ? 2 : (character == 'u' ? 4 : 8);
            const std::string_view digits = text_.substr(at_, length);
            at_ += digits.size();
            try {
                return yaml::parse({fmt::format(R"("\{}{}")", character, digits), file_})->text;
            } catch (const InputError&) {
                throw InputError(
                    start, fmt::format("'\\{}' needs {} hexadecimal digits that name a character", character,
                                       length));
            }
        }
        switch (character) {
            case '\n': return "";
            case 'b': return "\b";
            case 'f': return "\f";
            case 'n': return "\n";
            case 'r': return "\r";
            case 't': return "\t";
            case '\\':
            case '"':
            case '\'': return {character};
            default: return {'\\', character};
        }
    }

    std::string_view word() {
        const std::size_t start = at_;
        while (is_word_character(peek())) advance();
        return text_.substr(start, at_ - start);
    }

    /// Skips white space and comments, and returns what comes next.
    char skip_blanks() {
        for (;; advance()) {
            if (peek() == '#') at_ = std::min(text_.size(), text_.find('\n', at_));
            const bool joins_lines = text_.substr(at_).starts_with("\\\n");
            if (peek() != ' ' && peek() != '\t' && peek() != '\n' && !joins_lines) return peek();
        }
    }

    [[nodiscard]] char peek() const { return at_ < text_.size() ? text_[at_] : '\0'; }

    char advance() {
        const char character = text_[at_++];
        if (character == '\n') {
            ++line_;
            line_start_ = at_;
        }
        return character;
    }

    [[nodiscard]] SourceLocation place() const { return file_.at(line_, at_ - line_start_ + 1); }

    [[noreturn]] void refuse(const SourceLocation& place, const std::string& cause) const {
        const std::string hint = odd_blank_hint(line_of(text_, place.line));
        throw InputError(
            place,
            cause + (hint.empty()
                         ? "; the file is read as plain literals and never run, so write the values out"
                         : hint));
    }

    std::string_view text_;
    SourceLocation file_;
    std::size_t at_ = 0;
    std::size_t line_ = 1;
    std::size_t line_start_ = 0;
    std::size_t values_ = 0;
};

}  // namespace

yaml::SharedNode read_python_assignment(const SourceText& source, std::string_view name,
                                        Strictness strictness) {
    return LiteralParser(source).assignment_to(name, strictness);
}

}  // namespace triptych::circuit
