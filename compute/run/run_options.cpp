#include "compute/run/run_options.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "compute/common/text.hpp"
#include "compute/io/yaml.hpp"

namespace triptych {

Size parse_size(std::string_view option, const std::string& text) {
    const std::size_t cross = text.find_first_of("xX");
    const std::int64_t width = parse_integer(text.substr(0, cross)).value_or(0);
    const std::int64_t height =
        cross == std::string::npos ? 0 : parse_integer(text.substr(cross + 1)).value_or(0);
    if (std::min(width, height) < 1 || std::max(width, height) > max_image_side) {
        throw InputError(
            SourceLocation(std::string(option)),
            fmt::format("expected WIDTHxHEIGHT, each from 1 to {}, not {}", max_image_side, quote(text)));
    }
    return {static_cast<int>(width), static_cast<int>(height)};
}

void RunOptions::add(const RunOption& option, const std::string& text) {
    const SourceLocation place{std::string(option.name)};
    const auto integer = [&](std::int64_t min, std::int64_t max) {
        return static_cast<std::uint64_t>(yaml::scalar(text, place)->as_integer("the value", min, max));
    };
    Values values = has(option) ? values_.at(option.name) : Values{};
    switch (option.type) {
        case RunOption::Type::flag: break;
        case RunOption::Type::interval: values.integers = {integer(1, std::int64_t{1} << 53)}; break;
        case RunOption::Type::size: values.size = parse_size(option.name, text); break;
        case RunOption::Type::integers: values.integers.push_back(integer(0, INT64_MAX)); break;
        case RunOption::Type::choices:
            if (std::ranges::count(option.choices, text) == 0)
                throw InputError(place, fmt::format("unknown {} {}; {}", lower_case(option.value_name),
                                                    quote(text), suggest(text, option.choices)));
            values.choices.push_back(text);
            break;
    }
    values_[option.name] = std::move(values);
}

std::vector<std::string_view> RunOptions::names() const {
    std::vector<std::string_view> given;
    given.reserve(values_.size());
    for (const auto& [name, values] : values_) given.push_back(name);
    return given;
}

std::optional<std::uint64_t> RunOptions::interval(const RunOption& option) const {
    return has(option) ? std::optional(values_.at(option.name).integers.at(0)) : std::nullopt;
}

std::optional<Size> RunOptions::size(const RunOption& option) const {
    return has(option) ? std::optional(values_.at(option.name).size) : std::nullopt;
}

std::vector<std::uint64_t> RunOptions::integers(const RunOption& option) const {
    return has(option) ? values_.at(option.name).integers : std::vector<std::uint64_t>();
}

bool RunOptions::has_choice(const RunOption& option, std::string_view choice) const {
    return has(option) && std::ranges::count(values_.at(option.name).choices, choice) != 0;
}

}  // namespace triptych
