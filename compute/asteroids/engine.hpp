#pragma once

#include "compute/asteroids/grid_plan.hpp"
#include "compute/device/device.hpp"

namespace triptych {
class CpuDevice;
class KernelDevice;
}  // namespace triptych

namespace triptych::asteroids {

/// Steps a field of hard spheres. The bits depend on neither the device, the threads nor the grid.
class Engine {
public:
    Engine() = default;
    Engine(const Engine&) = delete;
    Engine& operator=(const Engine&) = delete;
    virtual ~Engine() = default;

    /// Must come before anything else, and may come again between steps.
    virtual void configure(const Physics& physics, const GridPlan& grid) = 0;
    virtual void advance(u64 steps) = 0;
    /// Of the steps that this engine has run.
    virtual Totals totals() = 0;

    /// Both by id.
    virtual std::vector<Body> bodies() = 0;
    virtual std::vector<GridCell> grid_cells() = 0;
    /// Each pair of overlapping bodies once, in no order.
    virtual std::vector<Pair> overlaps() = 0;

    /// Fills `target` with a Sprite for each body, and returns their kinetic energy. They are in order of id,
    /// because blended edges depend on the order of drawing.
    virtual double paint(const Anchor& anchor, Buffer& target) = 0;
};

/// There must be at least one body.
std::unique_ptr<Engine> make_engine(Device& device, const std::vector<Body>& bodies);
std::unique_ptr<Engine> make_cpu_engine(CpuDevice& device, const std::vector<Body>& bodies);
/// Up to `small_field` bodies, one group runs many steps in a launch.
std::unique_ptr<Engine> make_kernel_engine(KernelDevice& device, const std::vector<Body>& bodies,
                                           std::size_t small_field = 1024);

/// For engines: 0, 1, 2 ...
std::vector<u32> first_ids(std::size_t count);
/// For engines: the setup of a search among the bodies as they stand, in which nothing moves.
Setup frozen(Setup setup);
/// For engines: gathers overlaps through `search(capacity)`, which returns how many there are and writes at
/// most `capacity`. Returns their number.
template <typename Search>
u32 search_until_all_fit(u32 capacity, Search search) {
    const u32 count = search(capacity);
    return count <= capacity ? count : search(count);
}

}  // namespace triptych::asteroids
