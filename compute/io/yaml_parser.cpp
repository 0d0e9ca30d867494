// Reads scenes, rules, events and settings with yaml-cpp.
//
// Its events say little about how a value was written, and it takes some broken texts in silence. So the
// handler here looks at the source text under each event's mark, and refuses what YAML forbids.

#include <fmt/core.h>
#include <utf8.h>
#include <yaml-cpp/emitterstyle.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <array>
#include <sstream>
#include <utility>

#include "compute/common/lines.hpp"
#include "compute/common/text.hpp"
#include "compute/io/yaml_events.hpp"

namespace triptych::yaml {
namespace {

constexpr std::string_view white_space = " \t\r\n";
constexpr std::string_view token_ends = " \t\r\n,[]{}";
/// Stands for a `?` in the text that yaml-cpp is given. The byte does not occur in UTF-8.
constexpr char masked_question_mark = '\xF8';

SourceLocation line_at(const SourceText& source, std::size_t offset) {
    const std::string_view before = std::string_view(source.text).substr(0, offset);
    return source.place.at(1 + static_cast<std::size_t>(std::ranges::count(before, '\n')));
}

/// yaml-cpp takes any bytes, ends the text at U+0004, and skips a line that starts with `%`.
void refuse_forbidden_characters(const SourceText& source) {
    const std::string_view text = source.text;
    const auto refuse = [&](std::size_t offset, std::string_view problem) {
        const SourceLocation place = line_at(source, offset);
        refuse_syntax(source, place, problem, place.line);
    };
    if (const auto* invalid = utf8::find_invalid(text.begin(), text.end()); invalid != text.end())
        refuse(static_cast<std::size_t>(invalid - text.begin()), "this line is not UTF-8");
    for (const char* next = text.begin(); next != text.end();) {
        const auto offset = static_cast<std::size_t>(next - text.begin());
        const char32_t code = utf8::unchecked::next(next);
        if ((code < ' ' && code != '\t' && code != '\n' && code != '\r') ||
            (code >= 0x7F && code < 0xA0 && code != 0x85) || code == 0xFFFE || code == 0xFFFF)
            refuse(offset, "control characters are not allowed");
        if (code == '%' && (offset == 0 || text[offset - 1] == '\n') &&
            !text.substr(offset).starts_with("%YAML") && !text.substr(offset).starts_with("%TAG"))
            refuse(offset, "a line cannot start with '%'; a comment starts with '#'");
    }
}

/// Refuses a text unparsed if its punctuation alone shows it to be beyond the limits. yaml-cpp takes half a
/// minute to reach the limit on values, and may hold all tokens of a bracketed collection before the first
/// event, at over 100 bytes each. Quoted text counts too, but no key takes text with so much punctuation.
void refuse_excess_punctuation(const SourceText& source) {
    constexpr std::size_t max_open_brackets = 100'000;
    std::array<std::size_t, 256> counts{};
    std::size_t open_brackets = 0;
    std::size_t block_values = 0;
    for (std::size_t offset = 0; const char character : source.text) {
        // A `: ` stands for a key and its value, and a `- ` for an item.
        if ((character == ':' || character == '-') &&
            white_space.find(source.text[offset + 1]) != std::string_view::npos)
            block_values += character == ':' ? 2 : 1;
        if (block_values > max_values) refuse_value_count(line_at(source, offset));
        const std::size_t count = ++counts[static_cast<unsigned char>(character)];
        // A value has at most one of each of these marks, or two quotes.
        if (count > max_values && (std::string_view(",[{:?&*!").find(character) != std::string_view::npos ||
                                   ((character == '"' || character == '\'') && count > 2 * max_values)))
            refuse_value_count(line_at(source, offset));
        if ((character == ']' || character == '}') && open_brackets != 0) --open_brackets;
        if ((character == '[' || character == '{') && ++open_brackets > max_open_brackets)
            refuse_depth(line_at(source, offset));
        ++offset;
    }
}

/// Masks each `?` that is part of a word or a sentence, since yaml-cpp refuses `{title: Why not?}`.
std::string mask_question_marks(std::string text) {
    for (std::size_t at = text.find('?', 1); at != std::string::npos; at = text.find('?', at + 1)) {
        const std::size_t previous = text.find_last_not_of(" \t", at - 1);
        if (previous != std::string::npos &&
            std::string_view("\n-:[{,").find(text[previous]) == std::string::npos)
            text[at] = masked_question_mark;
    }
    return text;
}

/// Unmasks question marks, and completes the escapes `\N` and `\_`, for which yaml-cpp gives a Latin-1 byte.
std::string restore_utf8(std::string_view value) {
    std::string text;
    for (const char* next = value.begin();;) {
        const char* invalid = utf8::find_invalid(next, value.end());
        text.append(next, invalid);
        if (invalid == value.end()) return text;
        utf8::append(*invalid == masked_question_mark ? '?' : static_cast<unsigned char>(*invalid), text);
        next = invalid + 1;
    }
}

/// Says in plain words what yaml-cpp's commonest messages mean.
std::string_view explain_problem(const std::string& message) {
    if (message == YAML::ErrorMsg::END_OF_SEQ_FLOW) return "expected ',' or ']'";
    if (message == YAML::ErrorMsg::END_OF_MAP_FLOW) return "expected ',' or '}'";
    if (message == YAML::ErrorMsg::END_OF_SEQ) return "expected a '-' that lines up with the others";
    if (message == YAML::ErrorMsg::END_OF_MAP) return "expected a 'key:' that lines up with the others";
    if (message == YAML::ErrorMsg::MAP_VALUE)
        return "a ':' cannot stand here; indent the key, or quote the text";
    if (message == YAML::ErrorMsg::BLOCK_ENTRY) return "a '-' cannot start an item here";
    if (message == YAML::ErrorMsg::FLOW_END) return "this bracket closes nothing";
    if (message == YAML::ErrorMsg::EOF_IN_SCALAR) return "the file ends before a quote is closed";
    if (message == YAML::ErrorMsg::UNKNOWN_TOKEN) return "a value cannot start with this character; quote it";
    if (message.starts_with(YAML::ErrorMsg::INVALID_ESCAPE) || message == YAML::ErrorMsg::INVALID_HEX ||
        message.starts_with(YAML::ErrorMsg::INVALID_UNICODE))
        return "within double quotes a backslash starts an escape; put a path in single quotes";
    return message;
}

/// Whether a trimmed line has content, but no `key:` and no mark of a list or a bracket at its start.
bool lacks_key(std::string_view line) {
    if (line.starts_with("//")) return true;
    line = trim(line.substr(0, line.find(" #")));
    return !line.empty() && line.find_first_of("#-%[]{}\"'") != 0 && !line.ends_with(':') &&
           line.find(": ") == std::string_view::npos && line.find(":\t") == std::string_view::npos;
}

class YamlCppParser final : public YAML::EventHandler {
public:
    YamlCppParser(const SourceText& source, EventSink& sink)
        : source_(source), text_(source.text), sink_(sink) {
        if (text_.starts_with("\uFEFF")) text_.remove_prefix(3);  // marks would not count it
    }

