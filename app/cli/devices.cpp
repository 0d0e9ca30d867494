#include <fmt/core.h>

#include <algorithm>

#include "app/cli/commands.hpp"
#include "compute/device/advice.hpp"
#include "compute/io/json.hpp"

namespace triptych {
namespace {

std::optional<std::string> note_on(const std::vector<DeviceInfo>& devices) {
    const auto gl = std::ranges::find(devices, DeviceKind::gl, &DeviceInfo::kind);
    return gl != devices.end() && gl->is_gpu ? explain_idle_gpu(gl->vendor, gl->name, devices) : std::nullopt;
}

}  // namespace

std::string device_report(const std::vector<DeviceInfo>& devices) {
    std::string text;
    const auto add_line = [&](std::string_view id, const std::string& line) {
        text += fmt::format("{:9} {}\n", id, line);
    };
    for (const DeviceInfo& info : devices) {
        if (!info.available) {
            add_line(info.id, fmt::format("{} is not available: {}.", info.name, info.reason));
            add_line("", info.remedy);
        } else if (info.kind == DeviceKind::gl) {
            add_line(info.id, fmt::format("{} ({})", info.name, info.driver));
            add_line("", "It runs only formulas.");
        } else {
            add_line(info.id, fmt::format("{} ({}; {:.1f} GiB)", info.name, info.driver,
                                          static_cast<double>(info.memory_bytes) / (1 << 30)));
            if (!info.has_doubles) add_line("", "It has no double precision, so it runs no formulas.");
        }
    }
    if (const auto note = note_on(devices)) add_line("note", *note);
    return text;
}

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
        if (info.kind == DeviceKind::gl) rows.back().emplace_back("note", note_on(devices).value_or(""));
    }
    fmt::print("{}", options.json ? to_json(rows) : device_report(devices));
    return true;
}

}  // namespace triptych
