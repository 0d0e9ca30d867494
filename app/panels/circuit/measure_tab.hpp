// The studio's Measure tab: sets up a study, and shows its results as they come.
#pragma once

#include "app/panels/circuit/measurement.hpp"
#include "app/panels/circuit/studio.hpp"

namespace triptych::circuit {

class MeasureTab {
public:
    explicit MeasureTab(const Scene& scene);

    void draw(Studio& studio);
    /// Draws the measurement's chart under the world, if there is one. Takes its room from `area`.
    void draw_curves(Area& area);
    [[nodiscard]] bool is_running() const { return measurement_ && measurement_->is_running(); }

private:
    /// What a study varies from point to point.
    struct Sweep {
        enum class Kind : u8 { none, probability, as_scene };

        Kind kind = Kind::none;
        std::string name{};  ///< the name of the swept probability

        [[nodiscard]] std::string label() const;
        bool operator==(const Sweep&) const = default;
    };

    void draw_sweep(Studio& studio);
    void start(const Studio& studio);
    void draw_results(Studio& studio);

    i64 trials_;
    i64 steps_;
    Sweep sweep_;
    double from_ = 1e-4;
    double to_ = 0.1;
    i64 count_ = 4;
    bool is_logarithmic_ = true;

    std::unique_ptr<Measurement> measurement_;
    u64 measured_version_ = 0;
    std::size_t event_ = 0;  // the index of the event whose curves a sweep shows
    std::shared_ptr<const Measurement::Result> plotted_;
    Plot plot_;
    bool is_log_y_ = false;
};

}  // namespace triptych::circuit
