#include <fmt/core.h>

#include <algorithm>

#include "app/cli/commands.hpp"
#include "compute/common/stopwatch.hpp"
#include "compute/run/world.hpp"
#include "compute/scene/inputs.hpp"

namespace triptych {
namespace {

void refuse_unused_options(const World& world, const Options& options) {
    const RunOptions& run = options.run;
    for (const auto& [name, is_given] : {std::pair{"--size", options.size.has_value()},
                                         {"--pairs", run.pairs},
                                         {"--collision-log", run.collision_log},
                                         {"--snapshot-every", run.snapshot_every.has_value()},
                                         {"--totals-every", run.totals_every.has_value()},
                                         {"--smooth", run.smooth},
                                         {"--distances", run.distances},
                                         {"--exr", run.exr},
                                         {"--final-states", run.final_states},
                                         {"--final-space", !run.final_spaces.empty()},
                                         {"--history", run.jsonl_history || run.stream_history},
                                         {"--checkpoint-every", run.checkpoint_every.has_value()},
                                         {"--resume", run.resume},
                                         {"--no-mpi", options.is_alone}}) {
        if (is_given && std::ranges::find(world.run_options, name) == world.run_options.end())
            throw InputError(SourceLocation(name),
                             fmt::format("a scene of kind {} has no use for this", world.kind));
    }
}

/// The checkpoints of other worlds are among them, since `--replace` must remove those too.
std::vector<std::string> usual_files_of(const World& own) {
    std::vector<std::string> patterns;
    for (const World& world : worlds()) {
        std::ranges::copy_if(world.run_files, std::back_inserter(patterns), [&](const std::string& pattern) {
            return &world == &own || pattern.starts_with("checkpoint/");
        });
    }
    return patterns;
}

}  // namespace

bool run_command(const Options& options) {
    const Scene scene = options.open().scene;
    const World& world = scene.world();
    refuse_unused_options(world, options);
    // A world that has no use for that option never shares a run.
    const bool may_share = !options.is_alone && std::ranges::count(world.run_options, "--no-mpi") != 0;
    Ranks ranks(options.output, may_share);
    if (ranks.own() != 0) ranks.meet();  // the first rank reports bad input files, and prepares the folder

    RunOutput output{{options.output, usual_files_of(world)},
                     ranks,
                     options.size.value_or(Size{1024, 1024}),
                     options.run,
                     options.replaces};
    const Stopwatch watch;
    const Demand demand{static_cast<double>(scene.integer("steps")), 1,
                        static_cast<double>(output.size.pixels())};
    std::string used;
    options.work_on_device(
        options_for(scene, demand, {.threads = options.threads, .local_rank = ranks.local()}),
        [&](const std::shared_ptr<Device>& device) {
            used = device->info().id;
            output.summary = {{"format", std::uint64_t{1}},
                              {"kind", std::string(world.kind)},
                              {"device", used},
                              {"device_name", device->info().name},
                              {"steps", scene.integer("steps")}};
            world.run(scene, *device, output);
        });
    ranks.finish();
    if (ranks.own() != 0) return true;
    for (const std::string& warning : scene.inputs().warnings()) fmt::print(stderr, "{}\n", warning);

    const double seconds = watch.seconds();
    output.summary.emplace_back("seconds", seconds);
    OutputFile summary(output.file("summary.json"));
    summary.write(to_json(output.summary));
    output.folder.finish();
    summary.commit();  // last, since it marks the folder as whole
    fmt::print("{}: step {} on {} in {:.2f} s\n", options.output, scene.integer("steps"), used, seconds);
    return true;
}

}  // namespace triptych
