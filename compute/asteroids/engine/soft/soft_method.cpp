#include "compute/asteroids/engine/soft/soft_method.hpp"

#include <algorithm>
#include <bit>
#include <stdexcept>
#include <utility>

#include "compute/asteroids/engine/soft/pressing.h"

namespace triptych::asteroids {
namespace {

/// Among many bodies, the sources' gravity is held for at most this many times sqrt(r / g), and to the end of
/// the step.
constexpr double longest_hold = 0.25;
/// While no bodies close faster than this times sqrt(g r), the frequency that a load has needed is
/// remembered, and fades by the second fraction in sqrt(r / g). Springs that followed a swinging load would
/// drive its swing.
constexpr double calm_speed = 1, fading_of_need = 0.1;

double demand_in(const SoftCounters& counters, u32 kind) {
    return std::bit_cast<float>(counters[SOFT_DEMAND(kind)]);
}

/// The least frequency at which the fastest impact and the heaviest load stay within their overlaps. While
/// bodies hit each other, the springs do not stiffen for a load that presses less deeply than they do.
double wanted_frequency(const SoftCounters& counters, const SoftSetup& setup) {
    const double closing = demand_in(counters, DEMAND_CLOSING) / setup.span;
    const double load = demand_in(counters, DEMAND_LOAD) / (setup.span * setup.span);
    const double in_impacts = std::max(setup.frequency, closing > 0 ? load / closing : NEVER);
    return std::max({sqrt(demand_in(counters, DEMAND_STIFFNESS)) / setup.span, closing / setup.impact_overlap,
                     std::min(sqrt(load / setup.rest_overlap), in_impacts)});
}

/// Counts the time at rest. `speed` is the greatest, in sqrt(g r), and `elapsed` is in sqrt(r / g).
void watch_for_rest(SoftState& state, u32 count, u32 moving, double speed, double elapsed) {
    constexpr double trial_start = SLEEP_TIME - SLEEP_TRIAL;
    if (state.quiet_time < trial_start) state.trial_speed = speed;
    const double limit = SLEEP_SPEED * sqrt(std::clamp<double>(count, SMALL_PILE, LARGE_PILE) / SMALL_PILE);
    state.quiet_time = speed < limit ? state.quiet_time + elapsed : 0;
    if (!state.is_asleep() || speed < SLEEP_DECAY * state.trial_speed || moving <= LOOSE_BODIES * count)
        return;
    state.quiet_time = trial_start;
    state.trial_speed = speed;
}

}  // namespace

Triple median_velocity(const std::function<Body(u32)>& body_at, u32 count) {
    const std::array bodies{body_at(count / 4), body_at(count / 2), body_at(count / 2 + count / 4)};
    Triple median{};
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const auto [low, high] = std::minmax(bodies[0].velocity[axis], bodies[1].velocity[axis]);
        median[axis] = std::clamp(bodies[2].velocity[axis], low, high);
    }
    return median;
}

std::vector<OwnedContact> with_owners(std::span<const SoftContact> kept,
                                      std::span<const ContactRange> ranges) {
    std::vector<OwnedContact> owned;
    owned.reserve(kept.size());
    for (u32 id = 0; id < ranges.size(); ++id) {
        for (u32 k = 0; k < ranges[id].count; ++k) owned.push_back({id, kept[ranges[id].first + k]});
    }
    return owned;
}

SoftMethod::SoftMethod(StepStages& stages, SoftStages& soft, std::size_t capacity, const SoftMemory& memory)
    : stages_(stages), soft_(soft), state_(memory.state) {
    std::vector<SoftContact> contacts;
    std::vector<ContactRange> ranges(capacity);
    for (const auto& [owner, contact] : memory.contacts) {
        if (ranges.at(owner).count++ == 0) ranges[owner].first = static_cast<u32>(contacts.size());
        contacts.push_back(contact);
    }
    soft_.write_histories(contacts, ranges);
}

SoftMemory SoftMethod::memory() {
    SoftMemory memory{state_, soft_.read_histories()};
    std::ranges::sort(memory.contacts, {}, [](const OwnedContact& owned) {
        return std::pair(owned.owner, owned.contact.partner);
    });
    return memory;
}

u64 SoftMethod::run(const Physics& physics, u32 count, u64 steps, std::vector<Event>* log) {
    u64 collisions = 0;
    for (; steps != 0 && !state_.is_asleep(); --steps) {
        collisions += run_step(physics, count, log);
        stages_.count_steps(1);
    }
    stages_.count_steps(steps);
    return collisions;
}

