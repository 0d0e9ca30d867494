// The SVG plots of a study's first passages.
#include <fmt/core.h>

#include <cmath>

#include "compute/circuit/batch/findings.hpp"

namespace triptych::circuit {
namespace {

constexpr const char* fraction_label = "share of trials that fired, with 95 % intervals";

/// A user's name as a part of a file's. The number keeps names apart that differ only in what is left out.
std::string file_part(std::size_t number, std::string_view name) {
    std::size_t length = std::min<std::size_t>(name.size(), 90);
    while (length < name.size() && (name[length] & 0xC0) == 0x80) --length;  // end on a whole character
    std::string part(name.substr(0, length));
    std::ranges::replace_if(
        part, [](unsigned char character) { return character < 0x80 && std::isalnum(character) == 0; }, '_');
    return fmt::format("{}-{}", number, part);
}

/// `error = 0.001, other = 0.5`, without the axis `skipped`.
std::string values_text(const Study& study, u32 point, std::size_t skipped = SIZE_MAX) {
    std::string text;
    for (std::size_t axis = 0; axis < study.axes().size(); ++axis) {
        if (axis != skipped)
            text += fmt::format("{}{} = {:.4g}", text.empty() ? "" : ", ", study.axes()[axis].name,
                                study.value_at(point, axis));
    }
    return text;
}

Plot::Point proportion_point(double x, u64 hits, u64 trials) {
    const Proportion proportion(hits, trials);
    return {x, proportion.value, proportion.low, proportion.high};
}

/// A first-passage curve, with no more corners than the plot has pixels.
Plot::Series curve_of(std::string name, const FirstPassageTimes& passages, u64 trials, u64 steps) {
    Plot::Series curve{std::move(name), {proportion_point(0, 0, trials)}};
    u64 fired = 0;
    double corner = -1e300;
    for (const auto& [step, count] : passages.trials_by_step) {
        const auto x = static_cast<double>(step);
        if (x < corner + static_cast<double>(steps) / 1000) {
            curve.points.pop_back();
        } else {
            corner = x;
        }
        curve.points.push_back(proportion_point(x, fired += count, trials));
    }
    curve.points.push_back(proportion_point(static_cast<double>(steps), fired, trials));
    return curve;
}

/// Makes the axes logarithmic where the values span decades, and are too few for that to come of even
/// spacing.
void choose_scales(Plot& plot) {
    double left = 1;
    double right = 0;
    double lowest = 1;
    for (Plot::Series& series : plot.series) {
        std::ranges::sort(series.points, {}, &Plot::Point::x);

        right = std::max(right, series.points.back().x);
        for (const Plot::Point& point : series.points) {
            left = std::min(left, point.x > 0 ? point.x : 1);
            lowest = std::min(lowest, point.y > 0 ? point.y : 1);
        }
    }
    plot.is_log_x = right >= 50 * left &&
                    static_cast<double>(plot.series[0].points.size()) < 5 * std::log10(right / left) + 10;
    plot.is_log_y = plot.is_log_x && lowest < 0.01;
}

Plot against_axis(const Study& study, std::size_t axis, const Names& names, const StudyPassages& passages,
                  u64 trials) {
    Plot plot{"", study.axes()[axis].name, fraction_label};
    for (std::size_t name = 0; name < names.events; ++name) {
        std::map<std::string, std::size_t> series_of;
        for (u32 point = 0; point < study.points(); ++point) {
            const std::string others = values_text(study, point, axis);
            const auto [entry, is_new] = series_of.emplace(others, plot.series.size());
            if (is_new) plot.series.push_back({names.all[name] + (others.empty() ? "" : ", " + others), {}});
            plot.series[entry->second].points.push_back(
                proportion_point(study.value_at(point, axis), passages[point][name].fired, trials));
        }
    }
    return plot;
}

Plot against_ramp(const Study& study, const std::string& constant, const Names& names,
                  const StudyPassages& passages, const Trials& trials) {
    Plot plot{"", constant + ", over ranges of trials", fraction_label};
    const auto start_of = [&](u64 range) {
        return (range * trials.count + FirstPassageTimes::ranges - 1) / FirstPassageTimes::ranges;
    };
    for (std::size_t name = 0; name < names.events; ++name) {
        for (u32 point = 0; point < study.points(); ++point) {
            Plot::Series& series = plot.series.emplace_back(Plot::Series{
                names.all[name] + (study.axes().empty() ? "" : ", " + values_text(study, point)), {}});
            for (u32 range = 0; range < FirstPassageTimes::ranges; ++range) {
                const u64 first = start_of(range);
                const u64 count = start_of(range + 1) - first;
                if (count == 0) continue;
                const Study::Ramp& ramp = study.ramps().at(constant);
                series.points.push_back(proportion_point(
                    (ramp.at(trials.first + first) + ramp.at(trials.first + first + count - 1)) / 2,
                    passages[point][name].fired_by_range[range], count));
            }
        }
    }
    return plot;
}

}  // namespace

Plot passage_curves(const Findings& findings, std::optional<std::size_t> event) {
    const Names names(findings.study.circuit());
    Plot plot{"", "step", "share of trials that have fired, with 95 % intervals", true};
    const auto add = [&](std::string name, const FirstPassageTimes& passages) {
        plot.series.push_back(curve_of(std::move(name), passages, findings.trials.count, findings.steps));
    };
    for (std::size_t name = 0; !event && name < names.events; ++name)
        add(names.all[name], findings.passages[0][name]);
    for (u32 point = 0; event && point < findings.study.points(); ++point)
        add(values_text(findings.study, point), findings.passages[point][*event]);
    return plot;
}

std::vector<std::string> plot_names(const Study& study) {
    const Names names(study.circuit());
    if (names.events == 0) return {};
    std::vector<std::string> files;
    if (study.axes().empty()) files.emplace_back("first_passage.svg");
    for (std::size_t name = 0; !study.axes().empty() && name < names.events; ++name)
        files.push_back("first_passage-" + file_part(name, names.all[name]) + ".svg");
    std::size_t number = 0;
    for (const Study::Axis& axis : study.axes())
        files.push_back("share-" + file_part(number++, axis.name) + ".svg");
    for (const auto& [constant, ramp] : study.ramps()) {
        if (ramp.delta != 0) files.push_back("share-" + file_part(number++, constant) + ".svg");
    }
    return files;
}

void write_plots(const Findings& findings, const std::string& title, ResultSink& sink) {
    const Study& study = findings.study;
    const Names names(study.circuit());
    if (names.events == 0) return;
    const std::vector<std::string> files = plot_names(study);
    auto file = files.begin();
    const auto write = [&](Plot plot, const std::string& subject = "") {
        plot.title =
            fmt::format("{}{}: {} trials, {} steps", title, subject, findings.trials.count, findings.steps);
        if (!plot.is_staircase) choose_scales(plot);
        sink.write_document(*file++, svg_text(plot));
    };

    if (study.axes().empty()) write(passage_curves(findings, std::nullopt));
    for (std::size_t name = 0; !study.axes().empty() && name < names.events; ++name)
        write(passage_curves(findings, name), ", " + names.all[name]);
    for (std::size_t axis = 0; axis < study.axes().size(); ++axis)
        write(against_axis(study, axis, names, findings.passages, findings.trials.count));
    for (const auto& [constant, ramp] : study.ramps()) {
        if (ramp.delta != 0) write(against_ramp(study, constant, names, findings.passages, findings.trials));
    }
}

}  // namespace triptych::circuit
