#include <fmt/core.h>

#include <algorithm>

#include "app/worlds/circuit/settings.hpp"
#include "app/worlds/circuit/study.hpp"
#include "app/worlds/circuit/world.hpp"
#include "compute/circuit/engine.hpp"

namespace triptych::circuit {
namespace {

/// A frame reads back only this many events' totals.
constexpr std::size_t max_shown_events = 256;

class CircuitSimulation final : public Simulation {
public:
    /// Of a sweep it runs the first point.
    CircuitSimulation(const Scene& scene, const Study& study, Device& device)
        : warnings_(study.warnings()),
          net_(std::make_shared<const Netlist>(study.circuit_at(0))),
          trials_(trials_of(scene)),
          trials_place_(scene.place_of("trials")),
          dynamics_(dynamics_of(scene)),
          earlier_totals_(std::min(net_->triggers.size(), max_shown_events)),
          engine_(engine_on(device)) {}

    [[nodiscard]] std::vector<std::string> warnings() const override { return warnings_; }
    void configure(const Scene& scene) override { dynamics_ = dynamics_of(scene); }
    void advance(u64 first_step, u64 steps) override {
        engine_->advance(dynamics_, first_step, steps, nullptr);
    }

    void restart_on(Device& device) override {
        engine_ = engine_on(device);
        std::ranges::fill(earlier_totals_, 0);
    }

    void move_to(Device& device) override {
        std::unique_ptr<Engine> moved = engine_on(device);
        moved->restore(engine_->save());
        earlier_totals_ = event_totals();
        engine_ = std::move(moved);
    }

    [[nodiscard]] std::size_t frame_bytes(const Scene& /*scene*/,
                                          const PaintRequest& /*request*/) const override {
        return net_->slot_of.size();
    }

    std::optional<Frame> paint(const Scene& scene, u64 step, const PaintRequest& /*request*/,
                               Buffer& target) override {
        const auto trial = static_cast<u32>(std::min<u64>(scene.whole("view.trial"), trials_.count - 1));
        return Frame{step, false,
                     Snapshot{net_, trials_, trial, engine_->paint(trial, target), event_totals()}};
    }

private:
    [[nodiscard]] std::unique_ptr<Engine> engine_on(Device& device) const {
        const u64 fitting = device.info().memory_bytes / 3 / bytes_per_trial(*net_);
        if (trials_.count > fitting) {
            throw InputError(trials_place_,
                             fmt::format("{} has memory for {} trials of this circuit at once, not {}; "
                                         "'triptych run' takes any number, in turns",
                                         device.info().id, fitting, trials_.count));
        }
        return make_engine(device, *net_, trials_);
    }

    std::vector<u64> event_totals() {
        std::vector<u64> totals = engine_->event_totals(earlier_totals_.size());
        std::ranges::transform(totals, earlier_totals_, totals.begin(), std::plus());
        return totals;
    }

    std::vector<std::string> warnings_;
    std::shared_ptr<const Netlist> net_;
    Trials trials_;
    Place trials_place_;
    Dynamics dynamics_;
    std::vector<u64> earlier_totals_;  // from the devices before this one
    std::unique_ptr<Engine> engine_;
};

}  // namespace

std::unique_ptr<Simulation> load(const Scene& scene, Device& device) {
    return std::make_unique<CircuitSimulation>(scene, Study(scene), device);
}

}  // namespace triptych::circuit
