#include "app/commands/commands.hpp"

namespace triptych {

OpenedScene Options::open() const {
    OpenedScene opened = open_scene(file);
    for (const std::string& setting : settings) apply_setting(opened.scene, setting);
    if (steps) opened.scene.set("steps", yaml::scalar(*steps, Place("--steps")));
    return opened;
}

std::vector<std::string> Options::devices_to_try() const {
    if (device) return {*device};
    std::vector<std::string> ids;
    for (const DeviceInfo& info : list_devices({threads})) {
        if (info.available) ids.push_back(info.id);
    }
    return ids;
}

}  // namespace triptych
