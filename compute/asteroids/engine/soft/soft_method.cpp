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
/// A dashpot cannot stop a body dead.
constexpr double least_restitution = 0.03;

double demand_in(const SoftCounters& counters, u32 kind) {
    return std::bit_cast<float>(counters[SOFT_DEMAND(kind)]);
}

/// The restitution that substeps of this length give, on average over where in one the contact begins.
double restitution_of(double damping, double substep) {
    constexpr int phases = 8;
    double sum = 0;
    for (int phase = 0; phase < phases; ++phase) {
        double compression = (phase + 0.5) / phases * substep;
        double rate = 1;
        for (double max_rate = compression / substep; compression > 0; max_rate = 1) {
            const double force = normal_force(compression, rate, max_rate, damping);
            if (force == 0) break;
            rate -= force * substep;
            compression += rate * substep;
        }
        sum -= rate;
    }
    return sum / phases;
}

/// The longest substep, in radians, that is stable in the densest packing.
double longest_substep(double damping) {
    return std::min(MAX_SUBSTEP, sqrt(4 * damping * damping + 0.57) - 2 * damping);
}

/// Counts the time at rest. `speed` is the greatest, in sqrt(g r), and `elapsed` is in sqrt(r / g).
void watch_for_rest(SoftState& state, u32 count, double speed, double elapsed) {
    constexpr double trial_start = SLEEP_TIME - SLEEP_TRIAL;
    if (state.quiet_time < trial_start) state.trial_speed = speed;
    const double limit = SLEEP_SPEED * sqrt(std::clamp<double>(count, SMALL_PILE, LARGE_PILE) / SMALL_PILE);
    state.quiet_time = speed < limit ? state.quiet_time + elapsed : 0;
    if (!state.is_asleep() || speed < std::max(SLEEP_DECAY * state.trial_speed, STILL_SPEED)) return;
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

SoftMethod::SoftMethod(StepStages& stages, SoftStages& soft, std::size_t capacity, const SoftMemory& memory)
    : stages_(stages), soft_(soft), state_(memory.state) {
    std::vector<SoftContact> contacts;
    std::vector<ContactRange> ranges(capacity);
    for (const auto& [owner, contact] : memory.contacts) {
        if (ranges.at(owner).count++ == 0) ranges[owner].first = static_cast<u32>(contacts.size());
        contacts.push_back(contact);
    }
    soft_.write_list(contacts, ranges);
}

SoftMemory SoftMethod::memory() {
    const auto [contacts, ranges] = soft_.read_list();
    SoftMemory memory{state_};
    for (u32 id = 0; id < ranges.size(); ++id) {
        for (const SoftContact& contact : std::span(contacts).subspan(ranges[id].first, ranges[id].count)) {
            if (contact.age != 0 || contact.slack != 0) memory.contacts.push_back({id, contact});
        }
    }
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
    const bool holds_gravity = has_sources && count > few_soft_bodies;
    const auto renew_gravity = [&](double correction) {
        stages_.note_movement();
        stages_.solve_gravity(correction);
    };
    if (has_sources) stages_.solve_gravity(0);
    const Triple frame = soft_.typical_velocity();
    u64 collisions = 0;
    double held = 0;
    for (double start = 0; start < physics.dt;) {
        const auto [setup, gravity, pull] = plan_span(physics, start, frame);
        for (u32 pass = 0; pass <= setup.substeps; ++pass) {
            if (pass != 0 && has_sources && !holds_gravity) renew_gravity(0);
            soft_.run_pass(setup, pass, log != nullptr);
        }
        const SoftCounters counters = soft_.close(setup, log);
        collisions += counters[SOFT_COLLISIONS];

        const u32 done = substeps_taken(counters.data(), setup.substeps);
        const double elapsed = done * setup.substep;
        start = start + 1.000001 * elapsed < physics.dt ? start + elapsed : physics.dt;
        state_.span = done < setup.substeps ? 1.25 * elapsed
                                            : std::min(std::max(state_.span, 2 * elapsed),
                                                       MAX_SUBSTEPS * MAX_SUBSTEP / setup.frequency);
        if (gravity > 0 && physics.soft->spin_up == 0)
            watch_for_rest(state_, count, demand_in(counters, DEMAND_SPEED) / (sqrt(gravity) * setup.span),
                           elapsed * sqrt(gravity));
        held += elapsed;
        if (holds_gravity && (start == physics.dt || (held + elapsed) * sqrt(pull) > longest_hold))
            renew_gravity(0.5 * std::exchange(held, 0));
    }
    return collisions;
}

SoftCounters SoftMethod::list_contacts(SoftSetup& setup, const Triple& frame) {
    for (int halvings = 0; halvings < 30;) {
        stages_.sort_paths(setup.span, frame);
        setup.capacity = capacity_;
        SoftCounters counters = soft_.list(setup);
        if (counters[SOFT_CROWDED] != 0) {
            setup.span /= 2;
            ++halvings;
        } else if (counters[SOFT_LISTED] > capacity_) {
            capacity_ = counters[SOFT_LISTED] + counters[SOFT_LISTED] / 16 + 64;
        } else {
            return counters;
        }
    }
    throw std::runtime_error(
        "a body overlaps more than " + std::to_string(MAX_OWN_CONTACTS) +
        " larger ones; give the bodies room, or set 'contacts.model: hard' and no friction");
}

SoftMethod::Plan SoftMethod::plan_span(const Physics& physics, double start, const Triple& frame) {
    const SoftContacts& law = *physics.soft;
    const double rest = physics.dt - start;
    if (state_.span == 0) state_.span = physics.dt / 1024;
    const double rough_damping = damping_for(physics.restitution, 0);
    SoftSetup setup{start,
                    rest / std::ceil(rest / state_.span),
                    0,
                    state_.frequency,
                    1,
                    0,
                    law.friction,
                    law.rolling_friction,
                    law.cohesion,
                    law.spin_up,
                    REST_OVERLAP * law.overlap,
                    std::min(IMPACT_OVERLAP * law.overlap, 0.1),
                    0,
                    0,
                    0};
    const SoftCounters counters = list_contacts(setup, frame);
    const double gravity = demand_in(counters, DEMAND_GRAVITY) / (setup.span * setup.span);

    // Springs stiffen at once, and soften slowly. Softening takes energy from an impact, so elastic ones
    // soften late.
    const double wanted =
        std::max(sqrt(demand_in(counters, DEMAND_STIFFNESS)) / setup.span, 1e-3 / physics.dt);
    if (wanted > setup.frequency) setup.frequency = 1.1 * wanted;
    if (counters[SOFT_LISTED] == 0) setup.frequency = wanted;
    if (wanted < (physics.restitution > 0.95 ? 0.2 : 0.8) * setup.frequency)
        setup.frequency *= 1 - 0.002 * std::min(setup.frequency * setup.span, 12.0);
    setup.rescale = std::exchange(state_.frequency, setup.frequency) / setup.frequency;
    if (setup.frequency * setup.frequency * setup.rest_overlap < MAX_PARTING_LOAD * gravity)
        setup.parting_rate = PARTING_SPEED * sqrt(gravity) / setup.frequency;

    // In one substep, gravity must not take a body through its margin unnoticed.
    const double longest =
        std::min(longest_substep(std::max<double>(rough_damping, LASTING_DAMPING)) / setup.frequency,
                 sqrt(0.02 / gravity));
    const double substeps = std::ceil(setup.span / longest);
    setup.substep = substeps <= MAX_SUBSTEPS ? setup.span / substeps : longest;
    setup.substeps = static_cast<u32>(std::min<double>(substeps, MAX_SUBSTEPS));
    setup.damping = damping_for(physics.restitution, setup.substep * setup.frequency);
    return {setup, gravity, demand_in(counters, DEMAND_PULL) / (setup.span * setup.span)};
}

double SoftMethod::damping_for(double restitution, double substep_in_radians) {
    if (restitution == 1) return 0;
    if (dampings_.size() > 1000) dampings_.clear();
    const long hundredths = std::max(std::lround(100 * substep_in_radians), 1L);
    const auto [entry, is_new] = dampings_.try_emplace({restitution, hundredths}, 0);
    for (double change = 2; is_new && change > 1e-5; change /= 2) {
        if (restitution_of(entry->second + change, 0.01 * static_cast<double>(hundredths)) >
            std::max(restitution, least_restitution))
            entry->second += change;
    }
    return entry->second;
}

}  // namespace triptych::asteroids
