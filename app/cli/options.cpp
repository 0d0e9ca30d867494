#include "app/cli/commands.hpp"
#include "compute/device/ranking.hpp"

namespace triptych {

OpenedScene Options::open() const {
    OpenedScene opened = open_scene(file);
    for (const std::string& setting : settings) apply_setting(opened.scene, setting);
    opened.settings = settings;
    check_keyframes(opened.scene);
    if (steps) opened.scene.set("steps", yaml::scalar(*steps, SourceLocation("--steps")));
    return opened;
}

void Options::work_on_device(const DeviceOptions& how,
                             const std::function<void(const std::shared_ptr<Device>&)>& work) const {
    const std::string request = device.value_or("auto");
    Ranking untried = is_automatic(request) ? rank_devices(request, how) : Ranking();
    for (auto opened = untried.empty() ? open_device(request, how) : open_next(untried, how);;) {
        try {
            work(opened);
            return;
        } catch (const DeviceError& error) {
            if (!is_automatic(request))
                throw DeviceError(
                    error.what() +
                    std::string(". A device that is named is never replaced; try --device cpu, or auto"));
            opened = open_fallback(untried, opened->info(), error.what(), how);
            if (!opened) throw;
        }
    }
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
