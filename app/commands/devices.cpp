#include <fmt/core.h>

#include "app/commands/commands.hpp"
#include "app/export/json.hpp"

namespace triptych {

bool devices_command(const Options& options) {
    std::vector<JsonObject> rows;
    for (const DeviceInfo& info : list_devices({.threads = options.threads, .for_formulas = true})) {
        if (options.json) {
            rows.push_back({{"id", info.id},
                            {"name", info.name},
                            {"available", info.available},
                            {"reason", info.reason},
                            {"remedy", info.remedy},
                            {"driver", info.driver},
                            {"gpu", info.is_gpu},
                            {"double_precision", info.available && info.has_doubles},
                            {"memory_bytes", info.memory_bytes}});
        } else if (info.available && info.kind == DeviceKind::gl) {
            fmt::print("{:9} {} ({})\n{:9} It runs only formulas.\n", info.id, info.name, info.driver, "");
        } else if (info.available) {
            fmt::print("{:9} {} ({}; {:.1f} GiB)\n", info.id, info.name, info.driver,
                       static_cast<double>(info.memory_bytes) / (1 << 30));
            if (!info.has_doubles)
                fmt::print("{:9} It has no double precision, so it runs no formulas.\n", "");
        } else {
            fmt::print("{:9} {} is not available: {}.\n{:9} {}\n", info.id, info.name, info.reason, "",
                       info.remedy);
        }
    }
    if (options.json) fmt::print("{}", to_json(rows));
    return true;
}

}  // namespace triptych
