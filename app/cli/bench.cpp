#include <fmt/core.h>

#include <algorithm>

#include "app/cli/commands.hpp"
#include "app/session/console.hpp"
#include "compute/common/stopwatch.hpp"
#include "compute/common/text.hpp"
#include "compute/io/json.hpp"
#include "compute/worlds.hpp"

namespace triptych {
namespace {

std::vector<Benchmark> chosen_benchmarks(const std::string& prefix) {
    std::vector<Benchmark> chosen;
    std::vector<std::string_view> names;
    for (const World& world : worlds()) {
        for (const Benchmark& benchmark : world.benchmarks) {
            names.push_back(benchmark.name);
            if (benchmark.name.starts_with(prefix)) chosen.push_back(benchmark);
        }
    }
    if (chosen.empty())
        throw InputError(SourceLocation("bench"),
                         "no benchmark is named " + quote(prefix) + "; " + suggest(prefix, names));
    return chosen;
}

/// The median rate of at least three rounds, after one that warms up.
double measure(const Benchmark& benchmark, Device& device, double seconds) {
    require_code(device.info(), benchmark.code, "the built-in engines");
    const std::function<double()> work = benchmark.prepare(device);
    work();
    std::vector<double> rates;
    for (const Stopwatch total; rates.size() < 3 || total.seconds() < seconds;) {
        const Stopwatch round;
        const double units = work();
        device.finish();
        rates.push_back(units / round.seconds());
    }
    std::ranges::sort(rates);
    return rates[rates.size() / 2];
}

}  // namespace

bool bench_command(const Options& options) {
    const std::vector<Benchmark> benchmarks = chosen_benchmarks(options.benchmark);
    std::vector<JsonObject> rows;
    bool is_sound = true;
    for (const std::string& id : options.devices_to_try()) {
        std::shared_ptr<Device> device;
        try {
            device = open_device(id, options.device_options());
        } catch (const DeviceError& error) {
            warn_on_stderr(error.what());
            is_sound = false;
            continue;
        }
        const DeviceInfo& info = device->info();
        if (!options.json) fmt::print("{}: {} ({})\n", info.id, info.name, info.driver);
        for (const Benchmark& benchmark : benchmarks) {
            JsonObject& row = rows.emplace_back(JsonObject{{"name", std::string(benchmark.name)},
                                                           {"device", info.id},
                                                           {"device_name", info.name},
                                                           {"unit", fmt::format("{}/s", benchmark.unit)}});
            std::string result;
            try {
                const double rate = measure(benchmark, *device, options.seconds);
                row.emplace_back("rate", rate);
                result = fmt::format("{:9.3g} {}/s", rate, benchmark.unit);
            } catch (const DeviceError& error) {
                is_sound &= dynamic_cast<const UnsupportedError*>(&error) != nullptr;
                row.emplace_back("error", std::string(error.what()));
                result = fmt::format("not run: {}", error.what());
            }
            if (!options.json) fmt::print("  {:24}{}\n", benchmark.name, result);
            std::fflush(stdout);
        }
    }
    if (options.json) fmt::print("{}", to_json(rows));
    return is_sound;
}

}  // namespace triptych
