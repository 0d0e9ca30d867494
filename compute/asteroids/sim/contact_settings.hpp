// Decides whether a scene's contacts are hard or soft, and how finely its steps are divided for hard ones.
#pragma once

#include "compute/asteroids/sim/orbit_settings.hpp"

namespace triptych::asteroids {

/// The keys that only soft contacts obey.
inline constexpr std::array soft_contact_keys{"friction", "rolling_friction", "cohesion", "forces.spin_up"};

enum class ContactModel : u8 { automatic, hard, soft };

/// What a run has learnt about its hard contacts.
struct ContactTraffic {
    double rate =
        -1;  ///< about how often a body collides in a unit of time; negative until that is estimated
    bool is_piling = false;            ///< gravity holds many bodies on each other
    u64 collisions = 0, pressing = 0;  ///< the totals at the last review
};

/// The steps from the last review of the contacts before this step to the next. Reviews come after each
/// multiple of that.
u64 review_interval(u64 step);

/// The fraction of their region that bodies fill.
double filling_of(std::span<const Body> bodies);

/// The first key of the scene that only soft contacts heed, or nothing. Throws InputError if it also asks for
/// hard ones.
std::string_view key_that_needs_soft_contacts(const Scene& scene);
/// Whether the scene has soft contacts from step 0 on, unless it takes the Kepler method.
bool starts_soft(const Scene& scene, const FieldFacts& facts);
/// The settings of the soft contacts, if the scene has them. `is_piling` if gravity holds many bodies on each
/// other.
std::optional<SoftContacts> soft_contacts_of(const Scene& scene, bool is_piling);

/// The collision rate of a gas like this sample of `count` bodies, by kinetic theory.
double estimated_rate(std::span<const Body> sample, u64 count, const Physics& physics);
/// Learns from the `steps` engine steps of `dt` since the last review. Returns whether that changes how the
/// scene is to be run.
bool review_traffic(ContactTraffic& traffic, const Totals& totals, u32 bodies, u64 steps, double dt);
/// Into how many parts the physics' step is divided, so that hard bodies collide in the right order.
u64 substeps_for(const ContactTraffic& traffic, const Physics& physics, std::span<const Body> sample);

}  // namespace triptych::asteroids
