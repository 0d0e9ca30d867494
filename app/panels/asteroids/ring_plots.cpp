// The plots of a shearing box: its dispersions, thickness, pressure and viscosity.
#include <fmt/core.h>

#include <algorithm>

#include "app/panels/asteroids/panels.hpp"
#include "app/window/chart.hpp"
#include "app/window/theme.hpp"

namespace triptych::asteroids {
namespace {

struct RingCurve {
    const char* name;
    double (*value)(const RingMeasurement&);
};

struct RingPlot {
    const char* title;
    const char* unit;
    double factor;  ///< from SI units to that one
    std::vector<RingCurve> curves;
};

/// The mean of the last few measurements, since one alone is noisy.
double recent_mean(std::span<const glm::dvec2> points) {
    const std::span recent = points.last(std::min<std::size_t>(1 + points.size() / 4, 8));
    double sum = 0;
    for (const glm::dvec2 point : recent) sum += point.y;
    return sum / static_cast<double>(recent.size());
}

void draw_ring_plot(const RingPlot& plot, std::span<const RingMeasurement> ring, bool is_in_si,
                    float height) {
    constexpr std::array<ImU32, 3> colours{IM_COL32(255, 190, 80, 255), IM_COL32(110, 190, 255, 255),
                                           IM_COL32(130, 220, 150, 255)};
    paragraph(is_in_si ? fmt::format("{}, {}", plot.title, plot.unit) : plot.title);
    const ImVec2 legend_start = ImGui::GetCursorScreenPos();
    ImGui::Dummy({1, em(0.6F)});
    std::vector<std::vector<glm::dvec2>> lines;
    double low = 0;
    double high = 0;
    for (float left = legend_start.x; const RingCurve& curve : plot.curves) {
        std::vector<glm::dvec2> points;
        for (const RingMeasurement& measurement : ring) {
            points.emplace_back(measurement.orbits, curve.value(measurement) * (is_in_si ? plot.factor : 1));
            low = std::min(low, points.back().y);
            high = std::max(high, points.back().y);
        }
        const std::string label = fmt::format("{} {:.3g}", curve.name, recent_mean(points));
        ImGui::GetWindowDrawList()->AddText(nullptr, em(0.82F), {left, legend_start.y - em(0.2F)},
                                            colours.at(lines.size()), label.c_str());
        left += 0.82F * ImGui::CalcTextSize(label.c_str()).x + em(0.7F);
        lines.push_back(std::move(points));
    }
    const auto times = std::ranges::minmax(ring, {}, &RingMeasurement::orbits);
    const auto axis = [](double from, double to) {
        return Axis(from, to, {.ticks = AxisTicks::ends, .digits = 3});
    };
    const Chart chart({ImGui::GetContentRegionAvail().x, height + em(1)}, ChartStyle::compact,
                      axis(times.min.orbits, std::max(times.max.orbits, times.min.orbits + 1)),
                      axis(low < -0.05 * high ? -rounded_up(-low) : 0, rounded_up(1.1 * high)), "orbits");
    for (std::size_t i = 0; i < lines.size(); ++i) chart.line(lines[i], colours.at(i));
}

}  // namespace

void plot_ring(std::span<const RingMeasurement> ring, bool is_in_si, float room) {
    using Ring = const RingMeasurement&;
    std::array<RingPlot, 4> plots{{
        {"Velocity dispersion",
         "mm/s",
         1e3,
         {{"x", [](Ring now) { return now.dispersion[0]; }},
          {"y", [](Ring now) { return now.dispersion[1]; }},
          {"z", [](Ring now) { return now.dispersion[2]; }}}},
        {"Thickness", "m", 1, {{"rms height", [](Ring now) { return now.thickness; }}}},
        {"Pressure",
         "mN/m",
         1e3,
         {{"local", [](Ring now) { return now.local_pressure; }},
          {"collisional", [](Ring now) { return now.collisional_pressure; }}}},
        {"Viscosity",
         "cm²/s",
         1e4,
         {{"local", [](Ring now) { return now.local_viscosity; }},
          {"coll.", [](Ring now) { return now.collisional_viscosity; }}}},
    }};
    if (ring.back().toomre_q != 0)
        plots.back().curves.push_back({"grav.", [](Ring now) { return now.gravitational_viscosity; }});
    const float height = std::clamp((room - em(1)) / 4 - em(3.75F), em(2.5F), em(11));
    for (const RingPlot& plot : plots) draw_ring_plot(plot, ring, is_in_si, height);
}

}  // namespace triptych::asteroids
