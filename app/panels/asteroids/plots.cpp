// The panel of live plots: energy, collision rate, speeds and orbits.
#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <glm/vec2.hpp>

#include "app/panels/asteroids/panels.hpp"
#include "app/window/chart.hpp"
#include "app/window/theme.hpp"
#include "app/window/tools.hpp"
#include "compute/asteroids/model/body.h"
#include "render/asteroids/view.hpp"

namespace triptych::asteroids {
namespace {

constexpr ImU32 plot_colour = IM_COL32(110, 190, 255, 255);

/// The value below which that fraction of the `values` lies.
double quantile(std::vector<double> values, double fraction) {
    const auto nth =
        values.begin() + static_cast<std::ptrdiff_t>(fraction * static_cast<double>(values.size() - 1));
    std::ranges::nth_element(values, nth);
    return *nth;
}

/// An axis that is labelled at its two ends only.
Axis axis_between(double low, double high, int digits = 4) {
    return {low, high, {.ticks = AxisTicks::ends, .digits = digits}};
}

Axis unlabelled_axis(double high) {
    return {0, high, {.ticks = AxisTicks::none}};
}

Chart titled_chart(std::string_view title, float height, const Axis& x, const Axis& y,
                   const std::string& x_name) {
    paragraph(title);
    return {{ImGui::GetContentRegionAvail().x, height + em(1)}, ChartStyle::compact, x, y, x_name};
}

void plot_over_time(std::string_view name, std::span<const glm::dvec2> points, float height,
                    bool starts_at_zero) {
    if (points.empty()) {
        titled_chart(name, height, axis_between(0, 1), unlabelled_axis(1), "time");
        return;
    }
    const auto ends = std::ranges::minmax(points, {}, [](glm::dvec2 point) { return point.y; });
    // A quantity that is conserved should look so, rather than show its rounding.
    const double margin = std::max(0.15 * (ends.max.y - ends.min.y), 1e-4 * fabs(ends.max.y));
    titled_chart(
        fmt::format("{}  {:.6g}", name, points.back().y), height,
        axis_between(points.front().x, points.back().x),
        axis_between(starts_at_zero ? 0 : ends.min.y - margin, ends.max.y + margin, starts_at_zero ? 3 : 5),
        "time")
        .line(points, accent_colour);
}

void plot_speeds(const Snapshot& snapshot, float height) {
    std::vector<double> speeds;
    for (const Body& body : snapshot.sample) {
        if (std::isfinite(speed_of(&body))) speeds.push_back(speed_of(&body));
    }
    if (speeds.empty()) return;
    std::array<double, 40> counts{};
    const double width = std::max(1.2 * quantile(speeds, 0.99), 1e-300) / counts.size();
    for (const double speed : speeds) {
        if (speed / width < counts.size()) ++counts.at(static_cast<std::size_t>(speed / width));
    }
    const Chart chart = titled_chart("Speeds", height, axis_between(0, width * counts.size()),
                                     unlabelled_axis(1.05 * std::ranges::max(counts)), "speed");
    for (double left = 0; const double count : counts) {
        chart.rectangle({left + 0.1 * width, count}, {left + 0.9 * width, 0}, plot_colour);
        left += width;
    }
}

void plot_orbits(const Snapshot& snapshot, float height) {
    const auto point_of = [&](const Body& body) {
        const auto orbit = orbit_of(body, *snapshot.centre);
        return orbit && orbit->eccentricity < 1
                   ? std::optional(glm::dvec2(orbit->semi_major_axis(), orbit->eccentricity))
                   : std::nullopt;
    };
    std::vector<double> semi_major_axes;
    std::vector<double> eccentricities;
    for (const Body& body : snapshot.sample) {
        if (const auto point = point_of(body)) {
            semi_major_axes.push_back(point->x);
            eccentricities.push_back(point->y);
        }
    }
    if (semi_major_axes.empty()) return;
    const Chart chart = titled_chart(
        "Eccentricity", height,
        axis_between(0.95 * quantile(semi_major_axes, 0.01), 1.05 * quantile(semi_major_axes, 0.98)),
        axis_between(0, 1.3 * quantile(eccentricities, 0.995), 2), "semi-major axis");
    for (std::size_t i = 0; i < semi_major_axes.size(); ++i)
        chart.dot({semi_major_axes[i], eccentricities[i]}, 0.6F, IM_COL32(110, 190, 255, 170));
    if (const auto point = snapshot.selected ? point_of(snapshot.selected->body) : std::nullopt)
        chart.dot(*point, 2.5F, accent_colour);
}

void toggle_plots(UiState& ui) {
    ui.workbench.edit(
        {{"view.plots", yaml::scalar(ui.player()->present().flag("view.plots") ? "false" : "true")}});
}

class Plots final : public Tools {
public:
    [[nodiscard]] std::span<const Action> actions() const override {
        static constexpr std::array table{
            Action{"Asteroids", "Show or hide the plots", "P", SDLK_p, 0, true, toggle_plots}};
        return table;
    }

    /// Records a sample of every frame, also while the plots are hidden.
    void update(UiState& ui, const Area& /*area*/, Gesture& /*gesture*/) override {
        const DrawContext context = ui.player()->draw_context(ui.view_size);
        const Snapshot& snapshot = snapshot_of(context);
        if (std::exchange(body_names_, snapshot.body_names) != snapshot.body_names)
            history_.clear();  // the scene was loaded again
        while (!history_.empty() && history_.back().step >= context.frame.step) history_.pop_back();
        history_.push_back({context.frame.step, snapshot.time,
                            snapshot.sums.kinetic_energy + snapshot.sums.potential_energy,
                            static_cast<double>(snapshot.totals.collisions)});
        if (history_.size() > frames_kept) history_.pop_front();
    }

    void draw_beside(UiState& ui, Area& area) override {
        const DrawContext context = ui.player()->draw_context(ui.view_size);
        const float width = std::round(em(15));
        if (!context.scene.flag("view.plots") || area.size.x < 2 * width) return;
        area.size.x -= width;
        begin_fixed("plots", {area.position.x + area.size.x, area.position.y}, {width, area.size.y});
        const Snapshot& snapshot = snapshot_of(context);
        const float height =
            std::clamp((area.size.y - em(1)) / (snapshot.centre ? 4.4F : 3.0F) - em(3.2F), em(3), em(11));

        std::vector<glm::dvec2> energies;
        std::vector<glm::dvec2> rates;
        for (std::size_t i = 0; i < history_.size(); ++i) {
            const Sample& now = history_[i];
            const Sample& before = history_[i - std::min(i, frames_in_rate)];
            energies.emplace_back(now.time, now.energy);
            if (now.time > before.time)
                rates.emplace_back(now.time, (now.collisions - before.collisions) / (now.time - before.time));
        }
        plot_over_time("Energy", energies, height, false);
        plot_over_time("Collision rate", rates, height, true);
        plot_speeds(snapshot, height);
        if (snapshot.centre) plot_orbits(snapshot, 1.6F * height);
        ImGui::End();
    }

private:
    struct Sample {
        u64 step;
        double time, energy, collisions;
    };

    static constexpr std::size_t frames_kept = 1500;
    static constexpr std::size_t frames_in_rate = 10;

    std::shared_ptr<const BodyNames> body_names_;
    std::deque<Sample> history_;
};

}  // namespace

std::shared_ptr<Tools> make_plots() {
    return std::make_shared<Plots>();
}

}  // namespace triptych::asteroids
