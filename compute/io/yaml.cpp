#include "compute/io/yaml.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "compute/common/text.hpp"

namespace triptych::yaml {
namespace {

std::string describe(const Node& node) {
    switch (node.kind) {
        case Node::Kind::scalar: return quote(node.text);
        case Node::Kind::list: return fmt::format("a list of {}", node.items.size());
        case Node::Kind::map: return "a mapping";
        default: return "empty";
    }
}

}  // namespace

const Node* Node::find(std::string_view key) const {
    const Node* found = nullptr;
    for (const Entry& entry : entries) {
        if (!is_same_word(entry.key->text, key)) continue;
        if (found != nullptr)
            throw InputError(entry.key->place, "the key " + quote(entry.key->text) + " is given twice");
        found = entry.value.get();
    }
    return found == nullptr || found->is_null() ? nullptr : found;
}

const Node* Node::find_named(std::string_view name) const {
    for (const Entry& entry : entries) {
        if (entry.key->text == name) return entry.value->is_null() ? nullptr : entry.value.get();
    }
    return nullptr;
}

const Node& Node::require(std::string_view key, std::string_view what) const {
    if (!is_map()) refuse(what, fmt::format("a mapping with '{}'", key));
    const Node* value = find(key);
    if (value == nullptr) throw InputError(place, fmt::format("{} has no '{}'", what, key));
    return *value;
}

void Node::expect_keys(std::initializer_list<std::string_view> known, std::string_view what) const {
    if (!is_map()) refuse(what, "a mapping");
    for (const Entry& entry : entries) {
        const auto is_it = [&](std::string_view key) { return is_same_word(key, entry.key->text); };
        if (std::ranges::none_of(known, is_it))
            throw InputError(entry.key->place, fmt::format("unknown key {} in {}; {}", quote(entry.key->text),
                                                           what, suggest(entry.key->text, known)));
        refuse_blank(entry);
    }
}

const std::string& Node::as_text(std::string_view what) const {
    if (!is_scalar()) refuse(what, "text");
    return text;
}

const std::vector<SharedNode>& Node::as_list(std::string_view what) const {
    if (!is_list() && !is_null()) refuse(what, "a list");
    return items;
}

bool Node::as_flag(std::string_view what) const {
    const std::string word = lower_case(text);
    if (word == "true" || word == "yes" || word == "on" || word == "1") return true;
    if (word == "false" || word == "no" || word == "off" || word == "0") return false;
    refuse(what, "true or false");
}

std::int64_t Node::as_integer(std::string_view what, std::int64_t min, std::int64_t max) const {
    const auto value = parse_integer(text);
    if (!value || *value < min || *value > max)
        refuse(what, fmt::format("a whole number from {} to {}", min, max));
    // Only counts get large enough to be written in groups.
    if (min >= 0 && *value > 0 && *value < 1000 && 1000 * *value <= max &&
        trim(text) == fmt::format("{}.000", *value)) {
        throw InputError(place, fmt::format("{0} is {1}.000, where the point could be a decimal mark or "
                                            "group thousands; write {1} or {1}000",
                                            what, *value));
    }
    return *value;
}

double Node::as_real(std::string_view what, double min, double max) const {
    const auto value = parse_real(text);
    if (value && *value >= min && *value <= max) return *value;
    if (!value && min <= -1e100) refuse(what, "a number");
    refuse(what, fmt::format("a number from {} to {}", min, max));
}

std::array<double, 3> Node::as_triple(std::string_view what, double min, double max) const {
    if (items.size() != 3) refuse(what, "three numbers, [x, y, z]");
    return {items[0]->as_real(what, min, max), items[1]->as_real(what, min, max),
            items[2]->as_real(what, min, max)};
}

void Node::refuse(std::string_view what, std::string_view expected) const {
    throw InputError(place, fmt::format("{} must be {}, not {}{}", what, expected, describe(*this),
                                        has_ambiguous_comma(text)
                                            ? "; its comma could be a decimal mark or group thousands, so "
                                              "write a decimal point, or the digits ungrouped"
                                            : ""));
}

void refuse_blank(const Entry& entry) {
    if (entry.value->is_null() && entry.value->text.empty())
        throw InputError(entry.key->place,
                         quote(entry.key->text) + " has no value; give it one, or remove the key");
}

SharedNode scalar(std::string text, SourceLocation place) {
    return std::make_shared<const Node>(Node{Node::Kind::scalar, std::move(place), std::move(text), {}, {}});
}

SharedNode number(double value) {
    return scalar(fmt::format("{}", value));
}

SharedNode triple(const std::array<double, 3>& values) {
    return list({number(values[0]), number(values[1]), number(values[2])});
}

SharedNode list(std::vector<SharedNode> items, SourceLocation place) {
    return std::make_shared<const Node>(Node{Node::Kind::list, std::move(place), {}, std::move(items), {}});
}

SharedNode map(std::vector<Entry> entries) {
    return std::make_shared<const Node>(Node{Node::Kind::map, {}, {}, {}, std::move(entries)});
}

Entry entry(std::string_view key, SharedNode value) {
    return {scalar(std::string(key)), std::move(value)};
}

bool have_same_text(const SharedNode& one, const SharedNode& other) {
    if (one == other || !one || !other) return one == other;
    const auto are_same = [](const Entry& a, const Entry& b) {
        return a.key->text == b.key->text && have_same_text(a.value, b.value);
    };
    return one->kind == other->kind && one->text == other->text &&
           std::ranges::equal(one->items, other->items, have_same_text) &&
           std::ranges::equal(one->entries, other->entries, are_same);
}

}  // namespace triptych::yaml