    void read() {
        std::istringstream stream(mask_question_marks(std::string(text_)));
        try {
            for (YAML::Parser parser(stream); parser.HandleNextDocument(*this);) is_first_document_ = false;
        } catch (const YAML::ParserException& error) {
            report(error);
        }
    }

    void OnDocumentStart(const YAML::Mark& mark) override {
        // yaml-cpp takes whatever is left over for another document, and a stray comma for endless ones.
        const bool is_marked = mark.column == 0 && token_at(offset_of(mark)) == "---";
        if (!is_first_document_ && !is_marked)
            fail(mark, "this belongs to nothing above it; check its indentation");
    }

    void OnDocumentEnd() override {}

    void OnAnchor(const YAML::Mark& mark, const std::string& name) override {
        const auto is_allowed = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_' || c == '-'; };
        if (!std::ranges::all_of(name, is_allowed))
            fail(mark, "an anchor's name may have only letters, digits, '_' and '-'");
        anchor_ = name;
    }

    void OnAlias(const YAML::Mark& mark, YAML::anchor_t) override {
        sink_.alias(start(mark), alias_name(mark));
    }

    /// Called for a written null, and for a missing value, whose mark is then that of a neighbouring token.
    void OnNull(const YAML::Mark& mark, YAML::anchor_t) override {
        const std::size_t offset = offset_of(mark);
        const bool is_in_flow = !open_.empty() && open_.back().is_flow;
        if (expects_block_value() && mark.pos == previous_.pos) fail(mark, "expected a ':' after this key");
        const std::string_view word = null_word_at(anchor_.empty() ? offset : skip_properties(offset));
        const bool is_missing = word.empty() && anchor_.empty();
        if (is_missing && expects_key()) fail(mark, "expected a key");
        if (is_missing && is_in_flow && !open_.back().is_map) fail(mark, "expected a value");
        sink_.scalar(start(is_missing && !is_in_flow ? end_of_previous_token(mark) : mark),
                     {std::string(word)});
    }