u64 SoftMethod::run_step(const Physics& physics, u32 count, std::vector<Event>* log) {
    const bool has_sources = physics.gravity.first_source < count;
    // A periodic box keeps no angular momentum in any case.
    const bool is_periodic =
        physics.box && std::ranges::count(physics.box->boundaries, Boundary::periodic) != 0;
    const bool holds_gravity = has_sources && (count > few_soft_bodies || is_periodic);
    const auto renew_gravity = [&](double correction) {
        stages_.note_movement();
        stages_.solve_gravity(correction);
    };
    if (has_sources) stages_.solve_gravity(0);
    const Triple frame = soft_.typical_velocity();
    u64 collisions = 0;
    double held = 0;
    for (double start = 0; start < physics.dt;) {
        const auto [setup, gravity, pull] = plan_span(physics, count, start, frame);
        for (u32 pass = 0; pass <= setup.substeps; ++pass) {
            if (pass != 0 && has_sources && !holds_gravity) renew_gravity(0);
            soft_.run_pass(setup, pass, log != nullptr);
            if (pass != setup.substeps) stages_.slide(setup.substep);
        }
        const SoftCounters counters = soft_.close(setup, log);
        collisions += counters[SOFT_COLLISIONS];

        const u32 done = substeps_taken(counters.data(), setup.substeps);
        const double elapsed = done * setup.substep;
        stages_.slide(-setup.substep * (setup.substeps - done));
        start = start + 1.000001 * elapsed < physics.dt ? start + elapsed : physics.dt;
        state_.span = done < setup.substeps ? 1.25 * elapsed
                                            : std::min(std::max(state_.span, 2 * elapsed),
                                                       MAX_SUBSTEPS * MAX_SUBSTEP / setup.frequency);
        if (gravity > 0 && physics.soft->spin_up == 0 && physics.omega() == 0)
            watch_for_rest(state_, count, counters[SOFT_MOVING],
                           demand_in(counters, DEMAND_SPEED) / (sqrt(gravity) * setup.span),
                           elapsed * sqrt(gravity));
        held += elapsed;
        if (holds_gravity && (start == physics.dt || (held + elapsed) * sqrt(pull) > longest_hold))
            renew_gravity(0.5 * std::exchange(held, 0));
    }
    return collisions;
}

SoftCounters SoftMethod::list_contacts(SoftSetup& setup, const Triple& frame) {
    for (int halvings = 0; halvings < 30; ++halvings, setup.span /= 2) {
        stages_.sort_paths(setup.span, frame);
        SoftCounters counters = soft_.list(setup);
        if (counters[SOFT_CROWDED] == 0) return counters;
    }
    throw std::runtime_error(
        "a body overlaps more than " + std::to_string(MAX_OWN_CONTACTS) +
        " larger ones; give the bodies room, or set 'contacts.model: hard' and no friction");
}

SoftMethod::Plan SoftMethod::plan_span(const Physics& physics, u32 count, double start, const Triple& frame) {
    const SoftContacts& law = *physics.soft;
    const double rest = physics.dt - start;
    if (state_.span == 0) state_.span = physics.dt / 1024;
    SoftSetup setup{};
    setup.start = start;
    setup.span = rest / std::ceil(rest / state_.span);
    setup.frequency = state_.frequency;
    setup.friction = law.friction;
    setup.rolling_friction = law.rolling_friction;
    setup.cohesion = law.cohesion;
    setup.spin_up = law.spin_up;
    setup.rest_overlap = REST_OVERLAP * law.overlap;
    setup.impact_overlap = std::min(IMPACT_OVERLAP * law.overlap, 0.1);
    const SoftCounters counters = list_contacts(setup, frame);
    const double gravity = demand_in(counters, DEMAND_GRAVITY) / (setup.span * setup.span);

    const double restitution = std::min(physics.restitution, 1 - demand_in(counters, DEMAND_LOSS));

    // Springs stiffen at once, and soften slowly. Softening takes energy from an impact, so elastic ones
    // soften late.
    const double wanted = std::max(wanted_frequency(counters, setup), 1e-3 / physics.dt);
    if (wanted > setup.frequency) setup.frequency = 1.1 * wanted;
    if (counters[SOFT_LISTED] == 0) setup.frequency = wanted;
    const bool is_calm = demand_in(counters, DEMAND_CLOSING) < calm_speed * sqrt(gravity) * setup.span;
    const double remembered = is_calm ? 1 - fading_of_need * sqrt(gravity) * setup.span : 0;
    state_.needed_frequency = std::max(wanted, remembered * state_.needed_frequency);
    if (state_.needed_frequency < (restitution > NEARLY_ELASTIC ? 0.2 : 0.8) * setup.frequency)
        setup.frequency *= 1 - 0.002 * std::min(setup.frequency * setup.span, 12.0);
    setup.rescale = std::exchange(state_.frequency, setup.frequency) / setup.frequency;
    if (setup.frequency * setup.frequency * setup.rest_overlap < MAX_PARTING_LOAD * gravity)
        setup.parting_rate = PARTING_SPEED * sqrt(gravity) / setup.frequency;

    setup.still_speed = STILL_SPEED * sqrt(gravity) * setup.span;

    // In one substep, gravity must not take a body through its margin unnoticed.
    const double longest =
        std::min(dashpots_.longest_substep(restitution, count) / setup.frequency, sqrt(0.02 / gravity));
    const double substeps = std::ceil(setup.span / longest);
    // A load that has just grown may grow on, so it is soon looked at again.
    const u32 most = setup.rescale < 1 ? MAX_SUBSTEPS / 4 : MAX_SUBSTEPS;
    setup.substep = substeps <= most ? setup.span / substeps : longest;
    setup.substeps = static_cast<u32>(std::min<double>(substeps, most));
    setup.damping = dashpots_.damping_for(physics.restitution, setup.substep * setup.frequency);
    if (physics.bridges.exponent != 0)
        std::ranges::copy(dashpots_.damping_terms(setup.substep * setup.frequency), setup.damping_terms);
    return {setup, gravity, demand_in(counters, DEMAND_PULL) / (setup.span * setup.span)};
}

}  // namespace triptych::asteroids
