#include "compute/asteroids/io/json_catalog_reader.hpp"

#include <fmt/core.h>

#include <utility>

#include "compute/asteroids/io/calendar.hpp"
#include "compute/asteroids/io/horizons_reader.hpp"
#include "compute/asteroids/io/sbdb_reader.hpp"
#include "compute/common/text.hpp"
#include "compute/io/json_records.hpp"

namespace triptych::asteroids {
namespace {

std::optional<double> number_at(const JsonRecord& record, std::string_view key) {
    const std::string_view text = record.text(key);
    if (text.empty()) return std::nullopt;
    if (const auto number = parse_real(text)) return number;
    throw RowFault{fmt::format("{} is {}, which is not a finite number", key, quote(text))};
}

double required_at(const JsonRecord& record, std::string_view key) {
    if (const auto number = number_at(record, key)) return *number;
    throw RowFault{fmt::format("it has no value for {}", key)};
}

std::optional<double> julian_day_at(const JsonRecord& record, std::string_view key) {
    const std::optional<double> day = number_at(record, key);
    if (!day || (*day > 1e6 && *day < 1e7)) return day;
    throw RowFault{fmt::format("{} is {}, which is no Julian day", key, *day)};
}

/// The date in the keys of a year, a month and a day, if the first has a value.
std::optional<double> date_at(const JsonRecord& record, const std::array<std::string_view, 3>& keys) {
    const std::optional<double> year = number_at(record, keys[0]);
    if (!year) return std::nullopt;
    const double month = required_at(record, keys[1]);
    if (const auto day = historical_day(*year, month, required_at(record, keys[2]))) return day;
    throw RowFault{fmt::format("{}, {} and {} make no date", keys[0], keys[1], keys[2])};
}

std::string_view first_text_at(const JsonRecord& record, std::initializer_list<std::string_view> keys) {
    for (const std::string_view key : keys) {
        if (const std::string_view text = record.text(key); !text.empty()) return text;
    }
    return "";
}

CatalogRow mpc_json_row(const JsonRecord& record) {
    const std::string name =
        fmt::format("{} {}", record.text("Number"),
                    first_text_at(record, {"Designation_and_name", "Name", "Principal_desig"}));
    CatalogRow row{std::string(trim(name)), required_at(record, "e"), required_at(record, "i"),
                   required_at(record, "Node"), required_at(record, "Peri")};
    row.perihelion = number_at(record, "Perihelion_dist");
    row.perihelion_date = date_at(record, {"Year_of_perihelion", "Month_of_perihelion", "Day_of_perihelion"});
    if (row.perihelion_date) {  // a comet, whose magnitude includes the coma
        row.epoch = date_at(record, {"Epoch_year", "Epoch_month", "Epoch_day"});
        return row;
    }
    row.axis = number_at(record, "a");
    row.mean_anomaly = number_at(record, "M");
    row.epoch = julian_day_at(record, "Epoch");
    row.perihelion_date = julian_day_at(record, "Tp");
    row.magnitude = number_at(record, "H");
    return row;
}

/// The record has the names of the database's fields as its keys.
CatalogRow sbdb_json_row(const JsonRecord& record) {
    const std::string_view equinox = record.text("equinox");
    if (!equinox.empty() && equinox.find("2000") == std::string_view::npos)
        throw RowFault{"the equinox is not J2000; convert the elements to that"};
    const auto date = [&](std::string_view julian, std::string_view calendar) {
        if (!record.text(julian).empty() || calendar.empty()) return julian_day_at(record, julian);
        if (const auto day = parse_historical_date(calendar)) return day;
        throw RowFault{"the date " + quote(calendar) + " is not like 2022-01-21.5"};
    };
    CatalogRow row{std::string(first_text_at(record, {"full_name", "fullname", "pdes", "name", "spkid"})),
                   required_at(record, "e"), required_at(record, "i"), required_at(record, "om"),
                   required_at(record, "w")};
    row.axis = number_at(record, "a");
    row.perihelion = number_at(record, "q");
    row.mean_anomaly = number_at(record, "ma");
    const auto modified = number_at(record, record.text("epoch_mjd").empty() ? "epoch.mjd" : "epoch_mjd");
    row.epoch =
        modified ? *modified + 2'400'000.5 : date("epoch", first_text_at(record, {"epoch_cal", "epoch.cal"}));
    row.perihelion_date = date("tp", first_text_at(record, {"tp_cal", "tp.cal"}));
    row.magnitude = number_at(record, "H");
    row.diameter_in_km = number_at(record, "diameter");
    row.albedo = number_at(record, "albedo");
    row.gm_in_km3_s2 = number_at(record, "GM");
    if (!is_sbdb_comet(record.text("kind"), record.text("prefix"), record.text("spkid"), record.text("pdes")))
        row.a2 = number_at(record, "A2");
    return row;
}

class JsonCatalog {
public:
    explicit JsonCatalog(CatalogBuilder& builder) : builder_(builder) {}

