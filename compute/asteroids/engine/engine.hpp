#pragma once

#include <stop_token>

#include "compute/asteroids/engine/grid_plan.hpp"
#include "compute/asteroids/engine/precision.hpp"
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
    explicit Engine(std::size_t count) : count_(static_cast<u32>(count)) {}
    Engine(const Engine&) = delete;
    Engine& operator=(const Engine&) = delete;
    virtual ~Engine() = default;

    /// Must come before anything else, and may come again between steps.
    virtual void configure(const Physics& physics, const GridPlan& grid) = 0;
    virtual void advance(u64 steps) = 0;
    /// One step. Returns its collisions, in no order.
    virtual std::vector<Event> advance_and_log() = 0;
    /// Of the steps that this engine has run.
    virtual Totals totals() = 0;

    /// The selection must not be empty.
    virtual std::vector<Reading> read(Selection selection) = 0;
    /// Each pair of overlapping bodies once, in order.
    std::vector<Pair> overlaps();

    /// Fills `target` with a Sprite for each body. They are in order of id, because blended edges depend on
    /// the order of drawing. The last bits of the sums may differ from run to run.
    virtual Sums paint(const Anchor& anchor, Buffer& target) = 0;

    /// With those that are gone.
    [[nodiscard]] u32 count() const { return count_; }
    [[nodiscard]] virtual bool is_in_single_precision() const { return false; }
    /// In order of id, without holding all at once.
    void for_each(const std::function<void(u32 id, const Reading& reading)>& visit);
    std::vector<Body> bodies();

protected:
    /// The setup of a search among the bodies as they stand, in which nothing moves.
    static Setup frozen(Setup setup);
    /// 0, 1, 2 ...
    [[nodiscard]] std::vector<u32> first_ids() const;

private:
    virtual std::vector<Event> find_overlaps() = 0;

    u32 count_;
};

struct EngineOptions {
    /// The cpu device works in double precision whatever this says.
    Precision precision = Precision::automatic;
    /// For single precision. Default: those that suit the bodies.
    std::optional<Units> units{};
    /// To go on with another engine's: those of the first bodies, and the steps done.
    std::vector<Mark> marks{};
    u64 step = 0;
    /// Up to this many bodies, one group of a kernel runs many steps in a launch.
    std::size_t small_field = 1024;
    /// Makes the cpu engine throw in the middle of a step, after which it is of no use. A kernel cannot be
    /// stopped.
    std::stop_token stop{};
};

/// There must be at least one body.
std::unique_ptr<Engine> make_engine(Device& device, std::vector<Body> bodies, EngineOptions options = {});
std::unique_ptr<Engine> make_cpu_engine(CpuDevice& device, std::vector<Body> bodies, EngineOptions options);
std::unique_ptr<Engine> make_kernel_engine(KernelDevice& device, const std::vector<Body>& bodies,
                                           const EngineOptions& options);

}  // namespace triptych::asteroids
