// Reads tables, and escapes the fields of those that the program writes.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "compute/common/file.hpp"

namespace triptych {

/// Reads a table as people and spreadsheets save it: commas, semicolons, tabs, bars or blanks between the
/// fields, quotes, decimal commas, a title above the header, comments and empty rows.
class CsvReader {
public:
    static constexpr std::size_t max_title_lines = 200;

    /// The header is the first row that has all `required` columns, in any order and any case. `source`
    /// must outlive the reader.
    CsvReader(const SourceText& source, std::span<const std::string_view> required);

    [[nodiscard]] std::optional<std::size_t> column(std::string_view name) const;

    /// Throws InputError if the column `name` is missing but another looks meant for it, since a default
    /// would then be taken unnoticed. `synonyms` are other words for it that a heading may start with.
    void refuse_lookalike(std::string_view name, std::initializer_list<std::string_view> synonyms = {}) const;

    /// The names of all columns, in lower case and without their units.
    [[nodiscard]] const std::vector<std::string>& header() const { return header_; }
    /// What a heading has in brackets, as `km` in `x [km]`; empty if it has none.
    [[nodiscard]] const std::string& unit(std::size_t column) const { return units_[column]; }

    /// Moves to the next row that holds anything. False at the end.
    bool next_row();
    /// The line on which the current row starts.
    [[nodiscard]] std::size_t line() const { return line_; }
    [[nodiscard]] std::size_t lines_in_row() const { return next_line_ - line_; }
    [[nodiscard]] std::size_t unread_bytes() const { return rest_.size(); }
    [[nodiscard]] SourceLocation place(std::size_t column) const;
    [[nodiscard]] std::string_view text(std::size_t column) const;
    /// False if the row ends before that column.
    [[nodiscard]] bool reaches(std::size_t column) const { return column < fields_.size(); }
    /// Throws InputError if the row has fewer fields than the header, and that may have changed its numbers.
    void refuse_short_row() const;
    /// Parses a field, with a point or a comma as its decimal mark. An empty field gives `default_value`, and
    /// is an error without one.
    double number(std::size_t column, std::optional<double> default_value = {});
    /// Call this after the last row. It throws InputError if a number such as `12,000` was read, and the
    /// table's other numbers do not show that its mark is a decimal one.
    void refuse_digit_groups() const;

private:
    struct Field {
        std::string text;
        std::size_t column = 0;
        bool is_quoted = false;
    };

    /// How the numbers so far have used the point, or the comma.
    struct DecimalMarkUse {
        std::size_t decimals = 0;                   // numbers in which it cannot group thousands
        std::optional<SourceLocation> ambiguous{};  // the first number in which it may group thousands
        std::string ambiguous_text{};
    };

    void find_header(std::span<const std::string_view> required);
    void take_headings();
    void split_row(bool strict);
    std::string quoted_field(bool strict);
    [[nodiscard]] bool at_separator() const;

    const SourceText& source_;
    std::string_view rest_;
    std::size_t line_ = 0;       // where the current row starts
    std::size_t next_line_ = 1;  // where `rest_` starts
    char separator_ = ',';
    DecimalMarkUse point_, comma_;
    std::vector<std::string> header_, units_;
    std::vector<Field> fields_;
};

/// Whether a row with this name looks like a spreadsheet's sum.
bool names_a_total(std::string_view name);

/// `text` as one CSV field. If a spreadsheet would run it as a formula, it gets an apostrophe in front, which
/// CsvReader takes off again.
std::string csv_field(std::string_view text);

}  // namespace triptych
