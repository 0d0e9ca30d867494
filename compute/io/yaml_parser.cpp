// Builds yaml::Node trees from libyaml's events, within limits on nesting, size and alias expansion.

#include <fmt/core.h>
#include <yaml.h>

#include <algorithm>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "compute/common/lines.hpp"
#include "compute/common/text.hpp"
#include "compute/io/yaml.hpp"

namespace triptych::yaml {
namespace {

constexpr int max_depth = 64;
constexpr std::size_t max_held_values = 20'000'000;
constexpr std::size_t small_tree_values = 100'000;  // about 20 MB; beyond it, a long text is counted first
constexpr std::size_t max_aliased_values = 10'000'000;
constexpr std::size_t max_aliased_bytes = std::size_t{256} << 20;

std::string text_of(const yaml_char_t* text) {
    return text != nullptr ? reinterpret_cast<const char*>(text) : "";
}

/// Whether the two would be a number if a decimal comma joined them.
bool fit_together(const Node& whole, const Node& fraction) {
    return whole.text.find_first_not_of("+-0123456789") == std::string::npos && !whole.text.empty() &&
           fraction.text.find_first_of("0123456789") == 0 && parse_real(whole.text + "." + fraction.text);
}

/// The number of the first line that holds anything, if that is plain words; else 0.
std::size_t title_line(std::string_view text) {
    for (std::size_t number = 1; !text.empty(); ++number) {
        const std::string_view line = trim(take_line(text));
        if (line.empty() || line[0] == '#') continue;
        return line.find_first_of("-%[{") != 0 && line.find(':') == std::string_view::npos ? number : 0;
    }
    return 0;
}

/// The end of a message about `line`, if white space that cannot be seen may be the cause; else empty.
std::string white_space_hint(std::string_view line) {
    const bool is_tab_indented = line.find('\t') < line.find_first_not_of(" \t-");
    return is_tab_indented ? "; the line is indented with a tab, and YAML takes only blanks there"
                           : odd_blank_hint(line);
}

/// Whether the text is in the letters of a picture of cells, where prose has others.
bool is_picture(std::string_view text) {
    return text.find_first_not_of("0123456789./Bb \n") == std::string_view::npos;
}

class Parser {
public:
    Parser(const SourceText& source, const std::function<void(const Node&)>& take_item)
        : source_(source), take_item_(take_item) {
        if (yaml_parser_initialize(&parser_) == 0) throw std::bad_alloc();
        yaml_parser_set_input_string(&parser_, reinterpret_cast<const unsigned char*>(source.text.data()),
                                     source.text.size());
    }
    Parser(const Parser&) = delete;
    Parser& operator=(const Parser&) = delete;
    ~Parser() {
        yaml_event_delete(&event_);
        yaml_parser_delete(&parser_);
    }

    SharedNode document() {
        SharedNode root =
            std::make_shared<const Node>(Node{Node::Kind::null, source_.place.at(1), {}, {}, {}});
        next();
        while (next() == YAML_DOCUMENT_START_EVENT) {
            next();
            SharedNode found = value(0);
            if (!found->is_null() && !root->is_null()) {
                throw InputError(found->place, "a second YAML document starts here; a file holds only one");
            }
            if (!found->is_null()) root = std::move(found);
            next();
        }
        return root;
    }

private:
    /// With every alias written out.
    struct Bulk {
        std::size_t values = 0;
        std::size_t bytes = 0;
    };

    struct Anchored {
        SharedNode node;
        Bulk bulk;
        int depth = 0;  // of what lies below it
    };

    yaml_event_type_t next() {
        previous_end_ = event_.end_mark.index;
        yaml_event_delete(&event_);
        if (yaml_parser_parse(&parser_, &event_) == 0) fail();
        return event_.type;
    }

    [[noreturn]] void fail() const {
        if (parser_.error == YAML_MEMORY_ERROR) throw std::bad_alloc();
        SourceLocation place = place_of(parser_.problem_mark);
        if (parser_.error == YAML_READER_ERROR) {
            const std::string_view before = std::string_view(source_.text).substr(0, parser_.problem_offset);
            place = source_.place.at(1 + static_cast<std::size_t>(std::ranges::count(before, '\n')));
        }
        std::string cause = fmt::format("not valid YAML: {}", parser_.problem);
        if (parser_.context != nullptr) {
            cause +=
                fmt::format(" {} that starts on line {}", parser_.context, parser_.context_mark.line + 1);
        }
        // A line that is not understood often shows only on the next one.
        for (const std::size_t line : {std::size_t{place.line}, parser_.context_mark.line + 1,
                                       std::max<std::size_t>(place.line, 2) - 1}) {
            if (const std::string hint = white_space_hint(line_of(source_.text, line)); !hint.empty())
                throw InputError(source_.place.at(line), cause + hint);
        }
        if (const std::size_t title = title_line(source_.text); title != 0 && title < place.line)
            cause += fmt::format("; if line {} is a title, put '#' in front of it", title);
        throw InputError(place, cause);
    }

