#include "compute/asteroids/io/sbdb_reader.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "compute/asteroids/io/calendar.hpp"
#include "compute/asteroids/io/unit_names.hpp"
#include "compute/common/text.hpp"
#include "compute/io/csv.hpp"

namespace triptych::asteroids {
namespace {

/// The factor 1, if the unit is one of `spellings` but for its letter case, blanks and marks.
std::optional<double> one_if_among(std::string_view unit, std::initializer_list<std::string_view> spellings) {
    std::string plain = lower_case(unit);
    std::erase_if(plain, [](char character) {
        return std::string_view(" ^*.").find(character) != std::string_view::npos;
    });
    return std::ranges::count(spellings, plain) != 0 ? std::optional(1.0) : std::nullopt;
}

class SbdbTable {
public:
    SbdbTable(const SourceText& source, const CatalogRequest& request, CatalogBuilder& builder)
        : table_(source, std::array<std::string_view, 4>{"e", "i", "om", "w"}),
          builder_(builder),
          is_strict_(request.strictness == Strictness::strict) {
        const SourceLocation header = table_.place(0).at(table_.line());
        if (is_strict_) {
            refuse_lookalikes();
            read_units(header);
        }
        if (!axis_ && !perihelion_) throw InputError(header, "the catalogue needs a column 'a' or 'q'");
        const bool has_date = perihelion_day_ || perihelion_date_;
        if (!anomaly_ && !has_date) throw InputError(header, "the catalogue needs a column 'ma' or 'tp'");
        if (has_date || epoch_day_ || epoch_modified_ || epoch_date_) return;
        if (is_strict_) table_.refuse_lookalike("epoch", {"jd", "mjd", "date"});
        if (!request.epoch) {
            throw InputError(header,
                             "the catalogue has no column 'epoch'; add it, or give the date of its "
                             "elements as the scene's 'epoch'");
        }
        assumed_epoch_ = request.epoch;
        builder.warn("the catalogue has no column 'epoch', so its elements are taken to be of the scene's");
    }

    void read() {
        for (;;) {
            std::optional<RowFault> fault;
            try {
                if (!table_.next_row()) break;
            } catch (const InputError& error) {
                if (table_.lines_in_row() > 1) throw;  // a stray quote has swallowed other rows
                fault = RowFault{std::string(error.cause())};
            }
            builder_.take(table_.line(), table_.unread_bytes(), [&] {
                if (fault) throw RowFault{fault->cause};
                CatalogRow read;
                try {
                    read = row();
                } catch (const InputError& error) {
                    throw RowFault{std::string(error.cause())};
                }
                if (is_strict_) refuse_false_defaults();
                return read;
            });
        }
        if (is_strict_) table_.refuse_digit_groups();
    }

private:
    using Column = std::optional<std::size_t>;

    void refuse_lookalikes() const {
        table_.refuse_lookalike("diameter", {"diam", "radius", "size"});
        table_.refuse_lookalike("albedo", {"pv"});
        table_.refuse_lookalike("gm", {"mass"});
        if (!diameter_) table_.refuse_lookalike("h", {"mag", "hmag", "magnitude", "abs"});
    }

    void read_units(const SourceLocation& header) {
        const auto convert = [&](Column column, std::string_view usual, auto size_of) {
            if (!column || table_.unit(*column).empty()) return;
            const std::optional<double> size = size_of(table_.unit(*column));
            if (!size)
                throw InputError(
                    header, fmt::format("{} has the unknown unit {}; give it in {}", table_.header()[*column],
                                        quote(table_.unit(*column)), usual));
            factors_[*column] = *size / *size_of(usual);
        };
        for (const Column column : {axis_, perihelion_}) convert(column, "au", metres_in);
        for (const Column column : {inclination_, node_, argument_, anomaly_})
            convert(column, "deg", degrees_in);
        convert(diameter_, "km", metres_in);
        convert(gm_, "km^3/s^2",
                [](std::string_view unit) { return one_if_among(unit, {"km3/s2", "km3s-2", "km³/s²"}); });
        convert(a2_, "au/d^2", [](std::string_view unit) {
            return one_if_among(unit, {"au/d2", "au/day2", "aud-2", "au/d²"});
        });
        if (albedo_ && table_.unit(*albedo_) == "%") factors_[*albedo_] = 0.01;
    }

    [[nodiscard]] Column any_of(std::initializer_list<std::string_view> names) const {
        for (const std::string_view name : names) {
            if (const Column found = table_.column(name)) return found;
        }
        return std::nullopt;
    }

    [[nodiscard]] bool is_filled(Column column) const {
        return column && !trim(table_.text(*column)).empty();
    }
    double required_number(Column column) { return factors_[*column] * table_.number(*column); }
    std::optional<double> number(Column column) {
        return is_filled(column) ? std::optional(required_number(column)) : std::nullopt;
    }

