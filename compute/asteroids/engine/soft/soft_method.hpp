// The order of a step's stages with soft contacts, for the engines of all devices. A step is divided into
// spans. Each lists the contacts, chooses the stiffness that they need, and takes substeps that suit it.
#pragma once

#include <span>

#include "compute/asteroids/engine/leapfrog.hpp"
#include "compute/asteroids/engine/soft/dashpots.hpp"
#include "compute/asteroids/engine/soft/soft_state.hpp"

namespace triptych::asteroids {

/// The counters of soft_buffers.h.
using SoftCounters = std::vector<u32>;

/// Up to this many bodies, the sources' gravity is found anew at every substep, which keeps angular momentum
/// to rounding.
constexpr u32 few_soft_bodies = 512;

/// The most contacts that can begin among so many listed pairs: one for each in every other pass.
inline u32 most_events(u32 listed, const SoftSetup& setup) {
    return listed * (setup.substeps / 2 + 1) + 1;
}

/// The median velocity of three of `count` bodies, which `body_at` gives by index.
Triple median_velocity(const std::function<Body(u32 index)>& body_at, u32 count);

/// Gives kept contacts their owners. `ranges` is by id.
std::vector<OwnedContact> with_owners(std::span<const SoftContact> kept,
                                      std::span<const ContactRange> ranges);

/// The passes over all bodies that soft contacts need besides those of the leapfrog.
class SoftStages {
public:
    SoftStages() = default;
    SoftStages(const SoftStages&) = delete;
    SoftStages& operator=(const SoftStages&) = delete;
    virtual ~SoftStages() = default;

    /// A velocity like that of most bodies.
    virtual Triple typical_velocity() = 0;
    /// Clears the counters, lists each body's partners, and runs `start_grain`.
    virtual SoftCounters list(const SoftSetup& setup) = 0;
    /// Runs `press` on all contacts and then `move_grain` on all bodies, unless an earlier pass was the last.
    /// It notes events if `logs`.
    virtual void run_pass(const SoftSetup& setup, u32 pass, bool logs) = 0;
    /// Runs `close_grain` and `keep_histories`, and adds the events to `log` if there is one.
    virtual SoftCounters close(const SoftSetup& setup, std::vector<Event>* log) = 0;

    /// The contacts that `keep_histories` has kept, in order of their owners' ids.
    virtual std::vector<OwnedContact> read_histories() = 0;
    virtual void write_histories(const std::vector<SoftContact>& kept,
                                 const std::vector<ContactRange>& ranges) = 0;
};

class SoftMethod {
public:
    /// The stages must outlive this. `capacity` is the engine's.
    SoftMethod(StepStages& stages, SoftStages& soft, std::size_t capacity, const SoftMemory& memory);

    /// Runs steps on `count` bodies, and returns the number of contacts that began. Their events go to `log`,
    /// if there is one.
    u64 run(const Physics& physics, u32 count, u64 steps, std::vector<Event>* log);
    void wake() { state_.quiet_time = 0; }
    [[nodiscard]] bool is_asleep() const { return state_.is_asleep(); }
    [[nodiscard]] SoftMemory memory();

private:
    struct Plan {
        SoftSetup setup{};
        double gravity = 0, pull = 0;  ///< the largest accelerations, over the bodies' radii
    };

    u64 run_step(const Physics& physics, u32 count, std::vector<Event>* log);
    SoftCounters list_contacts(SoftSetup& setup, const Triple& frame);
    Plan plan_span(const Physics& physics, u32 count, double start, const Triple& frame);

    StepStages& stages_;
    SoftStages& soft_;
    SoftState state_;
    Dashpots dashpots_;
};

}  // namespace triptych::asteroids
