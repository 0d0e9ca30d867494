#include "compute/asteroids/engine/cpu/orbit_walk.hpp"

#include "compute/asteroids/engine/orbits/walk.h"

namespace triptych::asteroids {

u64 walk_alone(const OrbitJob& job, const LegView& view, Orbiter& orbiter, Body& body, u32 id, u64 tick,
               u64 end, std::vector<OrbitEvent>& events) {
    std::size_t logged = events.size();
    Walker walker{orbiter, body, id, tick, true};
    while (walker.tick < end && !is_gone(&walker.body) && !job.stop.stop_requested()) {
        u32 count = 0;
        const EventLog log{events.data() + logged, &count, static_cast<u32>(events.size() - logged)};
        if (walk_one_step(&walker, end, &view, &log)) {
            logged += count;
        } else {
            events.resize(logged + count);  // and the step is taken again
        }
    }
    events.resize(logged);
    if (!walker.knows_gravity) find_gravity(&walker.orbiter, walker.orbiter.position, walker.tick, &view);
    orbiter = walker.orbiter;
    body = walker.body;
    return is_gone(&body) ? LEG_TICKS : walker.tick;
}

}  // namespace triptych::asteroids
