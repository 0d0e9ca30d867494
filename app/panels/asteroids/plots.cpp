// The panel of live plots.
#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <glm/vec2.hpp>

#include "app/panels/asteroids/panels.hpp"
#include "app/window/theme.hpp"
#include "app/window/tools.hpp"
#include "compute/asteroids/engine/dynamics/motion.h"
#include "render/asteroids/view.hpp"

namespace triptych::asteroids {
namespace {

constexpr ImU32 plot_colour = IM_COL32(110, 190, 255, 255);

/// The values that an axis spans.
struct Span {
    double low = 0;
    double high = 1;

    [[nodiscard]] float share_of(double value) const {
        return high > low ? static_cast<float>((value - low) / (high - low)) : 0;
    }
};

/// The value below which that share of them lies.
double share_mark(std::vector<double> values, double share) {
    const auto nth =
        values.begin() + static_cast<std::ptrdiff_t>(share * static_cast<double>(values.size() - 1));
    std::ranges::nth_element(values, nth);
    return *nth;
}

/// A titled frame with the ends of its axes written on it. What is drawn through it is clipped to it.
class Chart {
public:
    Chart(std::string_view title, float height, Span x, Span y, std::string_view x_name, int y_digits)
        : x_(x), y_(y) {
        paragraph(title);
        corner_ = ImGui::GetCursorScreenPos();
        size_ = {ImGui::GetContentRegionAvail().x, height};
        ImGui::Dummy({size_.x, size_.y + em(1)});
        const ImVec2 end{corner_.x + size_.x, corner_.y + size_.y};
        list_.AddRectFilled(corner_, end, IM_COL32(10, 13, 20, 255), em(0.2F));
        label({corner_.x, end.y + 2}, 0, fmt::format("{:.4g}", x.low));
        label({corner_.x + size_.x / 2, end.y + 2}, 0.5F, std::string(x_name));
        label({end.x, end.y + 2}, 1, fmt::format("{:.4g}", x.high));
        if (y_digits != 0) {
            label({corner_.x + 3, corner_.y + 1}, 0, fmt::format("{:.{}g}", y.high, y_digits));
            label({corner_.x + 3, end.y - em(0.9F)}, 0, fmt::format("{:.{}g}", y.low, y_digits));
        }
        list_.PushClipRect(corner_, end, true);
    }
    Chart(const Chart&) = delete;
    Chart& operator=(const Chart&) = delete;
    ~Chart() { list_.PopClipRect(); }

    void line(std::span<const glm::dvec2> points, ImU32 colour) {
        for (const glm::dvec2 point : points) list_.PathLineTo(at(point));
        list_.PathStroke(colour, 0, 1.5F);
    }
    void bar(double left, double right, double top) {
        list_.AddRectFilled(at({left, top}), at({right, y_.low}), plot_colour);
    }
    void dot(glm::dvec2 point, float radius, ImU32 colour) {
        const ImVec2 centre = at(point);
        list_.AddRectFilled({centre.x - radius, centre.y - radius}, {centre.x + radius, centre.y + radius},
                            colour);
    }

private:
    [[nodiscard]] ImVec2 at(glm::dvec2 point) const {
        return {corner_.x + size_.x * x_.share_of(point.x),
                corner_.y + 2 + (size_.y - 4) * (1 - y_.share_of(point.y))};
    }
    void label(ImVec2 place, float alignment, const std::string& text) {
        place.x -= alignment * 0.82F * ImGui::CalcTextSize(text.c_str()).x;
        list_.AddText(nullptr, em(0.82F), place, quiet_colour, text.c_str());
    }

    ImDrawList& list_ = *ImGui::GetWindowDrawList();
    Span x_, y_;
    ImVec2 corner_, size_;
};

void plot_over_time(std::string_view name, std::span<const glm::dvec2> points, float height,
                    bool starts_at_zero) {
    if (points.empty()) {
        const Chart empty(name, height, {}, {}, "time", 0);
        return;
    }
    const auto ends = std::ranges::minmax(points, {}, [](glm::dvec2 point) { return point.y; });
    // A quantity that is conserved should look so, rather than show its rounding.
    const double margin = std::max(0.15 * (ends.max.y - ends.min.y), 1e-4 * fabs(ends.max.y));
    Chart(fmt::format("{}  {:.6g}", name, points.back().y), height, {points.front().x, points.back().x},
          {starts_at_zero ? 0 : ends.min.y - margin, ends.max.y + margin}, "time", starts_at_zero ? 3 : 5)
        .line(points, accent_colour);
}

void plot_speeds(const Snapshot& snapshot, float height) {
    std::vector<double> speeds;
    for (const Body& body : snapshot.sample) {
        if (std::isfinite(speed_of(&body))) speeds.push_back(speed_of(&body));
    }
    if (speeds.empty()) return;
    std::array<double, 40> counts{};
    const double width = std::max(1.2 * share_mark(speeds, 0.99), 1e-300) / counts.size();
    for (const double speed : speeds) {
        if (speed / width < counts.size()) ++counts.at(static_cast<std::size_t>(speed / width));
    }
    Chart chart("Speeds", height, {0, width * counts.size()}, {0, 1.05 * std::ranges::max(counts)}, "speed",
                0);
    for (double left = 0; const double count : counts) {
        chart.bar(left + 0.1 * width, left + 0.9 * width, count);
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
    std::vector<double> axes;
    std::vector<double> eccentricities;
    for (const Body& body : snapshot.sample) {
        if (const auto point = point_of(body)) {
            axes.push_back(point->x);
            eccentricities.push_back(point->y);
        }
    }
    if (axes.empty()) return;
    Chart chart("Eccentricity", height, {0.95 * share_mark(axes, 0.01), 1.05 * share_mark(axes, 0.98)},
                {0, 1.3 * share_mark(eccentricities, 0.995)}, "semi-major axis", 2);
    for (std::size_t i = 0; i < axes.size(); ++i)
        chart.dot({axes[i], eccentricities[i]}, 0.6F, IM_COL32(110, 190, 255, 170));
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

    /// It notes every frame, also while the plots are hidden.
    void update(UiState& ui, const Area& /*area*/, Gesture& /*gesture*/) override {
        const DrawContext context = ui.player()->draw_context(ui.view_size);
        const Snapshot& snapshot = snapshot_of(context);
        if (std::exchange(body_names_, snapshot.body_names) != snapshot.body_names)
            past_.clear();  // it was loaded again
        while (!past_.empty() && past_.back().step >= context.frame.step) past_.pop_back();
        past_.push_back({context.frame.step, snapshot.time,
                         snapshot.sums.kinetic_energy + snapshot.sums.potential_energy,
                         static_cast<double>(snapshot.totals.collisions)});
        if (past_.size() > frames_kept) past_.pop_front();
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
        for (std::size_t i = 0; i < past_.size(); ++i) {
            const Moment& now = past_[i];
            const Moment& before = past_[i - std::min(i, frames_in_rate)];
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
    struct Moment {
        u64 step;
        double time, energy, collisions;
    };

    static constexpr std::size_t frames_kept = 1500;
    static constexpr std::size_t frames_in_rate = 10;

    std::shared_ptr<const BodyNames> body_names_;
    std::deque<Moment> past_;
};

}  // namespace

std::shared_ptr<Tools> make_plots() {
    return std::make_shared<Plots>();
}

}  // namespace triptych::asteroids
