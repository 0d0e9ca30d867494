#include "compute/asteroids/model/body_names.hpp"

#include <algorithm>
#include <cctype>

#include "compute/common/text.hpp"

namespace triptych::asteroids {

std::string_view BodyNames::name_of(u32 id) const {
    if (id < names.size()) return names[id];
    return id >= first_planet && id - first_planet < planets.size() ? planets[id - first_planet].name
                                                                    : std::string_view();
}

std::vector<u32> BodyNames::search(std::string_view query, u32 count, std::size_t most) const {
    const std::string wanted = lower_case(trim(query));
    std::vector<u32> found;
    std::vector<u32> partly;
    const auto matches = [](char character, char lower) {
        return (character >= 'A' && character <= 'Z' ? character - 'A' + 'a' : character) == lower;
    };
    const auto is_word_character = [](char character) {
        return std::isalnum(static_cast<unsigned char>(character)) != 0;
    };
    for (u32 i = 0; i < planets.size() + names.size() && !wanted.empty() && found.size() < most; ++i) {
        const u32 id = i < planets.size() ? first_planet + i : i - static_cast<u32>(planets.size());
        const std::string_view name = name_of(id);
        const auto part = std::ranges::search(name, wanted, matches);
        if (part.empty()) continue;
        const bool is_word = (part.begin() == name.begin() || !is_word_character(part.begin()[-1])) &&
                             (part.end() == name.end() || !is_word_character(*part.end()));
        if (is_word || partly.size() < most) (is_word ? found : partly).push_back(id);
    }
    if (const auto id = parse_integer(wanted); id && *id >= 0 && *id < count)
        partly.insert(partly.begin(), static_cast<u32>(*id));
    for (const u32 id : partly) {
        if (found.size() < most && std::ranges::find(found, id) == found.end()) found.push_back(id);
    }
    return found;
}

}  // namespace triptych::asteroids
