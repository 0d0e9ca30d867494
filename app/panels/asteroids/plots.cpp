// The panel of live plots: energy, collision rate, speeds, and orbits with their resonances.
#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <glm/vec2.hpp>
#include <numbers>

#include "app/panels/asteroids/panels.hpp"
#include "app/window/chart.hpp"
#include "app/window/theme.hpp"
#include "app/window/tools.hpp"
#include "compute/asteroids/model/body.h"
#include "compute/asteroids/sim/ring_settings.hpp"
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

void plot_over_time(std::string_view name, const std::string& unit, std::span<const glm::dvec2> points,
                    float height, bool starts_at_zero, const std::string& time_name) {
    if (points.empty()) {
        titled_chart(name, height, axis_between(0, 1), unlabelled_axis(1), time_name);
        return;
    }
    const auto times = std::ranges::minmax(points, {}, [](glm::dvec2 point) { return point.x; });
    const auto ends = std::ranges::minmax(points, {}, [](glm::dvec2 point) { return point.y; });
    // A quantity that is conserved should look so, rather than show its rounding.
    const double margin = std::max(0.15 * (ends.max.y - ends.min.y), 1e-4 * fabs(ends.max.y));
    titled_chart(
        fmt::format("{}  {:.6g}{}", name, points.back().y, unit), height,
        axis_between(times.min.x, times.max.x, 5),
        axis_between(starts_at_zero ? 0 : ends.min.y - margin, ends.max.y + margin, starts_at_zero ? 3 : 5),
        time_name)
        .line(points, accent_colour);
}

void plot_speeds(const Snapshot& snapshot, float height) {
    std::vector<double> speeds;
    for (const Body& body : snapshot.sample) {
        if (std::isfinite(speed_of(&body)))
            speeds.push_back(speed_of(&body) * snapshot.measures.speed_factor());
    }
    if (speeds.empty()) return;
    std::array<double, 40> counts{};
    const double width = std::max(1.2 * quantile(speeds, 0.99), 1e-300) / counts.size();
    for (const double speed : speeds) {
        if (speed / width < counts.size()) ++counts.at(static_cast<std::size_t>(speed / width));
    }
    const Chart chart = titled_chart("Speeds", height, axis_between(0, width * counts.size()),
                                     unlabelled_axis(1.05 * std::ranges::max(counts)),
                                     snapshot.measures.is_solar ? "km/s" : "speed");
    for (double left = 0; const double count : counts) {
        chart.rectangle({left + 0.1 * width, count}, {left + 0.9 * width, 0}, plot_colour);
        left += width;
    }
}

/// A mean-motion resonance with the heaviest planet.
struct Resonance {
    std::string name;
    double semi_major_axis;
};

/// The strongest resonances, the strongest first.
std::vector<Resonance> resonances_of(const Snapshot& snapshot) {
    const std::optional<u32> planet = snapshot.heaviest_planet();
    const auto found = planet ? osculating_orbit(*planet, snapshot.planet(*planet), snapshot) : std::nullopt;
    std::vector<Resonance> resonances;
    if (!found || found->orbit.eccentricity >= 1) return resonances;
    for (const auto& [own, planets] :
         {std::pair{2, 1}, {3, 1}, {3, 2}, {1, 1}, {5, 2}, {7, 3}, {4, 1}, {5, 3}, {2, 3}, {1, 2}}) {
        const double period = found->period() * planets / own / (2 * std::numbers::pi);
        resonances.push_back(
            {fmt::format("{}:{}", own, planets), std::cbrt(snapshot.centre->gm * period * period)});
    }
    return resonances;
}

/// Marks those whose names have room.
void mark_resonances(const Chart& chart, const Axis& axis, std::span<const Resonance> resonances,
                     double top) {
    std::vector<float> taken;
    for (const Resonance& resonance : resonances) {
        const ImVec2 at = chart.position_of({resonance.semi_major_axis, top});
        const double fraction = axis.fraction(resonance.semi_major_axis);
        const auto is_near = [&](float other) { return std::abs(other - at.x) < em(1.3F); };
        if (fraction < 0.04 || fraction > 0.96 || std::ranges::any_of(taken, is_near)) continue;
        taken.push_back(at.x);
        ImDrawList& list = *ImGui::GetWindowDrawList();
        list.AddLine({std::round(at.x), at.y + em(0.9F)}, {std::round(at.x), chart.position_of({0, 0}).y},
                     IM_COL32(255, 190, 80, 80));
        list.AddText(nullptr, em(0.82F), {std::round(at.x - em(0.55F)), at.y}, accent_colour,
                     resonance.name.c_str());
    }
}

/// The semi-major axis and the eccentricity of a bound orbit.
std::optional<glm::dvec2> orbit_point(const Body& body, const Attractor& centre) {
    const auto orbit = orbit_of(body, centre);
    return orbit && orbit->eccentricity < 1
               ? std::optional(glm::dvec2(orbit->semi_major_axis(), orbit->eccentricity))
               : std::nullopt;
}

