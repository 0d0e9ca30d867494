#include <fmt/core.h>

#include "app/cli/commands.hpp"
#include "compute/device/advice.hpp"
#include "compute/io/json.hpp"

namespace triptych {
bool devices_command(const Options& options) {
    const std::vector<DeviceInfo> devices = list_devices({.threads = options.threads, .for_formulas = true});
    std::vector<JsonObject> rows;
    rows.reserve(devices.size());
    for (const DeviceInfo& info : devices) {
        rows.push_back({{"id", info.id},
                        {"name", info.name},
                        {"available", info.available},
                        {"reason", info.reason},
                        {"remedy", info.remedy},
                        {"driver", info.driver},
                        {"gpu", info.is_gpu},
                        {"double_precision", info.available && info.has_doubles},
                        {"memory_bytes", info.memory_bytes}});
        if (info.kind == DeviceKind::gl)
            rows.back().emplace_back("note", idle_gpu_note(devices).value_or(""));
    }
    fmt::print("{}", options.json ? to_json(rows) : device_report(devices));
    return true;
}

}  // namespace triptych
