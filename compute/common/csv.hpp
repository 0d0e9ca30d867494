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
    /// The header is the first row that has all `required` columns, in any order and letter case. `source`
    /// must outlive the reader.
    CsvReader(const SourceText& source, std::span<const std::string_view> required);

    [[nodiscard]] std::optional<std::size_t> column(std::string_view name) const;

    /// Throws if it is missing but another column looks meant for it, since a default would then be taken
    /// unnoticed.
    [[nodiscard]] std::optional<std::size_t> optional_column(std::string_view name) const;

    /// Moves to the next row that holds anything. False at the end.
    bool next_row();
    /// On which the row starts.
    [[nodiscard]] std::size_t line() const { return line_; }
    [[nodiscard]] std::size_t lines_in_row() const { return next_line_ - line_; }
    [[nodiscard]] double share_read() const {
        return 1 - static_cast<double>(rest_.size()) / static_cast<double>(source_.text.size());
    }
    [[nodiscard]] Place place(std::size_t column) const;
    [[nodiscard]] std::string_view text(std::size_t column) const;
    /// An empty field gives `fallback`, and is an error without one.
    double number(std::size_t column, std::optional<double> fallback = {});

private:
    struct Field {
        std::string text;
        std::size_t column = 0;
    };

    void find_header(std::span<const std::string_view> required);
    void split_row(bool strict);
    std::string quoted_field(bool strict);
    [[nodiscard]] bool at_separator() const;

    const SourceText& source_;
    std::string_view rest_;
    std::size_t line_ = 0;       // of the current row
    std::size_t next_line_ = 1;  // of `rest_`
    char separator_ = ',';
    char decimal_mark_ = '\0';       // the first that a number used
    std::size_t doubtful_line_ = 0;  // of that number, if its mark could as well group thousands
    std::vector<std::string> header_;
    std::vector<Field> fields_;
};

/// Whether a row with this name looks like a spreadsheet's sum.
bool names_a_total(std::string_view name);

/// `text` as one CSV field. If a spreadsheet would run it as a formula, it gets an apostrophe in front, which
/// CsvReader takes off again.
std::string csv_field(std::string_view text);

}  // namespace triptych
