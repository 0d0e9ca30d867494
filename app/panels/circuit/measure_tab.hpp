#pragma once

#include "app/panels/circuit/measurement.hpp"
#include "app/panels/circuit/studio.hpp"

namespace triptych::circuit {

class MeasureTab {
public:
    explicit MeasureTab(const Scene& scene);

    void draw(Studio& studio);
    /// Under the world, if there is a measurement. Takes its room from `area`.
    void draw_curves(Area& area);
    [[nodiscard]] bool is_running() const { return measurement_ && measurement_->is_running(); }

private:
    void draw_sweep(Studio& studio);
    void start(const Studio& studio);
    void draw_results(Studio& studio);

    i64 trials_;
    i64 steps_;
    bool sweeps_as_scene_;
    std::string swept_;  // empty if nothing is
    double from_ = 1e-4;
    double to_ = 0.1;
    i64 count_ = 4;
    bool is_logarithmic_ = true;

    std::unique_ptr<Measurement> measurement_;
    u64 measured_version_ = 0;
    std::size_t event_ = 0;  // whose curves a sweep shows
    std::shared_ptr<const Measurement::Result> plotted_;
    Plot plot_;
    bool is_log_y_ = false;
};

}  // namespace triptych::circuit
