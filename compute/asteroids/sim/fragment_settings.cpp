#include "compute/asteroids/sim/fragment_settings.hpp"

#include <algorithm>

#include "compute/asteroids/model/solar_system.hpp"
#include "compute/asteroids/sim/settings.hpp"

namespace triptych::asteroids {
namespace {

/// 1000 kg/m³ in solar masses and au.
constexpr double density_of_water = 1e12 / 1.98841e30 / (kilometre * kilometre * kilometre);

bool needs_spare_ids(const FieldFacts& facts) {
    return facts.named_planets != 0 || facts.yarkovsky;
}

}  // namespace

std::vector<Parameter> fragment_parameters() {
    using enum Parameter::Type;
    using enum Parameter::Effect;
    return {
        {.key = "fragments.budget",
         .type = integer,
         .default_value = "10000",
         .help =
             "The most bodies that impacts add to the field. Past it, they make fewer and larger fragments.",
         .unit = "bodies",
         .range = {0, 10'000'000}},
        {.key = "fragments.per_impact",
         .type = integer,
         .effect = live,
         .default_value = "100",
         .help = "The most bodies that one impact leaves.",
         .unit = "bodies",
         .range = {2, 2000}},
        {.key = "fragments.min_radius",
         .type = real,
         .effect = live,
         .help = "The radius of the smallest fragment. Default: 0.15 times the median radius at step 0.",
         .unit = "length units",
         .range = {min_magnitude, max_magnitude}},
        {.key = "fragments.strength",
         .type = real,
         .effect = live,
         .default_value = "0",
         .help =
             "The impact energy for each unit of mass that breaks half off two equal bodies without gravity.",
         .range = {0, max_magnitude}},
        {.key = "fragments.dissipation",
         .type = real,
         .effect = live,
         .default_value = "5",
         .help = "Leinhardt and Stewart's c*, the energy that disperses half of two equal bodies over their "
                 "binding energy. It is 5 for small bodies and 1.9 for planets.",
         .range = {0.01, 1000}},
        {.key = "fragments.coupling",
         .type = real,
         .effect = live,
         .default_value = "0.37",
         .help = "Leinhardt and Stewart's mu, from 1/3 if a projectile's momentum decides the damage to 2/3 "
                 "if its energy does.",
         .range = {0.33, 0.67}},
    };
}

void set_aside_fragment_ids(const Scene& scene, InitialState& initial) {
    FieldFacts& facts = initial.facts;
    if (collisions_of(scene) != Collisions::fragment || !needs_spare_ids(facts)) return;
    const auto budget = static_cast<u32>(scene.integer("fragments.budget"));
    Body gone{};
    std::ranges::copy(initial.bodies[0].position, gone.position);
    facts.first_spare = initial.body_names.first_planet;
    initial.bodies.insert(initial.bodies.begin() + facts.first_spare, budget, gone);
    initial.body_names.first_planet += budget;
    facts.bodies += budget;
    if (facts.named_planets != 0) facts.first_planet += budget;
}

FragmentSettings fragment_settings_of(const Scene& scene, const Physics& physics, const FieldFacts& facts) {
    const bool has_ids = !needs_spare_ids(facts) || facts.first_spare != NOBODY;
    return {
        {physics.gravity.constant, scene.real("fragments.dissipation"), scene.real("fragments.coupling"),
         scene.real("fragments.strength"), is_solar(scene) ? density_of_water : 0},
        scene.find("fragments.min_radius") ? scene.real("fragments.min_radius") : 0.15 * facts.median_radius,
        static_cast<u32>(scene.integer("fragments.per_impact")),
        has_ids ? static_cast<u32>(scene.integer("fragments.budget")) : 0,
        facts.first_spare,
        facts.bodies,
        facts.first_planet,
        facts.named_planets};
}

}  // namespace triptych::asteroids