/// Plots the eccentricities against the semi-major axes, and if `counts_axes` their histogram first.
void plot_orbits(const Snapshot& snapshot, const Attractor& centre, float height, bool counts_axes) {
    std::vector<double> semi_major_axes;
    std::vector<double> eccentricities;
    for (const Body& body : snapshot.sample) {
        if (const auto point = orbit_point(body, centre)) {
            semi_major_axes.push_back(point->x);
            eccentricities.push_back(point->y);
        }
    }
    if (semi_major_axes.empty()) return;
    // The ends are rounded, so that the axis and the bins stand still.
    const double most = 1.02 * quantile(semi_major_axes, 0.98);
    const double grain = std::pow(10, floor(std::log10(most)) - 1);
    const double low = grain * floor(0.98 * quantile(semi_major_axes, 0.01) / grain);
    const double high = grain * ceil(most / grain);
    const Axis axis = axis_between(low, high);
    const std::string axis_name = snapshot.measures.is_solar ? "semi-major axis, au" : "semi-major axis";
    const std::vector<Resonance> resonances = resonances_of(snapshot);
    if (counts_axes) {
        std::array<double, 72> counts{};
        const double width = (high - low) / counts.size();
        for (const double value : semi_major_axes) {
            if (const double bin = (value - low) / width; bin >= 0 && bin < counts.size())
                ++counts.at(static_cast<std::size_t>(bin));
        }
        const double top = rounded_up(1.15 * std::ranges::max(counts));
        const Chart chart = titled_chart("Bodies", height, axis, axis_between(0, top), axis_name);
        for (double left = low; const double count : counts) {
            chart.rectangle({left, count}, {left + width, 0}, IM_COL32(70, 130, 190, 255));
            left += width;
        }
        mark_resonances(chart, axis, resonances, top);
    }
    const double top = rounded_up(1.3 * quantile(eccentricities, 0.995));
    const Chart chart = titled_chart("Eccentricity", height, axis, axis_between(0, top, 2), axis_name);
    mark_resonances(chart, axis, resonances, top);
    for (std::size_t i = 0; i < semi_major_axes.size(); ++i)
        chart.dot({semi_major_axes[i], eccentricities[i]}, 0.6F, IM_COL32(110, 190, 255, 170));
    if (const auto point = snapshot.selected ? orbit_point(snapshot.selected->body, centre) : std::nullopt)
        chart.dot(*point, 2.5F, accent_colour);
}

class Plots final : public Tools {
public:
    [[nodiscard]] std::span<const Action> actions() const override {
        static constexpr std::array table{Action{"Asteroids", "Show or hide the plots", "P", SDLK_p, 0, true,
                                                 [](UiState& ui) { toggle_flag(ui, "view.plots"); }}};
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
        const Snapshot& snapshot = snapshot_of(context);
        // Where bodies only orbit, there are no collisions to plot, and the orbits get the room.
        const bool only_orbits = snapshot.centre && !bodies_meet(context.scene);
        const float width =
            std::round(only_orbits ? std::clamp(0.36F * area.size.x, em(15), em(30)) : em(15));
        if (!context.scene.flag("view.plots") || area.size.x < 2 * width) return;
        area.size.x -= width;
        begin_fixed("plots", {area.position.x + area.size.x, area.position.y}, {width, area.size.y});
        if (!snapshot.ring.empty()) {
            plot_ring(snapshot.ring, is_in_si_units(context.scene), area.size.y);
            ImGui::End();
            return;
        }
        const float rows = only_orbits ? 4.0F : (snapshot.centre ? 4.4F : 3.0F);
        const float height = std::clamp((area.size.y - em(1)) / rows - em(3.2F), em(3), em(11));

        if (only_orbits) plot_orbits(snapshot, *snapshot.centre, 1.5F * height + em(1), true);
        plot_history(snapshot.measures, height, !only_orbits);
        if (!only_orbits) plot_speeds(snapshot, height);
        if (!only_orbits && snapshot.centre) plot_orbits(snapshot, *snapshot.centre, 1.6F * height, false);
        ImGui::End();
    }

private:
    void plot_history(const Measures& measures, float height, bool has_collisions) const {
        const bool is_in_years = measures.is_solar && !history_.empty() && fabs(history_.back().time) > 730;
        const double time_unit = is_in_years ? 365.25 : 1;
        const std::string time_name = measures.is_solar ? (is_in_years ? "years" : "days") : "time";
        std::vector<glm::dvec2> energies;
        std::vector<glm::dvec2> rates;
        for (std::size_t i = 0; i < history_.size(); ++i) {
            const Sample& now = history_[i];
            const Sample& before = history_[i - std::min(i, frames_in_rate)];
            energies.emplace_back(now.time / time_unit, now.energy * measures.energy_factor());
            if (now.time != before.time)
                rates.emplace_back(now.time / time_unit,
                                   (now.collisions - before.collisions) / fabs(now.time - before.time));
        }
        plot_over_time("Energy", measures.suffix("J"), energies, height, false, time_name);
        if (has_collisions)
            plot_over_time("Collision rate", measures.suffix("a day"), rates, height, true, time_name);
    }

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

double rounded_up(double value) {
    if (!(value > 0)) return 1;
    const double decade = std::pow(10, floor(std::log10(value)));
    const double grain = value < 3 * decade ? decade / 2 : decade;
    return grain * ceil(value / grain);
}

std::shared_ptr<Tools> make_plots() {
    return std::make_shared<Plots>();
}

}  // namespace triptych::asteroids
