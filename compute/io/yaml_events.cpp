#include "compute/io/yaml_events.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "compute/common/lines.hpp"
#include "compute/common/text.hpp"

namespace triptych::yaml {
namespace {

constexpr std::size_t max_depth = 64;
constexpr std::size_t small_tree_values = 100'000;  // about 20 MB; beyond it, a long text is counted first
constexpr std::size_t max_aliased_values = 10'000'000;
constexpr std::size_t max_aliased_bytes = std::size_t{256} << 20;

/// The number of the first line with content, if that line is plain words; else 0.
std::size_t title_line(std::string_view text) {
    for (std::size_t number = 1; !text.empty(); ++number) {
        const std::string_view line = trim(take_line(text));
        if (line.empty() || line[0] == '#') continue;
        return line.find_first_of("-%[{") != 0 && line.find(':') == std::string_view::npos ? number : 0;
    }
    return 0;
}

/// The end of a message about `line`, if invisible white space may be the cause; else empty.
std::string white_space_hint(std::string_view line) {
    const bool is_tab_indented = line.find('\t') < line.find_first_not_of(" \t-");
    return is_tab_indented ? "; the line is indented with a tab, and YAML takes only blanks there"
                           : odd_blank_hint(line);
}

/// YAML takes an odd blank for part of a word. As indentation, or after `-` or a key, that changes the
/// structure.
void refuse_odd_blank(const Node& node) {
    const std::string_view text = node.text;
    if (std::ranges::all_of(text, [](unsigned char byte) { return byte < 0x80; })) return;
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

/// Refuses a scalar of several lines that looks like a picture of cells whose rows YAML has joined.
void refuse_folded_picture(const Node& node, ScalarEvent::Style style) {
    if (style == ScalarEvent::Style::literal) return;
    const std::string_view text = trim(node.text);
    const bool is_joined = style == ScalarEvent::Style::folded || text.find('\n') == std::string_view::npos;
    const bool is_picture = text.find_first_not_of("0123456789./Bb \n") == std::string_view::npos;
    if (is_joined && is_picture && text.find(' ') != std::string_view::npos)
        throw InputError(node.place,
                         "YAML joins these lines into one, with blanks between them; to keep the rows "
                         "of a picture apart, write '|' after its key");
}

/// Refuses two neighbouring values that would be one number if the comma between them were a decimal mark.
void refuse_decimal_comma(const Node& integer_part, const Node& fraction) {
    const std::string& digits = integer_part.text;
    if (digits.empty() || digits.find_first_not_of("+-0123456789") != std::string::npos ||
        fraction.text.find_first_of("0123456789") != 0 || !parse_real(digits + "." + fraction.text))
        return;
    throw InputError(
        integer_part.place,
        fmt::format("a comma parts the values within brackets; if {0},{1} is one number, write {0}.{1}",
                    digits, fraction.text));
}

/// Refuses a repeated key, and adds the keys of the `<<` mappings that the node lacks.
void merge_keys(Node& node, const std::vector<SharedNode>& merged) {
    // Every mapping of a cell space has two keys, and a set for each would be slow.
    if (merged.empty() && node.entries.size() == 2 && node.entries[0].key->text != node.entries[1].key->text)
        return;
    std::unordered_set<std::string_view> seen;
    for (const Entry& entry : node.entries) {
        if (!seen.insert(entry.key->text).second)
            throw InputError(entry.key->place, "the key " + quote(entry.key->text) + " is given twice");
    }
    for (const SharedNode& other : merged) {
        if (!other->is_map()) other->refuse("what '<<' merges", "a mapping");
        for (const Entry& entry : other->entries) {
            if (seen.insert(entry.key->text).second) node.entries.push_back(entry);
        }
    }
}

/// Refuses a text with too many values before its tree takes gigabytes. It builds nothing.
class ValueCounter final : public EventSink {
public:
    explicit ValueCounter(bool is_streaming) : is_streaming_(is_streaming) {}

    void scalar(ValueStart&& start, ScalarEvent&&) override { count(start.place); }
    void alias(const ValueStart&, const std::string&) override {}
    void open(ValueStart&& start, Node::Kind) override {
        count(start.place);
        if (depth_++ > max_depth) refuse_depth(start.place);
    }
    void close() override { --depth_; }

private:
    void count(const SourceLocation& place) {
        if (is_streaming_ && depth_ == 1) values_ = 0;
        if (++values_ > max_values) refuse_value_count(place);
    }

    bool is_streaming_;
    std::size_t depth_ = 0;
    std::size_t values_ = 0;
};

class TreeBuilder final : public EventSink {
public:
    TreeBuilder(const SourceText& source, EventSource read_events, const ItemCallback& take_item)
        : source_(source), read_events_(read_events), take_item_(take_item) {}

    SharedNode build() {
        try {
            read_events_(source_, *this);
        } catch (const StopStreaming&) {
            return open_.front().node;
        }
        return root_;
    }

    void scalar(ValueStart&& start, ScalarEvent&& scalar) override {
        const Size before = total_;
        const bool follows_bare_comma = start.follows_bare_comma;
        std::shared_ptr<Node> node = make_node(std::move(start), Node::Kind::scalar);
        node->text = std::move(scalar.text);
        const std::string_view text = node->text;
        if (scalar.style == ScalarEvent::Style::plain) {
            if (text.empty() || text == "~" || text == "null" || text == "Null" || text == "NULL")
                node->kind = Node::Kind::null;
            refuse_odd_blank(*node);
        }
        if (scalar.spans_lines) refuse_folded_picture(*node, scalar.style);
        total_.bytes += text.size();
        if (!node->anchor.empty()) register_anchor(node, before, 0);
        attach(std::move(node), 0, follows_bare_comma);
    }

    void alias(const ValueStart& start, const std::string& name) override {
        const auto found = anchors_.find(name);
        if (found == anchors_.end()) refuse_unknown_anchor(start.place, name);
        const auto& [node, size, height] = found->second;
        if (open_.size() + height > max_depth) refuse_depth(start.place);
        for (Size* sum : {&total_, &aliased_}) {
            sum->values += size.values;
            sum->bytes += size.bytes;
        }
        if (aliased_.values > max_aliased_values || aliased_.bytes > max_aliased_bytes) {
            throw InputError(start.place,
                             fmt::format("aliases expand beyond the limit of {} values or {} MiB of text",
                                         max_aliased_values, max_aliased_bytes >> 20));
        }
        attach(node, height, start.follows_bare_comma);
    }

    void open(ValueStart&& start, Node::Kind kind) override {
        const Size before = total_;
        open_.push_back({.node = make_node(std::move(start), kind), .before = before});
        if (take_item_ && open_.size() == 1 && kind == Node::Kind::map) throw StopStreaming();
    }

    void close() override {
        Collection closed = std::move(open_.back());
        open_.pop_back();
        if (closed.node->is_map()) merge_keys(*closed.node, closed.merged);
        if (!closed.node->anchor.empty()) register_anchor(closed.node, closed.before, closed.height);
        attach(std::move(closed.node), closed.height, false);
    }

private:
    /// Thrown through the parser to end it early.
    struct StopStreaming : std::exception {};

    /// The size of a tree with every alias written out.
    struct Size {
        std::size_t values = 0;
        std::size_t bytes = 0;
    };

    struct Anchored {
        SharedNode node;
        Size size;
        std::size_t height = 0;  // the number of levels below the node
    };

    /// A list or a mapping that is not closed yet.
    struct Collection {
        std::shared_ptr<Node> node;
        Size before;             // `total_` when it was opened
        std::size_t height = 0;  // the number of levels below the node
        SharedNode key{};        // set between a key and its value
        bool key_follows_bare_comma = false;
        std::vector<SharedNode> merged{};  // the values of `<<`
    };

    std::shared_ptr<Node> make_node(ValueStart&& start, Node::Kind kind) {
        if (++held_values_ > max_values) refuse_value_count(start.place);
        if (held_values_ == small_tree_values && std::exchange(may_have_too_many_, false)) {
            ValueCounter counter(static_cast<bool>(take_item_));
            read_events_(source_, counter);
        }
        if (open_.size() > max_depth) refuse_depth(start.place);
        ++total_.values;
        auto node = std::make_shared<Node>();
        node->kind = kind;
        node->place = std::move(start.place);
        if (!start.anchor.empty()) node->anchor = std::move(start.anchor);
        return node;
    }

    void register_anchor(const SharedNode& node, Size before, std::size_t height) {
        anchors_[node->anchor] = {node, {total_.values - before.values, total_.bytes - before.bytes}, height};
        held_by_anchors_ = held_values_;
    }

    /// Adds a finished value to the innermost open collection, or makes it the root.
    void attach(SharedNode value, std::size_t height, bool follows_bare_comma) {
        if (open_.empty()) {
            if (value->is_null()) return;
            if (!root_->is_null())
                throw InputError(value->place, "a second YAML document starts here; a file holds only one");
            root_ = std::move(value);
            return;
        }
        Collection& parent = open_.back();
        parent.height = std::max(parent.height, height + 1);
        if (parent.node->is_list()) {
            add_item(*parent.node, std::move(value), follows_bare_comma);
        } else if (parent.key) {
            add_entry(parent, std::move(value));
        } else {
            if (value->is_list() || value->is_map()) value->refuse("a key", "text");
            parent.key = std::move(value);
            parent.key_follows_bare_comma = follows_bare_comma;
        }
    }

    void add_item(Node& list, SharedNode item, bool follows_bare_comma) {
        // `[0,5]` is two items, but nobody starts an item with a needless 0, as in `[0,05]`.
        if (follows_bare_comma && !list.items.empty() && item->text.starts_with('0') &&
            item->text.find_first_of("0123456789", 1) == 1)
            refuse_decimal_comma(*list.items.back(), *item);
        if (take_item_ && open_.size() == 1) {
            if (!take_item_(*item)) throw StopStreaming();
            held_values_ = held_by_anchors_;
        } else {
            list.items.push_back(std::move(item));
        }
    }

    static void add_entry(Collection& mapping, SharedNode value) {
        SharedNode key = std::exchange(mapping.key, nullptr);
        std::vector<Entry>& entries = mapping.node->entries;
        // To YAML, `{p: 0,5}` has a second key, 5, with no value.
        if (mapping.key_follows_bare_comma && !entries.empty() && value->is_null())
            refuse_decimal_comma(*entries.back().value, *key);
        if (key->text != std::string_view("<<")) {
            entries.push_back({std::move(key), std::move(value)});
        } else if (value->is_list()) {
            mapping.merged.insert(mapping.merged.end(), value->items.begin(), value->items.end());
        } else {
            mapping.merged.push_back(std::move(value));
        }
    }

    const SourceText& source_;
    EventSource read_events_;
    const ItemCallback& take_item_;
    SharedNode root_ = std::make_shared<const Node>(Node{Node::Kind::null, source_.place.at(1), {}, {}, {}});
    std::vector<Collection> open_;
    std::unordered_map<std::string, Anchored> anchors_;
    Size total_, aliased_;
    std::size_t held_values_ = 0;
    std::size_t held_by_anchors_ = 0;  // at most so many values outlive the streamed items
    bool may_have_too_many_ = source_.text.size() > max_values;
};

}  // namespace

SharedNode build_tree(const SourceText& source, EventSource read_events, const ItemCallback& take_item) {
    return TreeBuilder(source, read_events, take_item).build();
}

void refuse_value_count(const SourceLocation& place) {
    throw InputError(place, fmt::format("more values than the limit of {}", max_values));
}

void refuse_depth(const SourceLocation& place) {
    throw InputError(place, fmt::format("nested deeper than the limit of {}", max_depth));
}

void refuse_unknown_anchor(const SourceLocation& place, const std::string& name) {
    throw InputError(place, "no anchor " + quote("&" + name) +
                                " stands above this alias; if it is text that starts with '*', quote it");
}

void refuse_syntax(const SourceText& source, const SourceLocation& place, std::string_view problem,
                   std::size_t context_line) {
    std::string cause = fmt::format("not valid YAML: {}", problem);
    // A line that is not understood often shows only on the next one.
    for (const std::size_t line :
         {std::size_t{place.line}, context_line, std::max<std::size_t>(place.line, 2) - 1}) {
        if (const std::string hint = white_space_hint(line_of(source.text, line)); !hint.empty())
            throw InputError(source.place.at(line), cause + hint);
    }
    if (const std::size_t title = title_line(source.text); title != 0 && title <= place.line)
        cause += fmt::format("; if line {} is a title, put '#' in front of it", title);
    throw InputError(place, cause);
}

}  // namespace triptych::yaml
