// The interface of the engines that step an asteroid field. leapfrog.hpp and orbits/kepler_method.hpp have
// the stages of a step.
#pragma once

#include <span>
#include <stop_token>
#include <utility>

#include "compute/asteroids/engine/grid_plan.hpp"
#include "compute/asteroids/engine/precision.hpp"
#include "compute/asteroids/model/ephemeris.h"
#include "compute/device/device.hpp"

namespace triptych {
class CpuDevice;
class KernelDevice;
}  // namespace triptych

namespace triptych::asteroids {

/// Steps a field of hard spheres. The bits depend on neither the threads, the grid nor how steps are batched,
/// and in double precision not on the device either. An engine made from another's bodies goes on as that
/// would.
class Engine {
public:
    Engine(std::size_t count, std::size_t spare_capacity)
        : count_(static_cast<u32>(count)), capacity_(static_cast<u32>(count + spare_capacity)) {}
    Engine(const Engine&) = delete;
    Engine& operator=(const Engine&) = delete;
    virtual ~Engine() = default;

    /// Sets the physics and the grid. It must come before any other call, and may come again between steps.
    virtual void configure(const Physics& physics, const GridPlan& grid) = 0;
    virtual void advance(u64 steps) = 0;
    /// Runs one step, and returns its collisions in no order.
    virtual std::vector<Event> advance_and_log() = 0;
    /// The totals of the steps that this engine has run, without the OrbitEvents.
    virtual Totals totals() = 0;
    /// The events of the Kepler method in the last call that ran steps, in order of time.
    std::vector<OrbitEvent> take_orbit_events() { return std::exchange(orbit_events_, {}); }
    /// Reverses all velocities. Between two such calls, steps take time backwards.
    virtual void reverse() = 0;

    /// Gives the bodies the next ids, between steps, and copies nothing else. Throws std::length_error if
    /// they exceed the capacity. If it throws, none is added.
    void add_bodies(std::span<const Body> bodies);

    /// Copies bodies to the host. The selection must not be empty.
    virtual std::vector<Reading> read(Selection selection) = 0;
    /// Each pair of overlapping bodies once, in order.
    std::vector<Pair> overlaps();

    /// Fills `target` with a Sprite for each body. They are in order of id, because blended edges depend on
    /// the order of drawing. The last bits of the sums may differ from run to run.
    virtual Sums paint(const Anchor& anchor, Buffer& target) = 0;

    /// The number of bodies, with those that are gone.
    [[nodiscard]] u32 count() const { return count_; }
    /// The most bodies that the buffers have room for.
    [[nodiscard]] u32 capacity() const { return capacity_; }
    [[nodiscard]] virtual bool is_in_single_precision() const { return false; }
    /// Reads all bodies in order of id, without holding all at once.
    void for_each(const std::function<void(u32 id, const Reading& reading)>& visit);
    std::vector<Body> bodies();

protected:
    std::vector<OrbitEvent> orbit_events_;

private:
    /// Stores bodies after the present ones. They fit, and `count` is still the old one.
    virtual void append(std::span<const Body> bodies) = 0;
    virtual std::vector<Event> find_overlaps() = 0;

    u32 count_;
    u32 capacity_;
};

struct EngineOptions {
    /// The cpu device works in double precision whatever this says. The Kepler method needs it.
    Precision precision = Precision::automatic;
    /// The units of single precision. Default: those that suit the bodies.
    std::optional<Units> units{};
    /// How many bodies `add_bodies` may add in all.
    std::size_t spare_capacity = 0;
    /// The columns of the first bodies, from an engine that this one goes on from. The others' are zero.
    std::vector<ColumnRow> columns{};
    /// The number of steps that earlier engines have done.
    u64 step = 0;
    /// Up to this many bodies, one work-group runs many steps in a launch.
    std::size_t one_group_limit = 1024;
    /// Makes the cpu engine throw in the middle of a step, after which it is of no use. A kernel cannot be
    /// stopped.
    std::stop_token stop{};
};

/// Makes the engine that suits the device. There must be at least one body.
std::unique_ptr<Engine> make_engine(Device& device, std::vector<Body> bodies,
                                    const EngineOptions& options = {});
std::unique_ptr<Engine> make_cpu_engine(CpuDevice& device, std::vector<Body> bodies,
                                        const EngineOptions& options);
std::unique_ptr<Engine> make_kernel_engine(KernelDevice& device, const std::vector<Body>& bodies,
                                           const EngineOptions& options);

}  // namespace triptych::asteroids
