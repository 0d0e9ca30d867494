#include "compute/io/yaml_emitter.hpp"

#include <utf8.h>

#include <algorithm>
#include <stdexcept>

#include "compute/common/text.hpp"

namespace triptych::yaml {
namespace {

/// The Emitter would leave more unquoted, such as `a#b`, which `keep_if_commented` would take for a comment.
bool is_simple_word(std::string_view text) {
    return text != "-" && !is_same_word(text, "null") && std::ranges::all_of(text, [](unsigned char c) {
               return std::isalnum(c) != 0 || c == '.' || c == '_' || c == '-' || c == '+';
           });
}

void emit_scalar(YAML::Emitter& out, const std::string& text) {
    if (is_simple_word(text)) {
        out << text;
        return;
    }
    // The Emitter does not escape these by itself. YAML forbids the first, and PyYAML folds the others.
    for (const char* character : {"\x7F", "\u2028", "\u2029"}) {
        if (text.find(character) != std::string::npos) out << YAML::EscapeNonAscii;
    }
    // A file's name may be any bytes. Those that are not UTF-8 become U+FFFD.
    out << YAML::DoubleQuoted << utf8::replace_invalid(text);
}

std::string emitted_text(const YAML::Emitter& out) {
    if (!out.good()) throw std::logic_error("cannot write YAML: " + out.GetLastError());
    return {out.c_str(), out.size()};
}

}  // namespace

YAML::Emitter& operator<<(YAML::Emitter& out, const Node& node) {
    switch (node.kind) {
        case Node::Kind::null: return out << YAML::LowerNull << YAML::Null;
        case Node::Kind::scalar:
            if (!node.anchor.empty()) out << YAML::Anchor(node.anchor);
            emit_scalar(out, node.text);
            return out;
        case Node::Kind::list:
            out << YAML::Flow << YAML::BeginSeq;
            for (const SharedNode& item : node.items) out << *item;
            return out << YAML::EndSeq;
        case Node::Kind::map: break;
    }
    out << YAML::Flow << YAML::BeginMap;
    for (const auto& [key, value] : node.entries) out << *key << *value;
    return out << YAML::EndMap;
}

std::string emitted_lines(const YAML::Emitter& out) {
    return emitted_text(out) + '\n';
}

std::string to_flow_text(const Node& node) {
    YAML::Emitter out;
    return emitted_text(out << node);
}

std::string to_block_text(const std::vector<Entry>& entries) {
    YAML::Emitter out;
    out << YAML::BeginMap;
    for (const auto& [key, value] : entries) {
        out << *key;
        if (std::ranges::none_of(value->items, &Node::is_map)) {
            out << *value;
            continue;
        }
        out << YAML::BeginSeq;
        for (const SharedNode& item : value->items) out << *item;
        out << YAML::EndSeq;
    }
    return emitted_lines(out << YAML::EndMap);
}

}  // namespace triptych::yaml
