// Piles of soft bodies against what is known of rubble and sand.
#include <gmock/gmock.h>

#include "compute/device/cpu/cpu_device.hpp"
#include "tests/compute/asteroids/orbit_cases.hpp"

namespace triptych::asteroids {
namespace {

constexpr std::size_t grain_count = 300;

template <typename Quantity>
double mean_over(const std::vector<Body>& bodies, Quantity quantity) {
    double sum = 0;
    for (const Body& body : bodies) sum += quantity(body.position);
    return sum / static_cast<double>(bodies.size());
}

/// Lets a ball of grains slump on a floor, and returns the slope in degrees of the cone with the same
/// moments.
double slumped_angle(double friction) {
    const Physics physics{.dt = 1,
                          .restitution = 0.2,
                          .box = Box{{-99, -99, 0}, {99, 99, 99}},
                          .gravity = {.uniform = {0, 0, -1}},
                          .soft = SoftContacts{friction, friction, 0, 0.03}};
    const GeneratorSettings ball{
        .shape = GeneratorSettings::Shape::pile, .count = grain_count, .speed = 0, .centre = {0, 0, 8.8}};
    CpuDevice device(1);
    const auto engine = Case{generate_bodies(ball, physics, {}), physics}.start(device);
    engine->advance(25);
    const double height = 4 * mean_over(engine->bodies(), [](const auto& at) { return at[2] - 1; });
    const double radius =
        2 * mean_over(engine->bodies(), [](const auto& at) { return std::hypot(at[0], at[1]); });
    return std::atan2(height, radius) * 180 / std::numbers::pi;
}

TEST(Sand, HeapsMoreSteeplyWithMoreFrictionAndNeverAboveItsAngleOfFriction) {
    const double rough = slumped_angle(0.8);
    const double smooth = slumped_angle(0.3);
    EXPECT_GT(rough, 10);
    EXPECT_GT(rough, smooth + 3);
    EXPECT_GT(smooth, 1);
    EXPECT_LT(smooth, std::atan(0.3) * 180 / std::numbers::pi);
}

/// Spins a ball of grains at a fraction of sqrt(GM / R^3), and returns how far out its last grain ends, over
/// R.
double reach_after_spinning(double fraction) {
    const Physics physics{
        .dt = 0.25, .restitution = 0.3, .gravity = {1, 0, 0}, .soft = SoftContacts{1, 1, 0, 0.03}};
    GeneratorSettings ball{.shape = GeneratorSettings::Shape::pile, .count = grain_count, .speed = 0};
    const auto distance = [](const auto& at) { return std::hypot(at[0], at[1], at[2]); };
    const double radius = 4.0 / 3 * mean_over(generate_bodies(ball, physics, {}), distance);
    ball.spin = fraction * std::sqrt(grain_count / std::pow(radius, 3));
    CpuDevice device(1);
    const auto engine = Case{generate_bodies(ball, physics, {}), physics}.start(device);
    engine->advance(40);
    double reach = 0;
    for (const Body& body : engine->bodies()) reach = std::max(reach, distance(body.position));
    return reach / radius;
}

TEST(StrengthlessPile, ShedsAtTheSpinOfAnOrbitAroundItsEquator) {
    EXPECT_LT(reach_after_spinning(0.7), 1.15);
    EXPECT_GT(reach_after_spinning(1.1), 1.25);
}

}  // namespace
}  // namespace triptych::asteroids
