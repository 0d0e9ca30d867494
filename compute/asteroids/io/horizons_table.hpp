// The text of one table from JPL's Horizons: its settings, and the values of its first row.
#pragma once

#include <map>
#include <optional>

#include "compute/common/error.hpp"

namespace triptych::asteroids {

class HorizonsTable {
public:
    /// `preamble` is the text before the line `$$SOE`, and `rows` the text after it. `start` is the place of
    /// the preamble's first line, or of the whole table if it `is_on_one_line`.
    HorizonsTable(std::string_view preamble, std::string_view rows, SourceLocation start,
                  bool is_on_one_line);

    /// What follows the colon on the line that starts with `label`, without a remark in braces; else empty.
    [[nodiscard]] std::string_view setting(std::string_view label) const;
    /// The number after `name=` in the preamble, from the words `section` on.
    [[nodiscard]] std::optional<double> parameter(std::string_view section, std::string_view name) const;

    /// The heading of the first column, such as `JDTDB`.
    [[nodiscard]] const std::string& time_scale() const { return time_scale_; }
    [[nodiscard]] bool has(const std::string& column) const { return values_.contains(column); }
    /// A value of the first row. Throws InputError if it is missing or no number.
    [[nodiscard]] double value(const std::string& column) const;
    [[nodiscard]] SourceLocation place_of_row() const;

    /// Throws InputError at the line that starts with `label`, which says what it is and what to ask for.
    [[noreturn]] void refuse_setting(std::string_view label, std::string_view wanted) const;

private:
    void read_first_row(std::string_view rows);
    [[nodiscard]] std::size_t offset_of(std::string_view label) const;
    [[nodiscard]] SourceLocation place_at(std::size_t offset, std::size_t more_lines) const;

    std::string_view preamble_;
    SourceLocation start_;
    bool is_on_one_line_;
    std::string time_scale_;
    std::map<std::string, std::string> values_;
};

}  // namespace triptych::asteroids
