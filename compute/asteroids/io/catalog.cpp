#include "compute/asteroids/io/catalog.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <numbers>

#include "compute/asteroids/io/packed_forms.hpp"
#include "compute/asteroids/io/unit_names.hpp"
#include "compute/asteroids/model/body.h"
#include "compute/asteroids/model/orbit.hpp"
#include "compute/asteroids/model/solar_system.hpp"
#include "compute/common/lines.hpp"
#include "compute/common/text.hpp"
#include "compute/io/csv.hpp"

namespace triptych::asteroids {
namespace {

constexpr double gm_of_sun_in_km3_s2 = 1.32712440041e11;
/// Of a ball 1 km across at 2 g/cm^3, in solar masses.
constexpr double mass_of_one_km = std::numbers::pi / 6 * 2e12 / 1.98841e30;
constexpr std::size_t rows_between_reports = 1 << 14;

/// What a row says. Angles are in degrees, and dates are Julian days.
struct CatalogRow {
    std::string name{};
    double eccentricity = 0, inclination = 0, node = 0, argument = 0;
    std::optional<double> axis{}, perihelion{}, mean_anomaly{}, epoch{}, perihelion_date{};
    std::optional<double> magnitude{}, diameter_in_km{}, albedo{}, gm_in_km3_s2{};
};

/// In the columns of a CSV export of the Small-Body Database. Starts the table if it is empty.
void append_row(std::string& table, const CatalogRow& row) {
    if (table.empty()) table = "full_name,e,i,om,w,a,q,ma,epoch,tp,H,diameter,albedo,GM\n";
    table += fmt::format("{},{},{},{},{}", csv_field(row.name), row.eccentricity, row.inclination, row.node,
                         row.argument);
    for (const std::optional<double>& value :
         {row.axis, row.perihelion, row.mean_anomaly, row.epoch, row.perihelion_date, row.magnitude,
          row.diameter_in_km, row.albedo, row.gm_in_km3_s2})
        table += value ? fmt::format(",{}", *value) : ",";
    table += '\n';
}

/// Why a row cannot be used.
struct RowFault {
    std::string cause;
};

Orbit orbit_in(const CatalogRow& row) {
    const double e = row.eccentricity;
    if (e < 0) throw RowFault{fmt::format("the eccentricity is {}, below 0", e)};
    // Near e = 1, a rounded eccentricity spoils the perihelion that follows from the axis.
    const bool takes_axis = row.axis && (!row.perihelion || (e < 0.98 && row.mean_anomaly));
    if (!takes_axis && !row.perihelion)
        throw RowFault{"it has neither a semi-major axis nor a perihelion distance"};
    const double q = takes_axis ? *row.axis * (1 - e) : *row.perihelion;
    if (!(q > 0))
        throw RowFault{fmt::format("with the eccentricity {}, its perihelion would be at {} au", e, q)};
    return {q, e, row.inclination * degree, row.node * degree, row.argument * degree};
}

double days_since_perihelion(const CatalogRow& row, const Orbit& orbit, double date) {
    const bool has_anomaly = row.mean_anomaly && row.epoch && orbit.eccentricity != 1;
    if (has_anomaly && (orbit.eccentricity < 0.98 || !row.perihelion_date))
        return *row.mean_anomaly * degree / orbit.mean_motion(gm_of_sun) + (date - *row.epoch);
    if (row.perihelion_date) return date - *row.perihelion_date;
    throw RowFault{"it has neither a mean anomaly with its epoch nor a time of perihelion"};
}

class CatalogBuilder {
public:
    CatalogBuilder(const SourceText& source, const CatalogRequest& request)
        : place_(source.place), request_(request), epoch_(request.epoch) {
        const auto lines =
            std::min<std::size_t>({static_cast<std::size_t>(std::ranges::count(source.text, '\n')) + 1,
                                   source.text.size() / 12, max_bodies});
        catalog_.population.bodies.reserve(lines + 16);  // planets may follow
        catalog_.population.names.reserve(lines + 16);
    }

    /// `read` returns a CatalogRow or throws a RowFault.
    template <typename Read>
    void take(u32 line, double share_done, Read read) {
        if (request_.progress && rows_++ % rows_between_reports == 0) request_.progress(share_done);
        if (catalog_.population.bodies.size() == max_bodies)
            throw InputError(place_.at(line), fmt::format("more bodies than the limit of {}", max_bodies));
        try {
            add(read());
        } catch (RowFault& fault) {
            catalog_.skipped.push_back({line, std::move(fault.cause)});
        }
    }

