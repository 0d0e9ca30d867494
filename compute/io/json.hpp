// Writes flat JSON objects, such as a run's summary.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <variant>
#include <vector>

namespace triptych {

using JsonValue =
    std::variant<bool, std::uint64_t, double, std::string, std::vector<double>, std::vector<std::int64_t>,
                 std::map<std::string, std::uint64_t>, std::map<std::string, double>>;
/// An object whose members keep their order.
using JsonObject = std::vector<std::pair<std::string, JsonValue>>;

/// Prints the object indented, with a final newline.
std::string to_json(const JsonObject& object);
std::string to_json(const std::vector<JsonObject>& objects);

}  // namespace triptych
