// The options of a batch run. Each world declares those that it takes, and the command line is made from
// that.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "compute/common/image.hpp"

namespace triptych {

struct RunOption {
    enum class Type : std::uint8_t {
        flag,
        interval,  ///< a positive number of steps
        size,      ///< WIDTHxHEIGHT, in pixels
        integers,  ///< numbers from 0 up; the option may be repeated
        choices,   ///< some of `choices`; the option may be repeated
    };

    std::string_view name;  ///< the name with its dashes
    Type type = Type::flag;
    std::string_view help{};
    std::string_view value_name{};  ///< stands for the value in the help
    std::span<const std::string_view> choices{};
    bool needs_folder = false;  ///< a run into memory refuses it
};

/// Reads WIDTHxHEIGHT. Throws InputError, which names `option`.
Size parse_size(std::string_view option, const std::string& text);

/// The options that were given, with their values.
class RunOptions {
public:
    /// Gives an option, with the text of its value unless it is a flag. Throws InputError for a bad value.
    void add(const RunOption& option, const std::string& text = {});

    [[nodiscard]] std::vector<std::string_view> names() const;
    [[nodiscard]] bool has(const RunOption& option) const { return values_.contains(option.name); }
    [[nodiscard]] std::optional<std::uint64_t> interval(const RunOption& option) const;
    [[nodiscard]] std::optional<Size> size(const RunOption& option) const;
    [[nodiscard]] std::vector<std::uint64_t> integers(const RunOption& option) const;
    [[nodiscard]] bool has_choice(const RunOption& option, std::string_view choice) const;

private:
    struct Values {
        std::vector<std::uint64_t> integers;
        std::vector<std::string> choices;
        Size size;
    };

    std::map<std::string_view, Values> values_;
};

}  // namespace triptych