    void warn(std::string_view text) {
        catalog_.population.warnings.push_back(fmt::format("{}: warning: {}", place_.text(), text));
    }

    Catalog finish() && {
        if (catalog_.population.bodies.empty()) {
            if (catalog_.skipped.empty())
                throw InputError(place_, "the catalogue has a header but no bodies");
            const SkippedRow& first = catalog_.skipped[0];
            throw InputError(place_.at(first.line),
                             "no row of the catalogue can be used; in this one, " + first.cause);
        }
        if (too_quick_ != 0) {
            warn(
                fmt::format("steps of {} days are too long for {} close to the Sun, which will stray there; "
                            "a dt of {:.2g} follows all",
                            request_.dt, counted(too_quick_, "orbit"), shortest_dt_));
        }
        catalog_.epoch = *epoch_;
        return std::move(catalog_);
    }

private:
    void add(CatalogRow row) {
        if (names_a_total(row.name))
            throw RowFault{"by its name, " + quote(row.name) + ", it is a sum and no body"};
        const Orbit orbit = orbit_in(row);
        const double date = epoch_.value_or(row.epoch.value_or(row.perihelion_date.value_or(0)));
        Body body{};
        put_on_orbit(body, orbit, gm_of_sun, days_since_perihelion(row, orbit, date));

        double diameter = row.diameter_in_km.value_or(0);
        if (diameter <= 0) {
            const double albedo = row.albedo.value_or(0) > 0 ? *row.albedo : request_.albedo;
            const bool has_magnitude = row.magnitude && *row.magnitude < 90;  // 99.99 stands for unknown
            diameter = has_magnitude ? 1329 * std::pow(10, -*row.magnitude / 5) / sqrt(albedo) : 1;
        }
        body.radius = 0.5 * diameter * kilometre;
        body.mass = row.gm_in_km3_s2.value_or(0) > 0 ? *row.gm_in_km3_s2 / gm_of_sun_in_km3_s2
                                                     : mass_of_one_km * diameter * diameter * diameter;
        if (body.mass < min_magnitude || body.mass >= 1 || body.radius >= 1)
            throw RowFault{
                fmt::format("it would be {:.3g} km across, with {:.3g} solar masses", diameter, body.mass)};
        if (!(dot_3(body.position, body.position) + dot_3(body.velocity, body.velocity) < max_magnitude))
            throw RowFault{"its elements give no finite place at that date"};
        // Near the perihelion a step should take a body less than a fifth of its distance.
        const double longest_dt =
            0.2 * orbit.pericentre * sqrt(orbit.pericentre / (gm_of_sun * (1 + orbit.eccentricity)));
        too_quick_ += static_cast<std::size_t>(request_.dt > longest_dt);
        shortest_dt_ = std::min(shortest_dt_, longest_dt);
        epoch_ = date;
        if (request_.wants_used_rows) append_row(catalog_.used_rows, row);
        catalog_.population.bodies.push_back(body);
        catalog_.population.names.push_back(std::move(row.name));
    }