    [[nodiscard]] SourceLocation place_of(const yaml_mark_t& mark) const {
        return source_.place.at(mark.line + 1, mark.column + 1);
    }

    /// The value that starts at the current event.
    SharedNode value(int depth) {
        const SourceLocation place = place_of(event_.start_mark);
        if (event_.type == YAML_ALIAS_EVENT) return alias(place, depth);
        hold_value();
        if (held_values_ == small_tree_values && std::exchange(may_have_too_many_, false))
            Parser(source_, take_item_).count_values();
        const int deepest_before = std::exchange(deepest_, 0);
        reach(depth, place);
        const Bulk before = read_;
        ++read_.values;
        auto node = std::make_shared<Node>();
        node->place = place;
        std::string anchor;
        if (event_.type == YAML_SCALAR_EVENT) {
            anchor = text_of(event_.data.scalar.anchor);
            read_scalar(*node);
            read_.bytes += node->text.size();
        } else if (event_.type == YAML_SEQUENCE_START_EVENT) {
            anchor = text_of(event_.data.sequence_start.anchor);
            read_list(*node, depth);
        } else {
            anchor = text_of(event_.data.mapping_start.anchor);
            read_map(*node, depth);
        }
        if (!anchor.empty()) {
            anchors_[anchor] = {
                node, {read_.values - before.values, read_.bytes - before.bytes}, deepest_ - depth};
            anchored_until_ = held_values_;
        }
        deepest_ = std::max(deepest_, deepest_before);
        node->anchor = std::move(anchor);
        return node;
    }

    /// Only refuses a text with too many values, before its tree takes gigabytes.
    void count_values() {
        bool lets_items_go = false;
        for (int depth = 0; next() != YAML_STREAM_END_EVENT;) {
            const bool opens_list = event_.type == YAML_SEQUENCE_START_EVENT;
            const bool opens = opens_list || event_.type == YAML_MAPPING_START_EVENT;
            if (event_.type == YAML_SEQUENCE_END_EVENT || event_.type == YAML_MAPPING_END_EVENT) --depth;
            if (!opens && event_.type != YAML_SCALAR_EVENT) continue;
            if (depth == 0) lets_items_go = opens_list && take_item_;
            if (depth == 1 && lets_items_go) held_values_ = 0;
            hold_value();
            if (opens) reach(depth++, place_of(event_.start_mark));
        }
    }

    void hold_value() {
        if (++held_values_ > max_held_values) {
            throw InputError(place_of(event_.start_mark),
                             fmt::format("more values than the limit of {}", max_held_values));
        }
    }

    /// Whether only one letter of this line, such as a comma, parts the current event from the one before.
    [[nodiscard]] bool follows_closely() const {
        return event_.start_mark.index == previous_end_ + 1 && event_.start_mark.column != 0;
    }

    void reach(int depth, const SourceLocation& place) {
        if (depth > max_depth)
            throw InputError(place, fmt::format("nested deeper than the limit of {}", max_depth));
        deepest_ = std::max(deepest_, depth);
    }

    SharedNode alias(const SourceLocation& place, int depth) {
        const std::string name = text_of(event_.data.alias.anchor);
        const auto found = anchors_.find(name);
        if (found == anchors_.end())
            throw InputError(place, "no anchor " + quote("&" + name) + " stands above this alias");
        reach(depth + found->second.depth, place);
        for (Bulk* sum : {&read_, &aliased_}) {
            sum->values += found->second.bulk.values;
            sum->bytes += found->second.bulk.bytes;
        }
        if (aliased_.values > max_aliased_values || aliased_.bytes > max_aliased_bytes) {
            throw InputError(place,
                             fmt::format("aliases expand beyond the limit of {} values or {} MiB of text",
                                         max_aliased_values, max_aliased_bytes >> 20));
        }
        return found->second.node;
    }

    void read_scalar(Node& node) const {
        const auto& scalar = event_.data.scalar;
        node.text.assign(reinterpret_cast<const char*>(scalar.value), scalar.length);
        const bool null_word = node.text.empty() || node.text == "~" || node.text == "null" ||
                               node.text == "Null" || node.text == "NULL";
        node.kind =
            scalar.style == YAML_PLAIN_SCALAR_STYLE && null_word ? Node::Kind::null : Node::Kind::scalar;
        if (scalar.style == YAML_PLAIN_SCALAR_STYLE) refuse_false_blank(node);
        if (event_.start_mark.line == event_.end_mark.line || scalar.style == YAML_LITERAL_SCALAR_STYLE)
            return;
        const std::string_view text = trim(node.text);
        const bool is_joined =
            scalar.style == YAML_FOLDED_SCALAR_STYLE || text.find('\n') == std::string_view::npos;
        if (is_joined && text.find(' ') != std::string_view::npos && is_picture(text))
            throw InputError(node.place,
                             "YAML joins these lines into one, with blanks between them; to keep the rows "
                             "of a picture apart, write '|' after its key");
    }

