#include "compute/io/json.hpp"

#include <nlohmann/json.hpp>

namespace triptych {
namespace {

using Json = nlohmann::ordered_json;

Json convert(const JsonObject& object) {
    Json json = Json::object();
    for (const auto& member : object)
        std::visit([&](const auto& value) { json[member.first] = value; }, member.second);
    return json;
}

std::string print(const Json& json) {
    return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace

std::string to_json(const JsonObject& object) {
    return print(convert(object));
}

std::string to_json(const std::vector<JsonObject>& objects) {
    Json json = Json::array();
    for (const JsonObject& object : objects) json.push_back(convert(object));
    return print(json);
}

}  // namespace triptych
