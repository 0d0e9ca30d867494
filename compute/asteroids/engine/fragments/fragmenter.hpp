// Applies the law of impacts to a field. Its engine bounces all bodies that meet, and after each step the
// host replaces those that should have merged or shattered.
#pragma once

#include "compute/asteroids/engine/engine.hpp"
#include "compute/asteroids/engine/fragments/impact_law.hpp"

namespace triptych::asteroids {

struct FragmentSettings {
    ImpactLaw law{};
    double least_radius = 0;
    u32 most_in_impact = 100;  ///< the most bodies that one impact leaves
    u32 budget = 0;            ///< the most ids that fragments take
    /// The first of `budget` ids that are set aside for them. With NOBODY they are added to the engine.
    u32 first_spare = NOBODY;
    u32 initial_bodies = 0;
    u32 first_planet = NOBODY, named_planets = 0;  ///< these absorb whatever hits them
};

/// The ids that fragments have taken so far.
struct FragmentIds {
    u64 taken = 0;
    std::vector<u32> free{};  ///< those of them whose bodies are gone, to be used again from the end

    /// Notes that a body is gone.
    void release(u32 id, const FragmentSettings& settings);
};

/// Settles the impacts of the step that the engine has just logged.
void settle_impacts(Engine& engine, std::vector<Event> events, const Physics& physics,
                    const FragmentSettings& settings, FragmentIds& ids, u64 seed);

}  // namespace triptych::asteroids
