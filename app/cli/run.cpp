#include <fmt/core.h>

#include "app/cli/commands.hpp"
#include "app/cli/terminal_context.hpp"
#include "compute/io/file_sink.hpp"
#include "compute/run/batch.hpp"
#include "compute/worlds.hpp"

namespace triptych {

bool run_command(const Options& options) {
    const Scene scene = options.open().scene;
    const World& world = world_of(scene);
    TerminalContext context;
    FolderSink sink(options.output, usual_files_of(world));
    const std::optional<BatchReport> report =
        run_batch(world, scene, {options.device.value_or("auto"), options.device_options(), options.run},
                  sink, context);
    context.clear_progress();
    if (report)
        fmt::print("{}: step {} on {} in {:.2f} s\n", options.output, scene.integer("steps"), report->device,
                   report->seconds);
    return true;
}

}  // namespace triptych