    /// Refuses a row that is cut off, or has a negative size. Only an empty field says that a value is
    /// unknown.
    void refuse_false_defaults() {
        table_.refuse_short_row();
        if (is_filled(equinox_) && table_.text(*equinox_).find("2000") == std::string_view::npos)
            throw InputError(table_.place(*equinox_),
                             "the equinox is not J2000; convert the elements to that");
        const std::string_view day = epoch_modified_ ? trim(table_.text(*epoch_modified_)) : "";
        if (day.size() == 6 && day.find_first_of(".,") == 2)
            throw InputError(table_.place(*epoch_modified_),
                             "the modified Julian day " + quote(day) +
                                 " would be in 1859; write it without marks that group thousands");
        for (const Column column : {magnitude_, diameter_, albedo_, gm_}) {
            if (!column || (table_.reaches(*column) && !table_.text(*column).starts_with('-'))) continue;
            if (const double value = table_.number(*column); value < 0 && column != magnitude_)
                throw InputError(table_.place(*column),
                                 fmt::format("{} is {}, below 0; leave it empty if it is unknown",
                                             table_.header()[*column], value));
        }
    }

    std::optional<double> date(Column julian, Column calendar) {
        if (const auto day = number(julian)) {
            if (*day > 1e6 && *day < 1e7) return day;
            throw RowFault{
                fmt::format("the date {} is no Julian day; a modified one belongs in 'epoch_mjd'", *day)};
        }
        if (!is_filled(calendar)) return std::nullopt;
        if (const auto day = parse_historical_date(table_.text(*calendar))) return day;
        throw RowFault{"the date " + quote(table_.text(*calendar)) + " is not like 2022-01-21.5"};
    }

    CatalogRow row() {
        CatalogRow row{name_ ? std::string(trim(table_.text(*name_))) : "", required_number(eccentricity_),
                       required_number(inclination_), required_number(node_), required_number(argument_)};
        row.axis = number(axis_);
        row.perihelion = number(perihelion_);
        row.mean_anomaly = number(anomaly_);
        const auto modified = number(epoch_modified_);
        row.epoch = modified ? *modified + 2'400'000.5 : date(epoch_day_, epoch_date_);
        if (!row.epoch) row.epoch = assumed_epoch_;
        row.perihelion_date = date(perihelion_day_, perihelion_date_);
        row.magnitude = number(magnitude_);
        row.diameter_in_km = number(diameter_);
        row.albedo = number(albedo_);
        row.gm_in_km3_s2 = number(gm_);
        const auto text = [&](Column column) { return column ? trim(table_.text(*column)) : ""; };
        if (is_filled(a2_) && !is_sbdb_comet(text(kind_), text(prefix_), text(spkid_), text(designation_)))
            row.a2 = number(a2_);
        return row;
    }

    CsvReader table_;
    CatalogBuilder& builder_;
    bool is_strict_;
    std::vector<double> factors_ =
        std::vector(table_.header().size(), 1.0);  // factors that convert each column's unit
    std::optional<double> assumed_epoch_;
    Column name_ = any_of({"full_name", "pdes", "name", "spkid"});
    Column eccentricity_ = any_of({"e"}), inclination_ = any_of({"i"}), node_ = any_of({"om"}),
           argument_ = any_of({"w"});
    Column axis_ = any_of({"a"}), perihelion_ = any_of({"q"}), anomaly_ = any_of({"ma"});
    Column epoch_day_ = any_of({"epoch"}), epoch_modified_ = any_of({"epoch_mjd", "epoch.mjd"});
    Column equinox_ = any_of({"equinox"});
    Column epoch_date_ = any_of({"epoch_cal", "epoch.cal"});
    Column perihelion_day_ = any_of({"tp"}), perihelion_date_ = any_of({"tp_cal", "tp.cal"});
    Column magnitude_ = any_of({"h"}), diameter_ = any_of({"diameter"}), albedo_ = any_of({"albedo"}),
           gm_ = any_of({"gm"}), a2_ = any_of({"a2"});
    Column kind_ = any_of({"kind"}), prefix_ = any_of({"prefix"}), spkid_ = any_of({"spkid"}),
           designation_ = any_of({"pdes"});
};

}  // namespace

bool is_sbdb_comet(std::string_view kind, std::string_view prefix, std::string_view spkid,
                   std::string_view designation) {
    // A comet's provisional designation has a number after its half-month, as in `1995 O1`.
    const bool has_comet_designation =
        designation.size() > 6 && designation[4] == ' ' && designation[6] >= '0' && designation[6] <= '9';
    return kind == "cn" || kind == "cu" || (!prefix.empty() && prefix != "A") ||
           (spkid.size() == 7 && spkid[0] == '1') || has_comet_designation;
}

void read_sbdb(const SourceText& source, const CatalogRequest& request, CatalogBuilder& builder) {
    SbdbTable(source, request, builder).read();
}

}  // namespace triptych::asteroids