    void visit(const JsonRecord& record) {
        // Several replies may stand in a list.
        std::string_view path = record.path;
        if (path.starts_with("/*")) path.remove_prefix(2);
        if (path.empty()) {
            end_item(record);
        } else if (path == "/fields") {
            fields_ = record.values;
            for (const JsonRecord& early : std::exchange(early_rows_, {}))
                take_query_row(early, record.unread);
        } else if (path == "/data/*" && fields_.empty()) {
            early_rows_.push_back(record);
        } else if (path == "/data/*") {
            take_query_row(record, record.unread);
        } else if (path == "/orbit/elements/*" || path == "/orbit/model_pars/*" || path == "/phys_par/*") {
            object_.keys.emplace_back(record.text("name"));
            object_.values.emplace_back(record.text("value"));
        } else if (path == "/orbit" || path == "/object") {
            object_.keys.insert(object_.keys.end(), record.keys.begin(), record.keys.end());
            object_.values.insert(object_.values.end(), record.values.begin(), record.values.end());
            object_.values.resize(object_.keys.size());
        }
    }

    [[nodiscard]] bool has_rows() const { return rows_ != 0; }

private:
    /// The line alone may not find a row, since a whole file can be on one.
    template <typename Read>
    void take(std::size_t line, std::size_t unread, Read read) {
        ++rows_;
        builder_.take(line, unread, [&] {
            try {
                return read();
            } catch (const RowFault& fault) {
                throw RowFault{fmt::format("{} (record {})", fault.cause, rows_)};
            }
        });
    }

    void take_query_row(const JsonRecord& row, std::size_t unread) {
        take(row.line, unread, [&] {
            if (row.values.size() != fields_.size())
                throw RowFault{fmt::format("it has {} for {}", counted(row.values.size(), "value"),
                                           counted(fields_.size(), "field"))};
            return sbdb_json_row({.keys = fields_, .values = row.values});
        });
    }

    void end_item(const JsonRecord& item) {
        const JsonRecord object = std::exchange(object_, {});
        const SourceLocation place = builder_.place().at(item.line);
        fields_.clear();
        early_rows_.clear();
        if (!object.text("e").empty()) {
            take(item.line, item.unread, [&] { return sbdb_json_row(object); });
        } else if (!first_text_at(item, {"Peri", "Node", "Principal_desig", "Designation_and_name"})
                        .empty()) {
            take(item.line, item.unread, [&] { return mpc_json_row(item); });
        } else if (const std::string_view error = first_text_at(item, {"error", "message"}); !error.empty()) {
            throw InputError(place, "this reply holds no orbit, but the message " + quote(error));
        } else if (const std::string_view result = item.text("result"); !result.empty()) {
            ++rows_;
            read_horizons(result, builder_, item.line);
        } else if (item.path == "/*" && object.keys.empty() && has_rows() && item.text("count").empty()) {
            take(item.line, item.unread, []() -> CatalogRow { throw RowFault{"it has no orbit"}; });
        }
    }

    CatalogBuilder& builder_;
    std::size_t rows_ = 0;
    std::vector<std::string> fields_;
    std::vector<JsonRecord> early_rows_;  // a query's rows that come before its fields
    JsonRecord object_;                   // the fields of a reply about one object
};

}  // namespace

void read_json_catalog(const SourceText& source, CatalogBuilder& builder) {
    JsonCatalog catalog(builder);
    for_each_json_record(source, [&](const JsonRecord& record) { catalog.visit(record); });
    if (!catalog.has_rows())
        throw InputError(
            source.place.at(1),
            "this JSON holds no orbits as the Minor Planet Center or JPL's SBDB and Horizons APIs "
            "give them; a scene starts with 'format: 1' and a 'kind'");
}

}  // namespace triptych::asteroids
