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

    /// The value under `key`, in any letter case; null if there is none, or if it is empty.
    [[nodiscard]] const Node* find(std::string_view key) const;
    /// The same under a name that the user chose, in which case counts.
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

SharedNode scalar(std::string text, SourceLocation place = {});
SharedNode number(double value);
SharedNode triple(const std::array<double, 3>& values);
SharedNode list(std::vector<SharedNode> items, SourceLocation place = {});
SharedNode map(std::vector<Entry> entries);

/// Parses one document. If it is a list and `take_item` is given, the items go there one by one and the
/// list comes back empty, so that a long file needs no tree.
SharedNode parse(const SourceText& source, const std::function<void(const Node&)>& take_item = {});

/// The node on one line, in a form that `parse` reads back as the same value.
std::string to_flow_text(const Node& node);
/// Wherever they were written. Either may be null.
bool have_same_text(const SharedNode& one, const SharedNode& other);

}  // namespace triptych::yaml
