#pragma once

#include "compute/asteroids/io/catalog.hpp"
#include "compute/asteroids/model/solar_system.hpp"
#include "tests/support/input.hpp"

namespace triptych::asteroids {

inline std::vector<std::string> names_in(const Catalog& catalog) {
    std::vector<std::string> names;
    names.reserve(catalog.population.names.size());
    for (std::size_t id = 0; id < catalog.population.names.size(); ++id)
        names.emplace_back(catalog.population.names[id]);
    return names;
}

inline std::vector<double> numbers_in(const Catalog& catalog) {
    std::vector<double> numbers;
    for (const Body& body : catalog.population.bodies) {
        numbers.insert(numbers.end(), std::begin(body.position), std::end(body.position));
        numbers.insert(numbers.end(), std::begin(body.velocity), std::end(body.velocity));
        numbers.insert(numbers.end(), {body.radius, body.mass});
    }
    return numbers;
}

/// Reads a catalogue, and expects that the rows which a picture would carry give the same.
inline Catalog catalog_in(const std::string& text, CatalogRequest request = {}) {
    request.wants_used_rows = true;
    Catalog catalog = read_catalog(test::source(text), request);
    const Catalog carried = read_catalog(test::source(catalog.used_rows), request);
    EXPECT_EQ(numbers_in(carried), numbers_in(catalog));
    EXPECT_EQ(names_in(carried), names_in(catalog));
    EXPECT_EQ(carried.epochs, catalog.epochs);
    EXPECT_EQ(carried.yarkovsky, catalog.yarkovsky);
    return catalog;
}

inline std::string replaced(std::string text, std::string_view part, std::string_view by) {
    return text.replace(text.find(part), part.size(), by);
}

}  // namespace triptych::asteroids
