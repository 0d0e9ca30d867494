#include "compute/asteroids/batch/outputs.hpp"

#include <fmt/core.h>

#include "compute/asteroids/sim/ring_settings.hpp"
#include "compute/run/resume.hpp"

namespace triptych::asteroids {
namespace {

PeriodicOutputs outputs_named_in(const RunOptions& options) {
    PeriodicOutputs outputs{options.interval(snapshot_option).value_or(0),
                            options.interval(totals_option).value_or(0),
                            options.has(collision_log_option) ? 1U : 0U};
    if (options.has(snapshot_format_option)) outputs.snapshot_formats = 0;
    for (std::size_t bit = 0; bit < snapshot_formats.size(); ++bit) {
        if (options.has_choice(snapshot_format_option, snapshot_formats[bit]))
            outputs.snapshot_formats |= u64{1} << bit;
    }
    return outputs;
}

}  // namespace

PeriodicOutputs outputs_of(const RunOptions& options) {
    if (options.has(snapshot_format_option) && !options.has(snapshot_option))
        throw InputError(SourceLocation(std::string(snapshot_format_option.name)),
                         "there are no snapshots without --snapshot-every N");
    return outputs_named_in(options);
}

void require_same_outputs(const RunOptions& options, const PeriodicOutputs& begun) {
    const PeriodicOutputs wanted = outputs_named_in(options);
    const auto refuse = [](const RunOption& option, const std::string& how) {
        refuse_checkpoint(SourceLocation(std::string(option.name)), "the run in this folder began " + how,
                          "leave the option out");
    };
    for (const auto& [option, member] :
         {std::pair(snapshot_option, &PeriodicOutputs::snapshot_every),
          std::pair(totals_option, &PeriodicOutputs::totals_every),
          std::pair(collision_log_option, &PeriodicOutputs::logs_collisions)}) {
        if (options.has(option) && wanted.*member != begun.*member)
            refuse(option, begun.*member == 0 ? "without it" : fmt::format("with {}", begun.*member));
    }
    if (!options.has(snapshot_format_option)) return;
    if (begun.snapshot_every == 0) refuse(snapshot_format_option, "without snapshots");
    if (wanted.snapshot_formats != begun.snapshot_formats)
        refuse(snapshot_format_option, "with other formats");
}

std::vector<std::string> planned_files(const Scene& scene, const InitialState& initial,
                                       const PeriodicOutputs& outputs, bool writes_pairs) {
    std::vector<std::string> files =
        snapshot_names(outputs.snapshot_every != 0 ? outputs.snapshot_formats : 0);
    files.emplace_back("bodies.csv");
    if (writes_pairs) files.emplace_back("pairs.csv");
    if (outputs.logs_collisions != 0) files.emplace_back("collisions.csv");
    if (outputs.totals_every != 0) files.emplace_back("totals.csv");
    if (ring_interval_of(scene) != 0) files.emplace_back("ring.csv");
    if (!initial.skipped.empty()) files.emplace_back("skipped.csv");
    // The journal may ask for approaches later.
    const bool has_planets = !initial.body_names.planets.empty();
    if (has_planets || scene.find("approaches")) files.emplace_back(EncounterLog::approaches_name);
    if (has_planets || !physics_of(scene).attractors.empty()) files.emplace_back(EncounterLog::removed_name);
    return files;
}

}  // namespace triptych::asteroids
