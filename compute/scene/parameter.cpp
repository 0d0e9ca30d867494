#include "compute/scene/parameter.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "compute/common/text.hpp"

namespace triptych {
namespace {

std::int64_t as_bound(double bound) {
    return bound >= 0x1p63 ? INT64_MAX : static_cast<std::int64_t>(std::max(bound, -0x1p63));
}

}  // namespace

yaml::SharedNode blend_by_factors(const KeyframeSegment& segment) {
    const double from = segment.from.as_real("a size");
    return yaml::number(from * std::pow(segment.to.as_real("a size") / from, segment.fraction));
}

void Parameter::check(const yaml::Node& value) const {
    switch (type) {
        case Type::integer: (void)value.as_integer(key, as_bound(range.min), as_bound(range.max)); break;
        case Type::real: (void)value.as_real(key, range.min, range.max); break;
        case Type::flag: (void)value.as_flag(key); break;
        case Type::text:
        case Type::decimal: (void)value.as_text(key); break;
        case Type::choice:
            if (find_choice(value.text) == nullptr) value.refuse(key, accepted());
            break;
        case Type::numbers:
            if (value.items.size() != count) value.refuse(key, accepted());
            for (const yaml::SharedNode& item : value.items) (void)item->as_real(key, range.min, range.max);
            break;
        case Type::mapping:
            if (!value.is_map()) value.refuse(key, accepted());
            break;
        case Type::files:
        case Type::structure: break;
    }
}

const Parameter::Choice* Parameter::find_choice(std::string_view name) const {
    const auto found = std::ranges::find(choices, lower_case(name), &Choice::name);
    return found != choices.end() ? &*found : nullptr;
}

std::string Parameter::accepted() const {
    const bool is_bounded = range.max < max_integer;
    switch (type) {
        case Type::integer:
            return is_bounded ? fmt::format("{} to {}", as_bound(range.min), as_bound(range.max))
                              : fmt::format("{} or more", as_bound(range.min));
        case Type::real:
            if (range.max < Range().max) return fmt::format("{} to {}", range.min, range.max);
            return range.min > Range().min ? fmt::format("{} to {}", range.min, range.max) : "a number";
        case Type::flag: return "true or false";
        case Type::text: return "text";
        case Type::decimal: return "a decimal of any length";
        case Type::numbers: return count == 2 ? "[x, y]" : "[x, y, z]";
        case Type::files: return "see the meaning";
        case Type::structure: return "a list";
        case Type::mapping: return "a mapping of names";
        case Type::choice: break;
    }
    std::string words;
    for (const Choice& choice : choices)
        words += (words.empty() ? "" : (&choice == &choices.back() ? " or " : ", ")) + choice.name;
    return words;
}

std::vector<Parameter> with_common_parameters(std::string_view steps, std::string_view play,
                                              std::vector<Parameter> own) {
    using enum Parameter::Type;
    using enum Parameter::Effect;
    own.insert(
        own.end(),
        {
            {.key = "steps",
             .type = integer,
             .effect = draw,
             .default_value = steps,
             .help = "The step that `run` and `render` advance to.",
             .range = {0, max_integer}},
            {.key = "steps_per_frame",
             .type = integer,
             .effect = draw,
             .default_value = "1",
             .label = "Steps per frame",
             .help =
                 "The number of steps between two frames of the window, and of a film without `--frames`.",
             .unit = "steps",
             .range = {1, 1e9},
             .slider = {1, 1000}},
            {.key = "play",
             .type = flag,
             .effect = draw,
             .default_value = play,
             .help = "Whether the window starts playing."},
            {.key = "keyframes",
             .type = structure,
             .effect = repaint,
             .help = "A list of `{step, KEY: VALUE, ...}`, which [moves the camera and "
                     "parameters](export.md#keyframes) from one to the next."},
            {.key = "title",
             .type = text,
             .effect = draw,
             .help = "The name of the scene in the gallery and the window. Default: the file's name."},
            {.key = "description",
             .type = text,
             .effect = draw,
             .help = "A sentence about the scene, which is shown under its title."},
            {.key = "folder",
             .type = text,
             .help = "The folder in which relative paths start. Default: the scene file's folder."},
        });
    return own;
}

}  // namespace triptych
