// The declaration of a scene's keys: their types, ranges, defaults and help texts.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <any>
#include "compute/io/yaml.hpp"

namespace triptych {

class Scene;

/// A moment between two keyframes of one key.
struct KeyframeSegment {
    const Scene& run;
    const yaml::Node& from;
    const yaml::Node& to;
    std::uint64_t first_step;
    std::uint64_t last_step;
    double fraction;  ///< How far the moment is from the first keyframe, after easing.
};

/// Interpolates a positive size geometrically, so that it changes by the same factor at each step.
yaml::SharedNode blend_by_factors(const KeyframeSegment& segment);

/// A key of a scene. The scene reader and writer, `--set`, the panel and the reference in the docs all work
/// from this one declaration.
struct Parameter {
    enum class Type : std::uint8_t {
        integer,
        real,
        flag,
        choice,
        text,
        decimal,    ///< a number of any length, which its world checks
        numbers,    ///< a list of `count` reals
        files,      ///< a path, or a list of paths; its world may take other forms too
        structure,  ///< any YAML value, which its world checks
        mapping,    ///< a mapping with names of the user's own, which `KEY.NAME` sets
    };
    /// What must be done again when the key changes.
    enum class Effect : std::uint8_t {
        draw,     ///< drawing the same buffer again
        repaint,  ///< a new draw buffer, from the same state
        live,     ///< a new draw buffer; the steps to come change too, so the journal records it
        restart,  ///< loading the scene again
    };
    struct Range {
        double min = -1e100;
        double max = 1e100;
    };

    /// One value of a choice: its name in a scene, and the enumerator or other value that it stands for.
    struct Choice {
        std::string name;
        std::any value;
    };

    std::string_view key;
    Type type = Type::real;
    Effect effect = Effect::restart;
    std::string_view default_value{};  ///< The default as YAML, or empty if there is none.
    std::string_view label{};          ///< The name in the panel. A key without one is not shown there.
    std::string_view help{};
    std::string_view unit{};  ///< The unit is shown beside the value.
    Range range{};
    Range slider{0,
                 0};  ///< The range of the panel's slider, which is logarithmic if it spans a factor of 100.
    std::vector<Choice> choices{};
    std::size_t count = 3;
    bool is_camera = false;  ///< "Reset view" restores the key.
    /// The value names what the user has picked in the view, so undo and presets leave it alone.
    bool is_selection = false;
    /// Interpolates between keyframes. By default numbers change linearly, and other values at once.
    yaml::SharedNode (*blend)(const KeyframeSegment& segment) = nullptr;

    /// Throws InputError unless the value has this type and range.
    void check(const yaml::Node& value) const;
    /// Null if no choice has that name, in any letter case.
    [[nodiscard]] const Choice* find_choice(std::string_view name) const;
    /// The accepted values, in words.
    [[nodiscard]] std::string accepted() const;
};

/// The largest integer that a parameter takes; a double holds it exactly.
constexpr double max_integer = 9'007'199'254'740'992.0;

/// Adds the keys that every world has. `steps` and `play` are the defaults of those keys.
std::vector<Parameter> with_common_parameters(std::string_view steps, std::string_view play,
                                              std::vector<Parameter> own);

/// A new value for a dotted key.
struct Edit {
    std::string key;
    yaml::SharedNode value;
};

}  // namespace triptych
