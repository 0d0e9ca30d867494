#include "compute/asteroids/io/horizons_table.hpp"

#include <fmt/core.h>

#include <vector>

#include "compute/common/lines.hpp"
#include "compute/common/text.hpp"

namespace triptych::asteroids {
namespace {

std::vector<std::string_view> split_at(std::string_view text, std::string_view separators) {
    std::vector<std::string_view> parts;
    while (!text.empty()) {
        const std::string_view part = text.substr(0, text.find_first_of(separators));
        if (!trim(part).empty()) parts.push_back(trim(part));
        text.remove_prefix(std::min(text.size(), part.size() + 1));
    }
    return parts;
}

/// The lines that name the columns, from the one that starts with the time scale.
std::string_view headings_in(std::string_view preamble) {
    std::string_view headings;
    while (!preamble.empty()) {
        if (trim(line_of(preamble, 1)).starts_with("JD")) headings = preamble;
        take_line(preamble);
    }
    return trim(headings.substr(0, headings.find("***")));
}

}  // namespace

HorizonsTable::HorizonsTable(std::string_view preamble, std::string_view rows, SourceLocation start,
                             bool is_on_one_line)
    : preamble_(preamble), start_(std::move(start)), is_on_one_line_(is_on_one_line) {
    read_first_row(trim(rows));
}

void HorizonsTable::read_first_row(std::string_view rows) {
    std::string_view headings = headings_in(preamble_);
    if (headings.empty()) return;
    const std::string_view first_headings = take_line(headings);
    const std::string_view first_line = take_line(rows);
    std::vector<std::string_view> names;
    std::vector<std::string_view> texts;
    if (first_headings.find(',') != std::string_view::npos) {
        names = split_at(first_headings, ",");
        texts = split_at(first_line, ",");
        if (texts.size() != names.size())
            throw InputError(place_of_row(), fmt::format("this row has {} and the header {}",
                                                         counted(texts.size(), "field"), names.size()));
    } else {
        // The time has a line of its own. The values follow, with or without labels, until the next time.
        names = split_at(headings, " \t\n");
        names.insert(names.begin(), split_at(first_headings, " \t").at(0));
        texts = {first_line.substr(0, first_line.find_first_of(" \t="))};
        while (!rows.empty() && line_of(rows, 1).find("A.D.") == std::string_view::npos &&
               line_of(rows, 1).find("B.C.") == std::string_view::npos) {
            for (const std::string_view word : split_at(take_line(rows), " \t=")) {
                if (std::ranges::count(names, word) == 0) texts.push_back(word);
            }
        }
        if (texts.size() < names.size())
            throw InputError(place_of_row(), "this row has fewer values than the header has names");
        const std::vector<std::string_view> words = split_at(first_line, " \t=[");
        if (const auto label = std::ranges::find(words, "del_T"); words.end() - label > 1)
            values_["delta-T"] = label[1];
    }
    time_scale_ = names.at(0);
    for (std::size_t i = 0; i < names.size(); ++i) values_.emplace(names[i], texts[i]);
}

/// It takes the last such line, since the notes of an earlier table may stand above the preamble.
std::size_t HorizonsTable::offset_of(std::string_view label) const {
    std::size_t found = preamble_.size();
    for (std::string_view rest = preamble_; !rest.empty();) {
        const std::size_t offset = preamble_.size() - rest.size();
        const std::string_view line = trim(take_line(rest));
        if (line.starts_with(label) && !line.ends_with(':')) found = offset;
    }
    return found;
}

std::string_view HorizonsTable::setting(std::string_view label) const {
    const std::string_view line = line_of(preamble_.substr(offset_of(label)), 1);
    const std::string_view value = line.substr(line.find(':') + 1);
    return trim(value.substr(0, value.find('{')));
}

std::optional<double> HorizonsTable::parameter(std::string_view section, std::string_view name) const {
    std::string_view text = preamble_.substr(std::min(preamble_.find(section), preamble_.size()));
    take_line(text);  // it names the parameters' units
    const std::vector<std::string_view> words = split_at(text.substr(0, text.find("***")), " \t\n=");
    const auto found = std::ranges::find(words, name);
    return words.end() - found > 1 ? parse_real(found[1]) : std::nullopt;
}

double HorizonsTable::value(const std::string& column) const {
    const auto found = values_.find(column);
    if (found == values_.end())
        throw InputError(
            place_of_row(),
            fmt::format("the table has no column {}; ask Horizons for osculating elements, or for "
                        "vectors with positions and velocities",
                        column));
    if (const auto number = parse_real(found->second)) return *number;
    throw InputError(place_of_row(),
                     fmt::format("{} is {}, which is not a finite number", column, quote(found->second)));
}

SourceLocation HorizonsTable::place_at(std::size_t offset, std::size_t more_lines) const {
    if (is_on_one_line_) return start_;
    const auto lines = static_cast<std::size_t>(std::ranges::count(preamble_.substr(0, offset), '\n'));
    return start_.at(start_.line + lines + more_lines);
}

SourceLocation HorizonsTable::place_of_row() const {
    return place_at(preamble_.size(), 1);
}

void HorizonsTable::refuse_setting(std::string_view label, std::string_view wanted) const {
    const std::string_view given = setting(label);
    throw InputError(place_at(offset_of(label), 0),
                     given.empty()
                         ? fmt::format("the table has no line '{}'; save all that Horizons gives, and "
                                       "ask it for {}",
                                       label, wanted)
                         : fmt::format("'{}' is {}, which cannot be converted; ask Horizons for {}", label,
                                       quote(given), wanted));
}

}  // namespace triptych::asteroids