    SourceLocation place_;
    const CatalogRequest& request_;
    std::optional<double> epoch_;
    Catalog catalog_;
    std::size_t rows_ = 0;
    std::size_t too_quick_ = 0;
    double shortest_dt_ = std::numeric_limits<double>::max();
};

/// Columns count from 1, and `last` is included.
std::string_view columns_of(std::string_view line, std::size_t first, std::size_t last) {
    return first <= line.size() ? trim(line.substr(first - 1, last - first + 1)) : "";
}

/// The same in letters, since a name may hold some of several bytes.
std::string_view letters_of(std::string_view line, std::size_t first, std::size_t last) {
    std::size_t begin = line.size();
    std::size_t end = 0;
    for (std::size_t letters = 0; end < line.size(); ++end) {
        if ((line[end] & 0xC0) == 0x80) continue;
        if (++letters == first) begin = end;
        if (letters > last) break;
    }
    return begin < end ? trim(line.substr(begin, end - begin)) : "";
}

CatalogRow mpcorb_row(std::string_view line) {
    if (line.size() < 103)
        throw RowFault{fmt::format("the line ends at column {}, and the elements at 103", line.size())};
    const auto number = [&](std::string_view what, std::size_t first, std::size_t last) {
        const std::string_view text = columns_of(line, first, last);
        // A figure next to the field means that the columns have slipped.
        const auto value = line[first - 2] == ' ' ? parse_real(text) : std::nullopt;
        if (value) return *value;
        throw RowFault{fmt::format(
            "the {} in columns {}-{} is {}", what, first, last,
            text.empty() ? "blank"
                         : quote(columns_of(line, first - 1, last)) + ", not a number that fits them")};
    };
    CatalogRow row{std::string(letters_of(line, 167, 194))};
    if (row.name.empty()) row.name = unpack_designation(columns_of(line, 1, 7));
    row.epoch = unpack_date(columns_of(line, 21, 25));
    if (!row.epoch)
        throw RowFault{"the epoch in columns 21-25 is " + quote(line.substr(20, 5)) + ", not a packed date"};
    if (!columns_of(line, 9, 13).empty()) row.magnitude = number("magnitude", 9, 13);
    row.mean_anomaly = number("mean anomaly", 27, 35);
    row.argument = number("argument of perihelion", 38, 46);
    row.node = number("ascending node", 49, 57);
    row.inclination = number("inclination", 60, 68);
    row.eccentricity = number("eccentricity", 71, 79);
    row.axis = number("semi-major axis", 93, 103);
    return row;
}

/// How many lines come before the rows, or nothing if the text is not in the MPCORB format.
std::optional<u32> mpcorb_header_lines(std::string_view text) {
    for (u32 lines = 1; lines <= 200 && !text.empty(); ++lines) {
        const std::string_view line = take_line(text);
        if (line.size() >= 100 && trim(line).find_first_not_of('-') == std::string_view::npos &&
            line[0] == '-')
            return lines;
        if (line.size() <= 40 || line[19] != ' ' || line[25] != ' ' || !unpack_date(line.substr(20, 5)))
            continue;
        const bool has_decimal_commas = line[29] == ',' && line[40] == ',';
        if (has_decimal_commas || line.substr(0, 103).find(',') == std::string_view::npos) return 0;
    }
    return std::nullopt;
}

/// The column of a word in the first line that is a packed date of our time; 0 if there is none.
std::size_t column_of_packed_date(std::string_view text) {
    const std::string_view line = take_line(text).substr(0, 40);
    for (std::size_t at = 1; at + 5 < line.size(); ++at) {
        if (trim(line.substr(at - 1, 7)).size() == 5 && (line[at] == 'J' || line[at] == 'K') &&
            unpack_date(line.substr(at, 5)))
            return at + 1;
    }
    return 0;
}

void read_mpcorb(std::string_view text, u32 header_lines, CatalogBuilder& builder) {
    std::string_view rest = text;
    for (u32 number = 1; !rest.empty(); ++number) {
        const std::string_view line = take_line(rest);
        if (number <= header_lines || trim(line).empty() || line.starts_with('#')) continue;
        builder.take(number, 1 - static_cast<double>(rest.size()) / static_cast<double>(text.size()),
                     [&] { return mpcorb_row(line); });
    }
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
            builder_.take(static_cast<u32>(table_.line()), table_.fraction_read(), [&] {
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
        convert(gm_, "km^3/s^2", [](std::string_view unit) {
            std::string plain = lower_case(unit);
            std::erase_if(plain, [](char letter) {
                return std::string_view(" ^*.").find(letter) != std::string_view::npos;
            });
            const bool is_usual = plain == "km3/s2" || plain == "km3s-2" || plain == "km³/s²";
            return is_usual ? std::optional(1.0) : std::nullopt;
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

    /// An empty field says that a value is unknown. A row that is cut off, or a negative size, does not.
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
        if (const auto day = parse_date(table_.text(*calendar))) return day;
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
        return row;
    }

    CsvReader table_;
    CatalogBuilder& builder_;
    bool is_strict_;
    std::vector<double> factors_ =
        std::vector(table_.header().size(), 1.0);  // that convert each column's unit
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
           gm_ = any_of({"gm"});
};

}  // namespace

Catalog read_catalog(const SourceText& source, const CatalogRequest& request) {
    CatalogBuilder builder(source, request);
    if (const auto header_lines = mpcorb_header_lines(source.text)) {
        read_mpcorb(source.text, *header_lines, builder);
    } else {
        if (const std::size_t column = column_of_packed_date(source.text)) {
            throw InputError(
                source.place.at(1, column),
                "this looks like MPCORB, but its columns have moved: the epoch must start at column 21, "
                "with blanks and no tabs before it");
        }
        const std::string_view head = std::string_view(source.text).substr(0, 4096);
        if (head.find('\n') > 150 && head.size() > 150 &&
            head.substr(0, 100).find_first_of(",;\t|") == std::string_view::npos)
            throw InputError(source.place.at(1),
                             "this is neither the MPCORB format nor a CSV export of JPL's Small-Body "
                             "Database, which has the comets too");
        SbdbTable(source, request, builder).read();
    }
    return std::move(builder).finish();
}

}  // namespace triptych::asteroids
