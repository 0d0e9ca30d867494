#include "compute/asteroids/engine/cpu/orbit_walk.hpp"

#include "compute/asteroids/engine/orbits/walk.h"

namespace triptych::asteroids {

u64 walk_alone(const OrbitJob& job, const LegView& view, Orbiter& orbiter, Body& body, u32 id, u64 tick,
               u64 end, std::vector<OrbitEvent>& events) {
    thread_local std::vector<OrbitEvent> found;
    found.resize(2 * std::size_t{view.leg->perturbers} + 1);  // as many as one step can have
    Walker walker{orbiter, body, id, tick, true};
    while (walker.tick < end && !is_gone(&walker.body) && !job.stop.stop_requested()) {
        u32 count = 0;
        const EventLog log{found.data(), &count, static_cast<u32>(found.size())};
        walk_one_step(&walker, end, &view, &log);
        events.insert(events.end(), found.begin(), found.begin() + count);
    }
    if (!walker.knows_gravity) find_gravity(&walker.orbiter, walker.orbiter.position, walker.tick, &view);
    orbiter = walker.orbiter;
    body = walker.body;
    return is_gone(&body) ? LEG_TICKS : walker.tick;
}

}  // namespace triptych::asteroids
