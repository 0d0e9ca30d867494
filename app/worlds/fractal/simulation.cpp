#include <algorithm>

#include "app/worlds/fractal/settings.hpp"
#include "app/worlds/fractal/world.hpp"
#include "compute/common/stopwatch.hpp"
#include "compute/fractal/engine.hpp"

namespace triptych::fractal {
namespace {

constexpr double draft_seconds = 0.025;
/// What drivers allow in one buffer texture.
constexpr std::size_t max_samples = std::size_t{1} << 27;

/// The picture depends only on the scene and the step, so there is no state to advance.
class FractalSimulation final : public Simulation {
public:
    explicit FractalSimulation(Device& device) : engine_(make_engine(device)) {}

    void configure(const Scene& /*scene*/) override {}
    void advance(u64 /*first_step*/, u64 /*steps*/) override {}
    void restart_on(Device& device) override { move_to(device); }
    void move_to(Device& device) override { engine_ = make_engine(device); }

    [[nodiscard]] StepLimit limit(const Scene& scene, Size size) const override {
        return depth_limit(scene, size);
    }

    [[nodiscard]] std::size_t frame_bytes(const Scene& scene, const PaintRequest& request) const override {
        return samples_for(scene, request).pixels() * sizeof(float);
    }

    std::optional<Frame> paint(const Scene& scene, u64 step, const PaintRequest& request,
                               Buffer& target) override {
        const Size samples = samples_for(scene, request);
        const Location location = location_at(scene, step);
        const u64 max_iterations = scene.whole("max_iterations");
        const Stopwatch watch;
        const Raster raster = location.raster(static_cast<u32>(samples.width),
                                              static_cast<u32>(samples.height), max_iterations);
        if (!engine_->paint(raster, target, request.stop)) return std::nullopt;
        const double seconds = watch.seconds();
        seconds_per_sample_ = seconds / static_cast<double>(samples.pixels());
        measured_iterations_ = static_cast<double>(max_iterations);
        return Frame{step, samples != samples_for(scene, {request.size}),
                     Snapshot{location, samples, seconds}};
    }

private:
    /// A draft has as many samples as the last picture suggests will be quick.
    [[nodiscard]] Size samples_for(const Scene& scene, const PaintRequest& request) const {
        const Size size = request.size;
        if (!request.is_draft) {
            const int factor = scene.flag("view.antialias") && 4 * size.pixels() <= max_samples ? 2 : 1;
            return {factor * size.width, factor * size.height};
        }
        const double harder =
            std::max(1.0, static_cast<double>(scene.whole("max_iterations")) / measured_iterations_);
        const double seconds = harder * seconds_per_sample_ * static_cast<double>(size.pixels());
        const int divisor = static_cast<int>(std::clamp(std::ceil(sqrt(seconds / draft_seconds)), 1.0, 32.0));
        const int height = (size.height + divisor - 1) / divisor;
        return {static_cast<int>(std::ceil(height * size.aspect() - 1e-9)), height};
    }

    std::unique_ptr<Engine> engine_;
    double seconds_per_sample_ = 5e-8;
    double measured_iterations_ = 1000;
};

}  // namespace

std::unique_ptr<Simulation> load(const Scene& scene, Device& device) {
    depth_limit(scene, {1, 16})
        .require(0);  // a window shows a blocky picture with a note, but not a blank one
    return std::make_unique<FractalSimulation>(device);
}

}  // namespace triptych::fractal