    void OnScalar(const YAML::Mark& mark, const std::string&, YAML::anchor_t,
                  const std::string& value) override {
        const std::string_view written = text_.substr(skip_properties(offset_of(mark)));
        ScalarEvent scalar{restore_utf8(value)};
        if (written.starts_with('"') || written.starts_with('\'')) {
            const std::size_t closing = closing_quote(written);
            if (closing == std::string_view::npos) fail(mark, "this quote is never closed");
            scalar.style = ScalarEvent::Style::quoted;
            const std::string_view quoted = written.substr(0, closing);
            scalar.spans_lines = quoted.find('\n') != std::string_view::npos;
            // Of the empty lines before the closing quote, yaml-cpp keeps only one.
            const auto breaks = std::ranges::count(quoted.substr(quoted.find_last_not_of(white_space)), '\n');
            if (breaks > 2) scalar.text.append(static_cast<std::size_t>(breaks - 2), '\n');
        } else if (written.starts_with('|') || written.starts_with('>')) {
            scalar.style = written[0] == '|' ? ScalarEvent::Style::literal : ScalarEvent::Style::folded;
            scalar.spans_lines = true;
        } else {
            if (!written.starts_with(scalar.text.substr(0, 1))) fail(mark, "expected a blank after this tag");
            scalar.spans_lines = !written.starts_with(scalar.text);
        }
        sink_.scalar(start(mark), std::move(scalar));
    }

    void OnSequenceStart(const YAML::Mark& mark, const std::string&, YAML::anchor_t,
                         YAML::EmitterStyle::value style) override {
        open(mark, Node::Kind::list, style);
    }

    void OnMapStart(const YAML::Mark& mark, const std::string&, YAML::anchor_t,
                    YAML::EmitterStyle::value style) override {
        open(mark, Node::Kind::map, style);
    }

    void OnSequenceEnd() override { close(); }
    void OnMapEnd() override { close(); }

private:
    /// A list or a mapping that is not closed yet.
    struct Collection {
        bool is_map = false;
        bool is_flow = false;
        std::size_t line = 0;
        std::size_t values = 0;  // how many have started in it, keys included
    };

    void open(const YAML::Mark& mark, Node::Kind kind, YAML::EmitterStyle::value style) {
        sink_.open(start(mark), kind);
        open_.push_back({kind == Node::Kind::map, style == YAML::EmitterStyle::Flow,
                         static_cast<std::size_t>(mark.line) + 1});
    }

    void close() {
        open_.pop_back();
        sink_.close();
    }

    [[nodiscard]] bool expects_key() const {
        return !open_.empty() && open_.back().is_map && open_.back().values % 2 == 0;
    }

    [[nodiscard]] bool expects_block_value() const {
        return !open_.empty() && open_.back().is_map && !open_.back().is_flow && !expects_key();
    }

