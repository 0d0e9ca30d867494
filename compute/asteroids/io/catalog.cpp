#include "compute/asteroids/io/catalog.hpp"

#include "compute/asteroids/io/mpcorb_reader.hpp"
#include "compute/asteroids/io/sbdb_reader.hpp"

namespace triptych::asteroids {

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
        read_sbdb(source, request, builder);
    }
    return std::move(builder).finish();
}

}  // namespace triptych::asteroids
