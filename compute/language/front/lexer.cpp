#include "compute/language/front/lexer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "compute/common/text.hpp"

namespace triptych::language {
namespace {

constexpr auto keywords =
    std::to_array<std::string_view>({"as", "break", "const", "continue", "else", "false", "fn", "for", "if",
                                     "in", "let", "loop", "mut", "pub", "return", "struct", "true", "while"});

/// Operators and punctuation. Longer ones come before those that they start with.
constexpr auto symbols =
    std::to_array<std::string_view>({"<<=", ">>=", "..=", "->", "..", "==", "!=", "<=", ">=", "&&", "||",
                                     "<<",  ">>",  "+=",  "-=", "*=", "/=", "%=", "&=", "|=", "^=", "+",
                                     "-",   "*",   "/",   "%",  "&",  "|",  "^",  "!",  "<",  ">",  "=",
                                     "(",   ")",   "[",   "]",  "{",  "}",  ",",  ";",  ":",  "."});

/// The longest source. Its syntax tree takes up to some hundred times as much.
constexpr std::size_t max_source_bytes = std::size_t{4} << 20;
/// The longest name. A name is copied for each call and for each scalar of its value, and compared with all
/// others for a hint.
constexpr std::size_t max_name_length = 256;

constexpr std::string_view no_break_space = "\xC2\xA0";

bool is_digit(char character) {
    return character >= '0' && character <= '9';
}

bool starts_name(char character) {
    return (character >= 'a' && character <= 'z') || (character >= 'A' && character <= 'Z') ||
           character == '_';
}

const char* hint_for_unexpected(char character) {
    if (character == '#') return "there are no attributes, and a comment starts with //";
    if (character == '\'' || character == '"') return "there are no labels, characters or strings";
    if (character == '?') return "choose with if c { a } else { b }";
    return "outside comments, only ASCII names, numbers and operators may stand";
}

class Lexer {
public:
    explicit Lexer(const SourceText& source) : source_(source), rest_(source.text) {}

    Token next() {
        skip_white_space();
        if (rest_.empty()) return {Token::Kind::end, {}, after_last_};
        if (is_digit(rest_[0])) return take(Token::Kind::number, number_length());
        if (starts_name(rest_[0])) {
            const std::size_t length = end_of_word(0);
            if (length > max_name_length)
                throw CompileError(source_, at_,
                                   fmt::format("a name has at most {} characters", max_name_length),
                                   "choose a shorter one");
            const bool is_keyword = std::ranges::find(keywords, rest_.substr(0, length)) != keywords.end();
            return take(is_keyword ? Token::Kind::keyword : Token::Kind::name, length);
        }
        for (const std::string_view symbol : symbols) {
            if (rest_.starts_with(symbol)) return take(Token::Kind::symbol, symbol.size());
        }
        throw CompileError(source_, at_, "unexpected character " + quote(before_column(rest_, 2)),
                           hint_for_unexpected(rest_[0]));
    }

private:
    [[nodiscard]] char peek(std::size_t offset) const { return offset < rest_.size() ? rest_[offset] : '\0'; }

    void advance(std::size_t length) {
        for (const char byte : rest_.substr(0, length)) {
            if (byte == '\n') at_ = {at_.line + 1, 0};
            if (!continues_character(byte)) ++at_.column;
        }
        rest_.remove_prefix(std::min(length, rest_.size()));
    }

    Token take(Token::Kind kind, std::size_t length) {
        const Token token{kind, rest_.substr(0, length), at_};
        advance(length);
        after_last_ = at_;
        return token;
    }

    void skip_white_space() {
        while (!rest_.empty()) {
            if (rest_.starts_with("//")) {
                advance(rest_.find('\n'));
            } else if (rest_.starts_with("/*")) {
                skip_block_comment();
            } else if (rest_.starts_with(no_break_space)) {  // text copied from a web page is full of them
                advance(no_break_space.size());
            } else if (std::string_view(" \t\n\r\f").find(rest_[0]) != std::string_view::npos) {
                advance(1);
            } else {
                return;
            }
        }
    }

    void skip_block_comment() {
        const Position start = at_;
        std::size_t depth = 0;
        do {
            if (rest_.empty())
                throw CompileError(source_, start, "this comment never ends", "close it with */");
            const bool opens = rest_.starts_with("/*");
            const bool closes = rest_.starts_with("*/");
            if (opens) ++depth;
            if (closes) --depth;
            advance(opens || closes ? 2 : 1);
        } while (depth != 0);
    }

    [[nodiscard]] std::size_t end_of_word(std::size_t end) const {
        while (starts_name(peek(end)) || is_digit(peek(end))) ++end;
        return end;
    }

    /// The length of the number that comes next, with its suffix. The dots of `1..5` and of `2.sqrt()` are no
    /// part of a number.
    [[nodiscard]] std::size_t number_length() const {
        std::size_t end = end_of_word(0);
        if (rest_.starts_with("0x")) return end;
        if (peek(end) == '.' && peek(end + 1) != '.' && !starts_name(peek(end + 1)))
            end = end_of_word(end + 1);
        const bool has_signed_exponent = (peek(end - 1) == 'e' || peek(end - 1) == 'E') &&
                                         (peek(end) == '+' || peek(end) == '-') && is_digit(peek(end + 1));
        return has_signed_exponent ? end_of_word(end + 1) : end;
    }

    const SourceText& source_;
    std::string_view rest_;
    Position at_;
    Position after_last_;
};

}  // namespace

std::vector<Token> tokenize(const SourceText& source) {
    if (source.text.size() > max_source_bytes)
        throw CompileError(source, {},
                           fmt::format("a kernel's text is limited to {} MiB", max_source_bytes >> 20),
                           "keep large data in a Vec");
    Lexer lexer(source);
    std::vector<Token> tokens;
    do {
        tokens.push_back(lexer.next());
    } while (tokens.back().kind != Token::Kind::end);
    return tokens;
}

}  // namespace triptych::language