    /// Refuses a value that starts a line below its key without being indented. A list's `-` needs no
    /// indentation.
    void refuse_unindented(const YAML::Mark& mark) {
        if (!expects_block_value() || mark.column > previous_.column) return;
        const std::size_t offset = offset_of(mark);
        const std::string_view token = token_at(offset);
        const bool is_indicator = token == "-" || token.find_first_of("|>?") == 0;
        if (!is_indicator &&
            text_.find_first_not_of(" \t", offset - static_cast<std::size_t>(mark.column)) == offset)
            fail(mark, "expected a 'key:' here; a value below its key must be indented");
    }

    /// Notes that a value starts at `mark`, and gives it the pending anchor.
    ValueStart start(const YAML::Mark& mark) {
        refuse_unindented(mark);
        if (!open_.empty()) ++open_.back().values;
        previous_ = mark;
        const std::size_t offset = offset_of(mark);
        const bool follows_bare_comma = offset >= 2 && text_[offset - 1] == ',' &&
                                        white_space.find(text_[offset - 2]) == std::string_view::npos;
        return {place_of(mark), std::exchange(anchor_, {}), follows_bare_comma};
    }

    [[nodiscard]] std::size_t offset_of(const YAML::Mark& mark) const {
        return std::min<std::size_t>(static_cast<unsigned>(mark.pos), text_.size());
    }

    /// Converts a mark's column from bytes to characters. It counts on from the last mark, so that a long
    /// line is passed only once.
    SourceLocation place_of(const YAML::Mark& mark) {
        const std::size_t offset = offset_of(mark);
        const std::size_t line_start =
            offset - std::min<std::size_t>(static_cast<unsigned>(mark.column), offset);
        if (counted_to_ <= line_start || counted_to_ > offset) {
            counted_to_ = line_start;
            column_ = 1;
        }
        for (; counted_to_ < offset; ++counted_to_) column_ += (text_[counted_to_] & 0xC0) != 0x80 ? 1 : 0;
        return source_.place.at(static_cast<std::size_t>(mark.line) + 1, column_);
    }

    [[noreturn]] void fail(const YAML::Mark& mark, std::string_view problem) {
        const SourceLocation place = place_of(mark);
        refuse_syntax(source_, place, problem, place.line);
    }

    [[noreturn]] void report(const YAML::ParserException& error) {
        YAML::Mark mark = error.mark;
        // yaml-cpp gives the end of the text column 0.
        if (offset_of(mark) == text_.size())
            mark.column = static_cast<int>(text_.size() - (text_.rfind('\n') + 1));
        if (error.msg.starts_with(YAML::ErrorMsg::UNKNOWN_ANCHOR))
            refuse_unknown_anchor(place_of(mark), alias_name(mark));
        if (error.msg == YAML::ErrorMsg::MAP_VALUE) refuse_line_without_key(mark);
        std::string problem(explain_problem(error.msg));
        std::size_t context_line = static_cast<std::size_t>(previous_.line) + 2;
        if (!open_.empty() && error.msg.starts_with("end of ")) {
            context_line = open_.back().line;
            problem += fmt::format(", in the {} that starts on line {}",
                                   open_.back().is_map ? "mapping" : "list", context_line);
        } else if (!open_.empty() && mark.line > previous_.line + 1) {
            // The scanner runs ahead of the events, and may stumble well after the fault.
            problem +=
                fmt::format("; the last value that could be read starts on line {}", previous_.line + 1);
        }
        refuse_syntax(source_, place_of(mark), problem, context_line);
    }

