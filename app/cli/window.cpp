#include "app/window/window.hpp"

#include "app/cli/commands.hpp"
#include "app/panels/panels.hpp"

namespace triptych {

bool window_command(const Options& options) {
    if (options.file.empty() && !options.settings.empty())
        throw InputError(SourceLocation("--set"), "it changes a scene, so name one");
    if (!options.screenshot.empty()) require_folder_of(options.screenshot);
    run_window({.panels_of = panels_of,
                .device = options.device.value_or("auto"),
                .threads = options.threads,
                .sharing = options.sharing,
                .starts_clean = options.starts_clean,
                .screenshot = options.screenshot,
                .after_frames = options.after_frames,
                .timings = options.timings},
               options.file.empty() ? std::nullopt : std::optional(options.open()));
    return true;
}

}  // namespace triptych
