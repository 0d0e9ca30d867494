#include "compute/circuit/engine/stream.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <bit>
#include <map>

#include "compute/circuit/engine/compiled_circuit.hpp"

namespace triptych::circuit {
namespace {

TEST(Stream, BernoulliDrawsHaveTheirProbability) {
    constexpr u32 draws = 2'000'000;
    for (const double probability : {0.0, 1e-4, 0.01, 1.0 / 3, 0.5, 0.999, 1.0}) {
        double passed = 0;
        for (u32 i = 0; i < draws; ++i) {
            const StepKey key = step_key(bitslice_key(1, i / 100'000), i / 1000);
            passed += bernoulli(key, i % 32, i / 32, RULE_PURPOSE(3U), threshold_of(probability)) ? 1 : 0;
        }
        EXPECT_NEAR(passed, draws * probability, 4 * std::sqrt(draws * probability * (1 - probability)));
    }
}

TEST(Stream, EveryOrderOfRulesIsEquallyLikely) {
    constexpr u32 draws = 240'000;
    std::map<std::array<u32, 4>, double> counts;
    for (u32 i = 0; i < draws; ++i) {
        std::array<u32, 4> order{0, 1, 2, 3};
        std::ranges::sort(order, {}, [&](u32 rule) {
            return order_key(step_key(bitslice_key(1, 0), i / 32), i % 32, rule);
        });
        ++counts[order];
    }
    ASSERT_EQ(counts.size(), 24);
    for (const auto& [order, count] : counts) EXPECT_NEAR(count, 10'000, 400);
}

TEST(Stream, NeighboursInEveryCoordinateAreUncorrelated) {
    constexpr u32 draws = 100'000;
    // Seed, bitslice, step, x, y, rule and digit.
    using Coordinates = std::array<u32, 7>;
    const auto word = [](const Coordinates& at) {
        return random_word(step_key(bitslice_key(at[0], at[1]), at[2]),
                           cell_subject(static_cast<i32>(at[3]), static_cast<i32>(at[4])),
                           RULE_PURPOSE(at[5]) + at[6]);
    };
    for (std::size_t axis = 0; axis < 7; ++axis) {
        double differing = 0;
        for (u32 i = 0; i < draws; ++i) {
            Coordinates at{1, 0, i / 100, 2 * (i % 10), 2 * (i / 10 % 10), 0, 0};
            at[axis] *= 2;
            const u32 here = word(at);
            ++at[axis];
            differing += std::popcount(here ^ word(at));
        }
        EXPECT_NEAR(differing, 16.0 * draws, 4 * std::sqrt(8.0 * draws)) << "axis " << axis;
    }
}

}  // namespace
}  // namespace triptych::circuit
