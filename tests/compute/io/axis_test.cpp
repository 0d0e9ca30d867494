#include "compute/io/axis.hpp"

#include <gmock/gmock.h>

#include <cmath>

#include "tests/support/dice.hpp"

namespace triptych::test {
namespace {

struct RandomAxis {
    double low, high;
    Axis axis;
};

RandomAxis random_axis(Dice& dice, AxisScale scale, AxisTicks ticks) {
    const double unit = std::pow(10, dice.between(-12, 12));
    const bool is_linear = scale == AxisScale::linear;
    const double low = is_linear ? unit * dice.one_of({0.0, dice.between(-100, 100)}) : unit;
    const double high = is_linear ? low + unit : low * std::pow(10, dice.between(0.1, 30));
    return {low, high, Axis(low, high, {.scale = scale, .ticks = ticks})};
}

std::vector<std::string> tick_labels(const Axis& axis) {
    std::vector<std::string> labels;
    for (const Axis::Tick& tick : axis.ticks()) labels.push_back(tick.label);
    return labels;
}

TEST(Axis, OutwardTicksAreFewAndEvenAndEncloseTheRange) {
    Dice dice(1);
    for (int round = 0; round < 2000; ++round) {
        const auto [low, high, axis] = random_axis(
            dice, dice.one_of({AxisScale::linear, AxisScale::logarithmic}), AxisTicks::round_outward);
        SCOPED_TRACE(testing::Message() << low << " to " << high);
        const std::vector<Axis::Tick> ticks = axis.ticks();
        ASSERT_THAT(ticks.size(), testing::AllOf(testing::Ge(2), testing::Le(11)));
        EXPECT_TRUE(axis.contains(low) && axis.contains(high));
        for (std::size_t i = 0; i < ticks.size(); ++i) {
            EXPECT_NEAR(axis.fraction(ticks[i].value),
                        static_cast<double>(i) / static_cast<double>(ticks.size() - 1), 1e-9);
        }
        // The range grows by less than one spacing at each end.
        EXPECT_LT(low, ticks[1].value);
        EXPECT_GT(high, ticks[ticks.size() - 2].value);
    }
}

TEST(Axis, InsideTicksAreRoundAndLeaveTheRangeAlone) {
    Dice dice(2);
    for (int round = 0; round < 2000; ++round) {
        const auto [low, high, axis] = random_axis(dice, AxisScale::linear, AxisTicks::round_inside);
        SCOPED_TRACE(testing::Message() << low << " to " << high);
        EXPECT_EQ(axis.value_at(0), low);
        EXPECT_EQ(axis.value_at(1), high);
        const std::vector<Axis::Tick> ticks = axis.ticks();
        ASSERT_GE(ticks.size(), 2U);
        const double spacing = ticks[1].value - ticks[0].value;
        const double mantissa = spacing / std::pow(10, std::floor(std::log10(spacing) + 1e-6));
        EXPECT_THAT(std::round(mantissa * 1e6), testing::AnyOf(1e6, 2e6, 5e6));
        for (const Axis::Tick& tick : ticks) {
            EXPECT_TRUE(axis.contains(tick.value));
            EXPECT_NEAR(std::remainder(tick.value / spacing, 1), 0, 1e-6);
            EXPECT_NEAR(std::stod(tick.label), tick.value, 1e-6 * spacing);
        }
    }
}

TEST(Axis, FractionAndValueAreInverses) {
    Dice dice(3);
    for (int round = 0; round < 2000; ++round) {
        const auto [low, high, axis] =
            random_axis(dice, dice.one_of({AxisScale::linear, AxisScale::logarithmic}),
                        dice.one_of({AxisTicks::none, AxisTicks::ends, AxisTicks::round_inside,
                                     AxisTicks::round_outward}));
        const double fraction = dice.between(0, 1);
        EXPECT_NEAR(axis.fraction(axis.value_at(fraction)), fraction, 1e-9) << low << " to " << high;
        EXPECT_EQ(axis.fraction(axis.value_at(1.5)), 1);
        EXPECT_EQ(axis.fraction(axis.value_at(-0.5)), 0);
        EXPECT_FALSE(axis.contains(axis.value_at(1.5)) || axis.contains(axis.value_at(-0.5)));
    }
}

TEST(Axis, ZeroHasItsOwnTickOnALogarithmicAxis) {
    const Axis axis(0.002, 0.1, {.scale = AxisScale::logarithmic, .has_zero_tick = true});
    EXPECT_THAT(tick_labels(axis), testing::ElementsAre("0", "0.001", "0.01", "0.1"));
    EXPECT_EQ(axis.fraction(0), 0);
    EXPECT_NEAR(axis.fraction(0.001), 1.0 / 3, 1e-12);
}

TEST(Axis, LabelsFollowTheOptions) {
    using testing::ElementsAre;
    EXPECT_THAT(tick_labels({0, 2, {.ticks = AxisTicks::round_inside, .min_tick_spacing = 1}}),
                ElementsAre("0", "1", "2"));
    EXPECT_THAT(tick_labels({-1.2345, 678.9, {.ticks = AxisTicks::ends, .digits = 3}}),
                ElementsAre("-1.23", "679"));
    EXPECT_THAT(tick_labels({0, 1, {.ticks = AxisTicks::none}}), ElementsAre());
}

TEST(Axis, AnEmptyRangeStillGivesPositions) {
    EXPECT_THAT(tick_labels({3, 3}), testing::ElementsAre("3", "3.2", "3.4", "3.6", "3.8", "4"));
    EXPECT_EQ(Axis(3, 3, {.ticks = AxisTicks::ends}).fraction(3), 0);
}

}  // namespace
}  // namespace triptych::test