    /// YAML takes an odd blank for a letter. As indentation, or after `-` or a key, it changes the structure.
    static void refuse_false_blank(const Node& node) {
        const std::string_view text = node.text;
        if (std::ranges::all_of(text, [](unsigned char letter) { return letter < 0x80; })) return;
        const std::size_t word_end = text.find_first_of(": ");
        const std::size_t after_key =
            word_end != std::string_view::npos && text[word_end] == ':' ? word_end + 1 : 0;
        for (const std::size_t at : {std::size_t{text[0] == '-' ? 1U : 0U}, after_key}) {
            for (const auto& [blank, name] : odd_blanks) {
                if (text.substr(at).starts_with(blank))
                    throw InputError(node.place,
                                     "YAML reads " + quote(text) + " as one word" + odd_blank_hint(blank));
            }
        }
    }

    [[noreturn]] static void refuse_comma(const Node& whole, const Node& fraction) {
        throw InputError(
            whole.place,
            fmt::format("a comma parts the values within brackets; if {0},{1} is one number, write {0}.{1}",
                        whole.text, fraction.text));
    }

    /// `[0,5]` is two items, but nobody starts one with a needless 0.
    static void refuse_parted_number(const Node& whole, const Node& fraction) {
        if (fraction.text.starts_with('0') && fraction.text.find_first_of("0123456789", 1) == 1 &&
            fit_together(whole, fraction))
            refuse_comma(whole, fraction);
    }

    void read_list(Node& node, int depth) {
        node.kind = Node::Kind::list;
        while (next() != YAML_SEQUENCE_END_EVENT) {
            const bool is_close = follows_closely() && !node.items.empty();
            SharedNode item = value(depth + 1);
            if (is_close) refuse_parted_number(*node.items.back(), *item);
            if (depth == 0 && take_item_) {
                take_item_(*item);
                held_values_ = anchored_until_;
            } else {
                node.items.push_back(std::move(item));
            }
        }
    }

    void read_map(Node& node, int depth) {
        node.kind = Node::Kind::map;
        std::vector<SharedNode> merged;
        while (next() != YAML_MAPPING_END_EVENT) {
            const bool is_close = follows_closely() && !node.entries.empty();
            SharedNode key = value(depth + 1);
            if (key->is_list() || key->is_map()) key->refuse("a key", "text");
            next();
            SharedNode content = value(depth + 1);
            // To YAML, `{p: 0,5}` has a second key, 5, with no value.
            if (is_close && content->is_null() && fit_together(*node.entries.back().value, *key))
                refuse_comma(*node.entries.back().value, *key);
            if (key->text != "<<") {
                node.entries.push_back({std::move(key), std::move(content)});
            } else if (content->is_list()) {
                merged.insert(merged.end(), content->items.begin(), content->items.end());
            } else {
                merged.push_back(std::move(content));
            }
        }
        const bool plainly_distinct =
            node.entries.size() == 2 && node.entries[0].key->text != node.entries[1].key->text;
        if (!plainly_distinct || !merged.empty()) settle_keys(node, merged);
    }

    /// Refuses a repeated key, and adds the keys of `<<` mappings that the node lacks.
    static void settle_keys(Node& node, const std::vector<SharedNode>& merged) {
        std::unordered_set<std::string_view> seen;
        for (const Entry& entry : node.entries) {
            if (!seen.insert(entry.key->text).second) {
                throw InputError(entry.key->place, "the key " + quote(entry.key->text) + " is given twice");
            }
        }
        for (const SharedNode& other : merged) {
            if (!other->is_map()) other->refuse("what '<<' merges", "a mapping");
            for (const Entry& entry : other->entries) {
                if (seen.insert(entry.key->text).second) node.entries.push_back(entry);
            }
        }
    }

    const SourceText& source_;
    const std::function<void(const Node&)>& take_item_;
    yaml_parser_t parser_{};
    yaml_event_t event_{};
    std::size_t previous_end_ = 0;  // in letters
    std::unordered_map<std::string, Anchored> anchors_;
    Bulk read_, aliased_;
    int deepest_ = 0;  // within the value that is being read
    std::size_t held_values_ = 0;
    std::size_t anchored_until_ = 0;  // so many may be held by anchors, when their items are let go
    bool may_have_too_many_ = source_.text.size() > max_held_values;
};

}  // namespace

SharedNode parse(const SourceText& source, const std::function<void(const Node&)>& take_item) {
    return Parser(source, take_item).document();
}

}  // namespace triptych::yaml
