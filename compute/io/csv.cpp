#include "compute/io/csv.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "compute/common/text.hpp"

namespace triptych {
namespace {

constexpr std::size_t max_columns = 65'536;

bool looks_like_formula(std::string_view text) {
    return text.find_first_of("=+-@\t\r") == 0 && !parse_real(text);
}

/// `#N/A`, `#DIV/0!` and `####` look like comments, but stand where a spreadsheet had no value.
bool is_spreadsheet_error(std::string_view field) {
    return field.size() > 2 && field[0] == '#' &&
           (field == "#N/A" || field == "#NV" || field.ends_with('!') || field.ends_with('?') ||
            field.find_first_not_of('#') == std::string_view::npos);
}

/// `# X [km]` names the column `x`, and `Full Name` the column `full_name`.
std::string column_name(std::string_view heading) {
    heading = trim(heading);
    if (heading.starts_with('#')) heading.remove_prefix(1);
    std::string name = lower_case(trim(heading.substr(0, heading.find_first_of("[("))));
    std::ranges::replace(name, ' ', '_');
    return name;
}

std::string unit_in(std::string_view heading) {
    const std::size_t opening = heading.find_first_of("[(");
    if (opening == std::string_view::npos) return "";
    heading.remove_prefix(opening + 1);
    return std::string(trim(heading.substr(0, heading.find_last_of("])"))));
}

/// Whether `heading` is `name` misspelt, or with more to it as in `mass_kg` and `bodyradius`. An uncertainty
/// is another quantity.
bool looks_like(std::string_view heading, std::string_view name,
                std::initializer_list<std::string_view> synonyms) {
    if (heading.empty() || heading.find("sigma") != std::string_view::npos) return false;
    const std::string_view first_word = heading.substr(0, heading.find_first_of("_/-.,"));
    const auto is_in_heading = [&](std::string_view word) {
        return word == first_word || (word.size() > 3 && heading.find(word) != std::string_view::npos);
    };
    return is_in_heading(name) || std::ranges::any_of(synonyms, is_in_heading) ||
           (heading[0] == name[0] && edit_distance(first_word.substr(0, 40), name) <= name.size() / 3);
}

}  // namespace

CsvReader::CsvReader(const SourceText& source, std::span<const std::string_view> required)
    : source_(source), rest_(source.text) {
    if (trim(rest_).empty()) throw InputError(source.place.at(1), "the file is empty");
    find_header(required);
}

void CsvReader::find_header(std::span<const std::string_view> required) {
    std::size_t best_line = 1;
    std::vector<std::string_view> fewest_missing(required.begin(), required.end());
    while (!rest_.empty() && next_line_ <= max_title_lines) {
        const std::string_view start = rest_;
        const std::size_t line = next_line_;
        for (const char separator : {',', ';', '\t', '|', ' '}) {
            rest_ = start;
            next_line_ = line;
            separator_ = separator;
            split_row(false);
            if (fields_.size() > max_columns && separator != ' ')
                throw InputError(source_.place.at(line),
                                 fmt::format("more columns than the limit of {}", max_columns));
            take_headings();
            std::vector<std::string_view> missing;
            std::ranges::copy_if(required, std::back_inserter(missing), [&](std::string_view name) {
                return std::ranges::find(header_, name) == header_.end();
            });
            if (missing.empty()) return;
            if (missing.size() < fewest_missing.size()) {
                fewest_missing = missing;
                best_line = line;
            }
        }
    }
    std::string names;
    for (const std::string_view name : fewest_missing)
        names += (names.empty() ? "" : ", ") + std::string(name);
    throw InputError(
        source_.place.at(best_line),
        fmt::format("the table needs a header row that names its columns{}; it lacks {}",
                    rest_.empty() ? "" : fmt::format(", within its first {} lines", max_title_lines), names));
}

void CsvReader::take_headings() {
    std::vector<std::string> headings;
    bool is_in_brackets = false;
    for (const Field& field : fields_) {
        const std::string& text = field.text;
        // Blanks also part a heading from its unit, and the words of that.
        if (separator_ == ' ' && !headings.empty() && (is_in_brackets || text.find_first_of("[(") == 0)) {
            headings.back() += ' ' + text;
            is_in_brackets = text.find_first_of("])") == std::string::npos;
        } else if (separator_ != ' ' || &field != fields_.data() || text != "#") {
            headings.push_back(text);
            is_in_brackets = !field.is_quoted && text.find_first_of("[(") != std::string::npos &&
                             text.find_first_of("])") == std::string::npos;
        }
    }
    if (separator_ == ' ' && headings.size() > 1 && headings.back().empty()) headings.pop_back();
    header_.clear();
    units_.clear();
    for (const std::string& heading : headings) {
        header_.push_back(column_name(heading));
        units_.push_back(unit_in(heading));
    }
}

std::optional<std::size_t> CsvReader::column(std::string_view name) const {
    const auto found = std::ranges::find(header_, name);
    if (found == header_.end()) return std::nullopt;
    if (std::find(found + 1, header_.end(), name) != header_.end()) {
        throw InputError(source_.place.at(line_), "two columns are named " + quote(name));
    }
    return found - header_.begin();
}

void CsvReader::refuse_lookalike(std::string_view name,
                                 std::initializer_list<std::string_view> synonyms) const {
    if (column(name)) return;
    for (const std::string& heading : header_) {
        if (looks_like(heading, name, synonyms)) {
            throw InputError(source_.place.at(line_),
                             fmt::format("the column {} is not read; name it '{}' if it is that, and else "
                                         "something further from it",
                                         quote(heading), name));
        }
    }
}

bool CsvReader::at_separator() const {
    return rest_.starts_with(separator_) || (separator_ == ' ' && rest_.starts_with('\t'));
}

void CsvReader::split_row(bool strict) {
    line_ = next_line_;
    fields_.clear();
    const char* line_start = rest_.data();
    const auto skip_blanks = [&] {
        while (rest_.starts_with(' ') || (separator_ != '\t' && rest_.starts_with('\t')))
            rest_.remove_prefix(1);
    };
    for (bool more = true; more;) {
        skip_blanks();
        Field field{"", static_cast<std::size_t>(rest_.data() - line_start) + 1};
        field.is_quoted = rest_.starts_with('"');
        if (field.is_quoted) field.text = quoted_field(strict);
        const std::string_view start = rest_;
        while (!rest_.empty() && rest_[0] != '\n' && !at_separator()) rest_.remove_prefix(1);
        field.text += trim(start.substr(0, start.size() - rest_.size()));
        // What lies beyond the limit shares the last field, and so makes the row longer than any header.
        if (fields_.size() <= max_columns) fields_.emplace_back();
        if (fields_.back().text.empty()) fields_.back() = std::move(field);
        more = at_separator();
        if (!rest_.empty()) rest_.remove_prefix(1);
    }
    ++next_line_;
}

std::string CsvReader::quoted_field(bool strict) {
    std::string text;
    for (rest_.remove_prefix(1); !rest_.empty() && (strict || rest_[0] != '\n'); rest_.remove_prefix(1)) {
        if (rest_[0] == '"') {
            rest_.remove_prefix(1);
            if (!rest_.starts_with('"')) return text;
        }
        next_line_ += static_cast<std::size_t>(rest_[0] == '\n');
        text += rest_[0];
    }
    if (strict) throw InputError(source_.place.at(line_), "a quote that opens on this line is never closed");
    return text;
}

bool CsvReader::next_row() {
    const auto is_filled = [](const Field& field) { return !field.text.empty(); };
    while (!rest_.empty()) {
        const bool is_comment = rest_.starts_with('#');
        split_row(!is_comment);
        const bool is_data = fields_.size() == header_.size() &&
                             ((header_[0] == "name" && !fields_[0].text.starts_with("# ")) ||
                              is_spreadsheet_error(fields_[0].text));
        if ((is_comment && !is_data) || std::ranges::none_of(fields_, is_filled)) continue;
        if (fields_.size() > header_.size() &&
            std::ranges::any_of(std::span(fields_).subspan(header_.size()), is_filled)) {
            throw InputError(
                place(header_.size()),
                fmt::format("this row has {} fields and the header {}; {}", fields_.size(), header_.size(),
                            separator_ == ' '
                                ? "put a name that holds blanks in quotes"
                                : "if its numbers have decimal commas, separate the fields with semicolons"));
        }
        return true;
    }
    return false;
}

void CsvReader::refuse_short_row() const {
    const bool ends_in_blank = separator_ == ' ' && fields_.back().text.empty() && !fields_.back().is_quoted;
    const std::size_t count = fields_.size() - (ends_in_blank ? 1 : 0);
    if (count >= header_.size()) return;
    // Blanks leave no gap where a field is missing, and those after it would move up.
    if (separator_ == ' ' && (count + 1 < header_.size() || header_.back() != "name"))
        throw InputError(
            place(0),
            "this row has fewer fields than the header; between blanks, write an empty one as \"\"");
    if (rest_.empty() && !source_.text.ends_with('\n'))
        throw InputError(place(count - 1),
                         "the file ends within this row, which has fewer fields than the header");
}

SourceLocation CsvReader::place(std::size_t column) const {
    return source_.place.at(line_, column < fields_.size() ? fields_[column].column : 0);
}

std::string_view CsvReader::text(std::size_t column) const {
    if (column >= fields_.size()) return "";
    const std::string_view field = fields_[column].text;
    return field.starts_with('\'') && looks_like_formula(field.substr(1)) ? field.substr(1) : field;
}

double CsvReader::number(std::size_t column, std::optional<double> default_value) {
    std::string digits(trim(text(column)));
    const auto refuse = [&](std::string_view cause) {
        return InputError(place(column),
                          fmt::format("{} is {}, {}", header_[column], quote(text(column)), cause));
    };
    if (digits.empty()) {
        if (default_value) return *default_value;
        throw InputError(place(column), (reaches(column) ? "this row has no value for "
                                                         : "this row is cut off, and has no value for ") +
                                            header_[column]);
    }
    if (constexpr std::string_view minus_sign = "\u2212"; digits.starts_with(minus_sign))
        digits.replace(0, minus_sign.size(), "-");

    const std::size_t mark_at = digits.find_first_of(".,");
    const char mark = mark_at != std::string::npos ? digits[mark_at] : '\0';
    if (mark != '\0') digits[mark_at] = '.';
    const auto value = parse_real(digits);
    if (!value || digits.find(',') != std::string::npos) {
        const bool is_grouped =
            digits.find_first_not_of("+-0123456789.,' \u00A0\u202F") == std::string::npos &&
            digits.find_first_of("0123456789") != std::string::npos;
        throw refuse(is_grouped ? "which is not one number; write it without marks that group thousands"
                                : "which is not a finite number");
    }
    if (mark == '\0') return *value;
    DecimalMarkUse& use = mark == '.' ? point_ : comma_;
    digits[mark_at] = ',';
    if (!has_ambiguous_comma(digits)) {
        ++use.decimals;
    } else if (!use.ambiguous) {
        use.ambiguous = place(column);
        use.ambiguous_text = header_[column] + " is " + quote(text(column));
    }
    return *value;
}

void CsvReader::refuse_digit_groups() const {
    // Spreadsheets that group thousands with a point part their fields with semicolons or tabs.
    const bool takes_points = separator_ != ';' && separator_ != '\t';
    const auto check = [&](const DecimalMarkUse& use, const DecimalMarkUse& other) {
        const bool is_decimal = use.decimals != 0 || (&use == &point_ && takes_points);
        if (use.ambiguous && (!is_decimal || other.decimals != 0))
            throw InputError(*use.ambiguous,
                             use.ambiguous_text +
                                 ", where the mark could be a decimal mark or group thousands; write all "
                                 "numbers ungrouped, and if this is a decimal, add a 0 at its end");
    };
    // The mark that is less often a decimal one is the likelier fault.
    const auto& [rarer, commoner] = std::ranges::minmax(comma_, point_, {}, &DecimalMarkUse::decimals);
    check(rarer, commoner);
    check(commoner, rarer);
}

bool names_a_total(std::string_view name) {
    return std::ranges::any_of(std::array{"total", "totals", "grand total", "sum"},
                               [&](const char* word) { return is_same_word(trim(name), word); });
}

std::string csv_field(std::string_view text) {
    std::string field = (looks_like_formula(text) ? "'" : "") + std::string(text);
    if (field.find_first_of(",\"\n\r") == std::string::npos && trim(field) == field) return field;
    std::string quoted = "\"";
    for (const char character : field) quoted.append(character == '"' ? 2 : 1, character);
    return quoted + '"';
}

}  // namespace triptych
