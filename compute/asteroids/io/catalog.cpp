#include "compute/asteroids/io/catalog.hpp"

#include "compute/asteroids/io/horizons_reader.hpp"
#include "compute/asteroids/io/jpl_elements_reader.hpp"
#include "compute/asteroids/io/json_catalog_reader.hpp"
#include "compute/asteroids/io/mpc_comet_reader.hpp"
#include "compute/asteroids/io/mpcorb_reader.hpp"
#include "compute/asteroids/io/sbdb_reader.hpp"
#include "compute/common/lines.hpp"
#include "compute/io/json_records.hpp"

namespace triptych::asteroids {
namespace {

enum class CatalogFormat : u8 { json, horizons, jpl_elements, mpc_comets, mpcorb, csv };

CatalogFormat format_of(std::string_view text) {
    if (looks_like_json(text)) return CatalogFormat::json;
    if (is_horizons_reply(text)) return CatalogFormat::horizons;
    if (jpl_elements_header_lines(text) != 0) return CatalogFormat::jpl_elements;
    if (has_mpc_comets(text)) return CatalogFormat::mpc_comets;
    return mpcorb_header_lines(text) ? CatalogFormat::mpcorb : CatalogFormat::csv;
}

/// Refuses a text in fixed columns, of which the reader of CSV would only say that it has no header.
void refuse_unknown_columns(const SourceText& source) {
    if (const std::size_t column = column_of_packed_date(source.text)) {
        throw InputError(
            source.place.at(1, column),
            "this looks like MPCORB, but its columns have moved: the epoch must start at column 21, "
            "with blanks and no tabs before it");
    }
    const std::string_view head = std::string_view(source.text).substr(0, 4096);
    if (head.find('\n') > 150 && head.size() > 150 &&
        head.substr(0, 100).find_first_of(",;\t|") == std::string_view::npos)
        throw InputError(
            source.place.at(1),
            "these are not the columns of MPCORB, CometEls.txt or JPL's ELEMENTS tables, nor is this "
            "JSON, a Horizons table or a CSV export of JPL's Small-Body Database" +
                odd_blank_hint(line_of(head, 1)));
}

}  // namespace

bool is_surely_catalog(std::string_view text) {
    const CatalogFormat format = format_of(text);
    // A long rule under a title is enough to pass for the header of MPCORB.
    return format != CatalogFormat::csv && format != CatalogFormat::mpcorb;
}

Catalog read_catalog(SourceText source, const CatalogRequest& request) {
    CatalogBuilder builder(source, request);
    const std::string_view text = source.text;
    switch (format_of(text)) {
        case CatalogFormat::json: read_json_catalog(source, builder); break;
        case CatalogFormat::horizons: read_horizons(text, builder); break;
        case CatalogFormat::jpl_elements:
            read_jpl_elements(text, jpl_elements_header_lines(text), builder);
            break;
        case CatalogFormat::mpc_comets: read_mpc_comets(text, builder); break;
        case CatalogFormat::mpcorb: read_mpcorb(text, mpcorb_header_lines(text).value_or(0), builder); break;
        case CatalogFormat::csv: refuse_unknown_columns(source); read_sbdb(source, request, builder);
    }
    std::string().swap(source.text);  // frees it
    return std::move(builder).finish();
}

}  // namespace triptych::asteroids
