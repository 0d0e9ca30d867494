#include "compute/asteroids/engine/fragments/aftermath.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <glm/geometric.hpp>
#include <numeric>

namespace triptych::asteroids {
namespace {

struct Ledger {
    double mass = 0, energy = 0;
    glm::dvec3 moment{}, momentum{}, angular_momentum{};
};

Ledger ledger_of(const std::vector<Rock>& rocks, double pull) {
    Ledger ledger;
    for (const Rock& rock : rocks) {
        const double inertia = 0.4 * rock.mass * rock.radius * rock.radius;
        ledger.mass += rock.mass;
        ledger.moment += rock.mass * rock.position;
        ledger.momentum += rock.mass * rock.velocity;
        ledger.angular_momentum += rock.mass * glm::cross(rock.position, rock.velocity) + inertia * rock.spin;
        ledger.energy += 0.5 * (rock.mass * glm::dot(rock.velocity, rock.velocity) +
                                inertia * glm::dot(rock.spin, rock.spin));
        for (const Rock& other : rocks) {
            ledger.energy -=
                pull * rock.mass * other.mass *
                (&other == &rock ? 0.6 / rock.radius : 0.5 / glm::distance(rock.position, other.position));
        }
    }
    return ledger;
}

TEST(Aftermath, RandomImpactsKeepMassAndBothMomentaAndGainNoEnergy) {
    RandomNumbers random(1);
    const auto any = [&] { return glm::dvec3{random.normal(), random.normal(), random.normal()}; };
    std::array<int, 4> changed{};
    for (int trial = 0; trial < 600; ++trial) {
        SCOPED_TRACE(trial);
        const double radius = 0.1 + 0.9 * random.uniform();
        const double speed = 0.5 * std::pow(100, random.uniform());
        const double sine = sqrt(random.uniform());
        const Rock target{any(), any(), 0.2 * any(), 1, 1};
        const Rock projectile{target.position + glm::dvec3(1.01 + radius, 0, 0),
                              target.velocity + speed * glm::dvec3(sqrt(1 - sine * sine), sine, 0),
                              0.2 * any(), radius * radius * radius, radius};
        const Circumstances circumstances{{.strength = trial % 5 == 0 ? 9.0 : 0.0},
                                          static_cast<double>(trial % 2),
                                          0.08,
                                          static_cast<std::size_t>(trial % 41)};
        const std::vector<Rock> rocks = aftermath_of(target, projectile, speed, sine, circumstances, random);
        if (rocks.empty()) continue;
        ++changed.at(static_cast<std::size_t>(
            judge({1, 1, projectile.mass, radius, speed, sine}, circumstances.law).regime));
        const Ledger before = ledger_of({target, projectile}, circumstances.pull);
        const Ledger after = ledger_of(rocks, circumstances.pull);
        ASSERT_NEAR(after.mass, before.mass, 1e-13);
        ASSERT_LT(glm::distance(after.moment, before.moment), 1e-12);
        ASSERT_LT(glm::distance(after.momentum, before.momentum), 1e-11);
        ASSERT_LT(glm::distance(after.angular_momentum, before.angular_momentum), 1e-10);
        ASSERT_LE(after.energy, before.energy + 1e-10);
        ASSERT_LE(rocks.size(), 2 + circumstances.most_added);
        for (std::size_t i = 0; i < rocks.size(); ++i) {
            ASSERT_GT(rocks[i].radius, 0.0799);
            for (std::size_t j = 0; j < i; ++j)
                ASSERT_GT(glm::distance(rocks[i].position, rocks[j].position),
                          rocks[i].radius + rocks[j].radius);
        }
    }
    for (const auto regime :
         {Verdict::Regime::merger, Verdict::Regime::hit_and_run, Verdict::Regime::disruption})
        EXPECT_GT(changed.at(static_cast<std::size_t>(regime)), 30);
}

TEST(ImpactLaw, HasTheRegimesOfThePaper) {
    using enum Verdict::Regime;
    const double escape = sqrt(4 / std::cbrt(2));
    EXPECT_EQ(judge({1, 1, 1, 1, 0.99 * escape, 0}, {}).regime, merger);
    EXPECT_EQ(judge({1, 1, 1, 1, 1.01 * escape, 0}, {}).regime, disruption);
    EXPECT_EQ(judge({1, 1, 1, 1, 1.01 * escape, 0.7}, {}).regime, hit_and_run);
    // Two equal bodies have the energy v^2 / 8 for each unit of their mass.
    const ImpactLaw rock{.gravity = 0, .strength = 2};
    EXPECT_EQ(judge({1, 1, 1, 1, 3, 0}, rock).regime, rebound);
    EXPECT_NEAR(judge({1, 1, 1, 1, 5, 0}, rock).remnant, 2 * (1 - 0.5 * 25 / 16), 1e-12);
    // With mu = 1/3, a mass ratio of 1 to 8 raises the threshold by 81/32. At b = 2/3 half of the projectile
    // hits.
    const ImpactLaw porous{.gravity = 0, .coupling = 1.0 / 3, .strength = 32.0 / 81};
    EXPECT_NEAR(judge({8, 2, 1, 1, 4.5, 0}, porous).remnant, 4.5, 1e-12);
    EXPECT_NEAR(judge({8, 2, 1, 1, 4.5, 2.0 / 3}, porous).remnant, 9 - 4.5 * std::pow(9.0 / 17, 1.5), 1e-12);
}

TEST(ImpactLaw, GivesASecondRemnantAndAFallingTail) {
    const std::vector<double> masses = fragment_masses(1, 0.4, 1e-6, 500);
    EXPECT_NEAR(masses[0], 0.4, 1e-12);
    EXPECT_NEAR(masses[1], 0.6 * 0.15 / 5.7, 1e-6);
    EXPECT_TRUE(std::ranges::is_sorted(masses, std::greater()));
    EXPECT_NEAR(std::accumulate(masses.begin(), masses.end(), 0.0), 1, 1e-12);
    EXPECT_EQ(fragment_masses(1, 0.01, 1e-6, 3), std::vector<double>(4, 0.25));
}

}  // namespace
}  // namespace triptych::asteroids