    /// YAML joins a line such as `dt:0.1` to the next, and only stumbles over the colon there. This names the
    /// first such line between the previous value and `mark`.
    void refuse_line_without_key(const YAML::Mark& mark) const {
        std::string_view rest = text_.substr(text_.substr(0, offset_of(previous_)).rfind('\n') + 1);
        std::size_t number = static_cast<std::size_t>(previous_.line) + 1;
        std::size_t deepest = std::string_view::npos;  // lines that are indented further continue a value
        if (!open_.empty()) {
            const std::string_view above = take_line(rest);
            if (!trim(above.substr(0, above.find(" #"))).ends_with(':'))
                deepest = above.find_first_not_of(" -");
            ++number;
        }
        for (; number <= static_cast<std::size_t>(mark.line); ++number) {
            const std::string_view indented = take_line(rest);
            const std::string_view line = trim(indented);
            if (indented.find_first_not_of(' ') > deepest || !lacks_key(line)) continue;
            const char* remedy = line.starts_with("//")                     ? "a comment starts with '#'"
                                 : line.find(':') != std::string_view::npos ? "put a blank after its ':'"
                                                                            : "write it as 'key: value'";
            refuse_syntax(source_, source_.place.at(number),
                          quote(line) + " is no key with a value; " + remedy, number);
        }
    }

    [[nodiscard]] std::string_view token_at(std::size_t offset) const {
        return text_.substr(offset, text_.find_first_of(token_ends, offset) - offset);
    }

    [[nodiscard]] std::string alias_name(const YAML::Mark& mark) const {
        return std::string(token_at(offset_of(mark)).substr(1));
    }

    /// The offset of a value's content, after its anchor and its tag, and any comments among them.
    [[nodiscard]] std::size_t skip_properties(std::size_t offset) const {
        while (offset < text_.size() &&
               (text_[offset] == '&' || text_[offset] == '!' || text_[offset] == '#')) {
            offset = text_.find_first_of(text_[offset] == '#' ? "\n" : token_ends, offset);
            offset = std::min(text_.find_first_not_of(white_space, offset), text_.size());
        }
        return offset;
    }

    /// The spelling of null that stands at `offset`; empty if there is none, or if it is the next key.
    [[nodiscard]] std::string_view null_word_at(std::size_t offset) const {
        for (const std::string_view word : {"~", "null", "Null", "NULL"}) {
            if (!text_.substr(offset).starts_with(word)) continue;
            const std::size_t next = text_.find_first_not_of(" \t", offset + word.size());
            const std::string_view followers = expects_key() ? "\r\n#,]}:" : "\r\n#,]}";
            if (next == std::string_view::npos || followers.find(text_[next]) != std::string_view::npos)
                return word;
        }
        return {};
    }

    /// Steps back over blank lines and comments to just after the `:` or `-` that lacks its value.
    [[nodiscard]] YAML::Mark end_of_previous_token(YAML::Mark mark) const {
        for (std::string_view before = text_.substr(0, offset_of(mark));; --mark.line) {
            const std::size_t line_start = before.rfind('\n') + 1;
            const std::string_view line = before.substr(line_start);
            const std::size_t comment = line.starts_with('#') ? 0 : line.find(" #");
            const std::size_t length = line.substr(0, comment).find_last_not_of(white_space) + 1;
            if (length != 0 || line_start == 0) {
                mark.pos = static_cast<int>(line_start + length);
                mark.column = static_cast<int>(length);
                return mark;
            }
            before = before.substr(0, line_start - 1);
        }
    }

    /// The index of the quote that closes the one which `text` starts with, or npos.
    static std::size_t closing_quote(std::string_view text) {
        for (std::size_t at = 1; at < text.size(); ++at) {
            const bool is_escape = text[0] == '"' ? text[at] == '\\' : text.substr(at).starts_with("''");
            if (is_escape) {
                ++at;
            } else if (text[at] == text[0]) {
                return at;
            }
        }
        return std::string_view::npos;
    }

    const SourceText& source_;
    std::string_view text_;
    EventSink& sink_;
    bool is_first_document_ = true;
    std::vector<Collection> open_;
    std::string anchor_;          // the anchor of the next value
    YAML::Mark previous_;         // where the previous value starts
    std::size_t counted_to_ = 0;  // the offset whose column is `column_`
    std::size_t column_ = 1;
};

}  // namespace

SharedNode parse(const SourceText& source) {
    refuse_excess_punctuation(source);
    refuse_forbidden_characters(source);
    return build_tree(source,
                      [](const SourceText& text, EventSink& sink) { YamlCppParser(text, sink).read(); });
}

}  // namespace triptych::yaml
