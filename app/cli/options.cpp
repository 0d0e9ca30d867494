#include "app/cli/commands.hpp"
#include "app/session/console.hpp"
#include "compute/worlds.hpp"

namespace triptych {

OpenedScene Options::open() const {
    OpenedScene opened = open_scene(file);
    for (const std::string& setting : settings) apply_setting(opened.scene, setting);
    opened.settings = settings;
    check_keyframes(opened.scene);
    if (steps) opened.scene.set("steps", yaml::scalar(*steps, SourceLocation("--steps")));
    return opened;
}

DeviceOptions Options::device_options() const {
    const auto report_compiling = [](const std::string& sentence) {
        if (!sentence.empty()) print_on_stderr(sentence + ".");
    };
    return {.threads = threads, .warn = warn_on_stderr, .report_compiling = report_compiling};
}

std::vector<std::string> Options::devices_to_try() const {
    if (device) return {*device};
    std::vector<std::string> ids;
    for (const DeviceInfo& info : list_devices({.threads = threads, .for_formulas = true})) {
        if (info.available) ids.push_back(info.id);
    }
    return ids;
}

}  // namespace triptych
