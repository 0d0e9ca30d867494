// Taylor series in three variables, up to the fifth order: the tables of their terms.
#pragma once

#include <array>

#include "compute/device/dialect.h"

/// Goes before a loop over terms, so that the tables below become constants.
#define UNROLL_TERMS _Pragma("GCC unroll 64")

namespace triptych::asteroids {

/// The number of terms up to an order.
constexpr std::size_t terms_up_to(std::size_t order) {
    return (order + 1) * (order + 2) * (order + 3) / 6;
}

/// The order of the potential's expansion in the positions of source and target together.
constexpr std::size_t expansion_order = 5;
constexpr std::size_t local_terms = terms_up_to(expansion_order);
/// Moments of the full order would add only to the potential.
constexpr std::size_t moment_terms = terms_up_to(expansion_order - 1);

/// A product of powers of x, y and z. Terms are numbered by their order, and x, y and z are 1, 2 and 3.
struct Term {
    std::array<std::size_t, 3> powers{};
    std::size_t order = 0;
    float factorial = 1;                      ///< the product of the powers' factorials
    std::size_t axis = 0;                     ///< one whose power is not 0
    std::size_t lower = 0, second_lower = 0;  ///< the terms that have one and two less of that
    /// The products with the first `partners` terms, whose orders are still in the series.
    std::size_t partners = 0;
    std::array<u8, local_terms> times{};
};

constexpr std::array<Term, local_terms> term_table = [] {
    const auto number_of = [](const std::array<std::size_t, 3>& powers) {
        const std::size_t rest = powers[1] + powers[2];
        const std::size_t order = powers[0] + rest;
        return order * (order + 1) * (order + 2) / 6 + rest * (rest + 1) / 2 + powers[2];
    };
    std::array<Term, local_terms> all{};
    for (std::size_t x = 0; x <= expansion_order; ++x) {
        for (std::size_t y = 0; x + y <= expansion_order; ++y) {
            for (std::size_t z = 0; x + y + z <= expansion_order; ++z)
                all[number_of({x, y, z})] = {{x, y, z}, x + y + z};
        }
    }
    for (Term& term : all) {
        // The lowest power makes the shortest recurrence.
        std::array<std::size_t, 3> powers = term.powers;
        for (std::size_t axis = 1; axis < 3; ++axis) {
            if (powers[axis] != 0 && (powers[term.axis] == 0 || powers[axis] < powers[term.axis]))
                term.axis = axis;
        }
        if (term.order != 0) --powers[term.axis];
        term.lower = number_of(powers);
        if (term.order != 0)
            term.factorial = all[term.lower].factorial * static_cast<float>(term.powers[term.axis]);
        if (powers[term.axis] != 0) --powers[term.axis];
        term.second_lower = number_of(powers);
        term.partners = terms_up_to(expansion_order - term.order);
        for (std::size_t other = 0; other < term.partners; ++other) {
            for (std::size_t axis = 0; axis < 3; ++axis)
                powers[axis] = term.powers[axis] + all[other].powers[axis];
            term.times[other] = static_cast<u8>(number_of(powers));
        }
    }
    return all;
}();

/// What turns the lower term's monomial over its factorials into this one's, besides the coordinate.
constexpr float inverse_power(const Term& term) {
    return 1 / static_cast<float>(term.powers[term.axis]);
}

/// What scales offsets within a cell. Those in a cell of no size are 0.
constexpr float inverse_or_zero(float radius) {
    return radius > 1e-30F ? 1 / radius : 0;
}

}  // namespace triptych::asteroids
