#include <fmt/core.h>

#include <algorithm>

#include "app/commands/commands.hpp"
#include "app/worlds/world.hpp"
#include "compute/common/stopwatch.hpp"

namespace triptych {
namespace {

void run_on(Device& device, const Scene& scene, const Options& options) {
    const World& world = scene.world();
    RunOutput output{options.output, options.size.value_or(Size{1024, 1024}), options.final_states,
                     options.pairs};
    output.summary = {{"format", std::uint64_t{1}},
                      {"kind", std::string(world.kind)},
                      {"device", device.info().id},
                      {"device_name", device.info().name},
                      {"steps", scene.whole("steps")}};
    const Stopwatch watch;
    world.run(scene, device, output);
    const double seconds = watch.seconds();
    output.summary.emplace_back("seconds", seconds);

    OutputFile summary(output.file("summary.json"));
    summary.write(to_json(output.summary));
    summary.commit();
    fmt::print("{}: step {} on {} in {:.2f} s\n", options.output, scene.whole("steps"), device.info().id,
               seconds);
}

}  // namespace

bool run_command(const Options& options) {
    const Scene scene = options.open().scene;
    const World& world = scene.world();
    for (const auto& [name, is_given] : {std::pair{"--size", options.size.has_value()},
                                         {"--final-states", options.final_states},
                                         {"--pairs", options.pairs}}) {
        if (is_given && std::ranges::find(world.run_options, name) == world.run_options.end()) {
            throw InputError(Place(name),
                             fmt::format("a scene of kind {} has no use for this option", world.kind));
        }
    }

    options.work_on_device({},
                           [&](const std::shared_ptr<Device>& device) { run_on(*device, scene, options); });
    return true;
}

}  // namespace triptych
