// What the two YAML parsers share. Each turns its library's events into calls of an EventSink, and
// `build_tree` makes nodes of those, so that the same limits and checks hold for every file.
#pragma once

#include "compute/io/yaml.hpp"

namespace triptych::yaml {

/// The most values that a tree may hold.
constexpr std::size_t max_values = 20'000'000;

/// What is known of any value at its first character.
struct ValueStart {
    SourceLocation place;
    std::string anchor{};
    bool follows_bare_comma = false;  ///< only a comma, with no blank, parts it from the previous value
};

struct ScalarEvent {
    enum class Style : std::uint8_t { plain, quoted, literal, folded };

    std::string text{};
    Style style = Style::plain;
    bool spans_lines = false;
};

/// Receives the values of a text in the order in which they are written. Any call may throw InputError.
class EventSink {
public:
    virtual ~EventSink() = default;

    virtual void scalar(ValueStart&& start, ScalarEvent&& scalar) = 0;
    /// `name` is that of the anchor which the alias refers to.
    virtual void alias(const ValueStart& start, const std::string& name) = 0;
    /// Starts a list or a mapping. Keys and values alternate in a mapping.
    virtual void open(ValueStart&& start, Node::Kind kind) = 0;
    virtual void close() = 0;
};

using EventSource = void (*)(const SourceText& source, EventSink& sink);

/// Builds the tree of the events that `read_events` finds in `source`. With `take_item` it streams, as
/// `stream_list` describes.
SharedNode build_tree(const SourceText& source, EventSource read_events, const ItemCallback& take_item = {});

[[noreturn]] void refuse_value_count(const SourceLocation& place);
[[noreturn]] void refuse_depth(const SourceLocation& place);
[[noreturn]] void refuse_unknown_anchor(const SourceLocation& place, const std::string& name);
/// Throws "not valid YAML: `problem`", with a hint if a tab, an invisible character or a title is the likely
/// cause. `context_line` is where the construct at fault starts.
[[noreturn]] void refuse_syntax(const SourceText& source, const SourceLocation& place,
                                std::string_view problem, std::size_t context_line);

}  // namespace triptych::yaml
