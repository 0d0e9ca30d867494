// YAML documents as immutable trees that know their source locations, with typed accessors, a reader and a
// writer.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <limits>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "compute/common/file.hpp"

namespace triptych::yaml {

struct Node;
/// Nodes never change once made, so aliases and copies of a scene share them.
using SharedNode = std::shared_ptr<const Node>;

struct Entry {
    SharedNode key;
    SharedNode value;
};

/// A YAML value that knows where it was written. Scalars stay text until somebody asks for a type, so
/// `1e-3` and `"0.5"` are numbers and long decimals keep their digits. In the accessors, `what` names the
/// value in the InputError that a wrong type or range gives.
struct Node {
    enum class Kind : std::uint8_t { null, scalar, list, map };

    Kind kind = Kind::null;
    SourceLocation place;
    std::string text;
    std::vector<SharedNode> items;
    std::vector<Entry> entries;
    std::string anchor{};  ///< the name after `&`, which aliases share

    [[nodiscard]] bool is_null() const { return kind == Kind::null; }
    [[nodiscard]] bool is_scalar() const { return kind == Kind::scalar; }
    [[nodiscard]] bool is_list() const { return kind == Kind::list; }
    [[nodiscard]] bool is_map() const { return kind == Kind::map; }

    /// The value under `key`, ignoring case. Null if the key is missing or its value is null.
    [[nodiscard]] const Node* find(std::string_view key) const;
    /// The value under a name that the user chose, matching case. Null if it is missing or null.
    [[nodiscard]] const Node* find_named(std::string_view name) const;
    [[nodiscard]] const Node& require(std::string_view key, std::string_view what) const;
    /// Checks that this is a mapping with no key but the `known` ones, and that none is left blank.
    void expect_keys(std::initializer_list<std::string_view> known, std::string_view what) const;

    [[nodiscard]] const std::string& as_text(std::string_view what) const;
    [[nodiscard]] const std::vector<SharedNode>& as_list(std::string_view what) const;
    [[nodiscard]] bool as_flag(std::string_view what) const;
    [[nodiscard]] std::int64_t as_integer(std::string_view what, std::int64_t min, std::int64_t max) const;
    [[nodiscard]] double as_real(std::string_view what, double min = -1e100, double max = 1e100) const;
    [[nodiscard]] std::array<double, 3> as_triple(std::string_view what, double min = -1e100,
                                                  double max = 1e100) const;

    /// Throws "`what` must be `expected`, not <this value>".
    [[noreturn]] void refuse(std::string_view what, std::string_view expected) const;
};

/// Throws InputError if nothing follows the key's colon. A written `null` passes, and asks for the default.
void refuse_blank(const Entry& entry);

SharedNode scalar(std::string text, SourceLocation place = {});
SharedNode number(double value);
SharedNode triple(const std::array<double, 3>& values);
SharedNode list(std::vector<SharedNode> items, SourceLocation place = {});
SharedNode map(std::vector<Entry> entries);
Entry entry(std::string_view key, SharedNode value);

/// Compares two trees by their text, ignoring source locations. Either pointer may be null.
bool have_same_text(const SharedNode& one, const SharedNode& other);

/// Parses one document with yaml-cpp. Throws InputError if it is broken or passes a limit.
SharedNode parse(const SourceText& source);

/// Receives one item of a streamed list, and returns whether to read on.
using ItemCallback = std::function<bool(const Node&)>;
/// Streams the items of a cell space's list to `take_item` with libyaml, and keeps none of them. Returns the
/// root without its contents. If the root is a mapping, nothing further is read.
SharedNode stream_list(const SourceText& source, const ItemCallback& take_item);

/// Writes the node on one line, in a form that `parse` reads back as the same value.
std::string to_flow_text(const Node& node);
/// Writes a mapping with a line for each key, and a further line for each item of a list of mappings.
std::string to_block_text(const std::vector<Entry>& entries);

}  // namespace triptych::yaml
