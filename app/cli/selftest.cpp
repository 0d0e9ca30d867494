#include <fmt/core.h>

#include <algorithm>

#include "app/cli/commands.hpp"
#include "compute/worlds.hpp"
#include "render/context.hpp"
#include "render/export/tiled_renderer.hpp"

namespace triptych {
namespace {

class Report {
public:
    void check(const std::string& name, const std::function<void()>& test) {
        try {
            test();
            fmt::print("  ok       {}\n", name);
            ++passed_;
        } catch (const UnsupportedError& error) {
            skip(name, error.what());
        } catch (const std::runtime_error& error) {
            fail(name, error.what());
        }
        std::fflush(stdout);
    }

    void fail(std::string_view name, std::string_view cause) {
        fmt::print("  FAILED   {}: {}\n", name, cause);
        ++failed_;
    }

    void skip(std::string_view name, std::string_view reason) {
        fmt::print("  skipped  {}: {}\n", name, reason);
        ++skipped_;
    }

    [[nodiscard]] bool close() const {
        fmt::print("selftest: {} ok, {} failed, {} skipped\n", passed_, failed_, skipped_);
        return failed_ == 0;
    }

private:
    int passed_ = 0;
    int failed_ = 0;
    int skipped_ = 0;
};

/// Draws several frames, since a buffer that is handed over wrongly may still be right the first time.
std::vector<Image> sample_pictures(std::string_view sample, const std::shared_ptr<Device>& device,
                                   SharingPath path) {
    const Scene scene = parse_scene({std::string(sample), SourceLocation("built-in")});
    Timeline timeline(world_of(scene), scene, device);
    TiledRenderer tiled_renderer(timeline, scene, {{160, 120}}, {path});
    std::vector<Image> pictures;
    for (const std::uint64_t step : {0U, 3U, 7U}) {
        pictures.push_back(tiled_renderer.render(step));
        if (tiled_renderer.buffer().path() != path)
            throw std::runtime_error(tiled_renderer.buffer().host_copy_warning());
    }
    return pictures;
}

void check_pictures(std::string_view sample, const std::shared_ptr<Device>& device, SharingPath path) {
    const std::vector<Image> found = sample_pictures(sample, device, path);
    const std::vector<Image> wanted = sample_pictures(sample, open_device("cpu"), SharingPath::host_copy);
    for (std::size_t i = 0; i < found.size(); ++i) {
        if (i != 0 && !differ(found[i], found[i - 1]))
            throw std::runtime_error("the picture does not change from step to step");
        if (differ(found[i], wanted[i]))
            throw std::runtime_error(
                fmt::format("picture {} is not the one that the processor gives", i + 1));
    }
}

void check_device(const std::shared_ptr<Device>& device, bool has_gl, Report& report) {
    for (const World& world : worlds())
        report.check(fmt::format("{}, known answers", world.schema.kind), [&] {
            world.require_support(Scene(world.schema, {}), device->info());
            world.check_answers(*device);
        });
    for (const SharingPath path : sharing_paths) {
        const DeviceKind kind = device->info().kind;
        const bool exists =
            path == SharingPath::interop
                ? kind != DeviceKind::cpu
                : path == SharingPath::host_copy || kind == DeviceKind::cpu || kind == DeviceKind::opencl;
        if (!has_gl || !exists) continue;
        bool is_offered = false;
        report.check(std::string(name_of(path, kind)), [&] {
            is_offered = SharedBuffer::create(device, 4096, path) != nullptr;
            if (!is_offered) throw UnsupportedError("this device and OpenGL context do not offer it");
        });
        if (!is_offered) continue;
        const auto check_drawn = [&](std::string_view name, std::string_view sample) {
            report.check(fmt::format("{}, drawn by {}", name, name_of(path, kind)),
                         [&] { check_pictures(sample, device, path); });
        };
        for (const World& world : worlds()) {
            if (kind != DeviceKind::gl) {
                check_drawn(world.schema.kind, world.sample_scene);
            } else if (!world.language_sample_scene.empty()) {
                check_drawn("formula", world.language_sample_scene);
            }
        }
    }
}

/// Starts OpenGL on the GPU of `device`, where EGL can tell which that is.
void start_drawing(std::optional<HeadlessContext>& context, const DeviceInfo& device, Report& report) {
    try {
        context.emplace(device);
        fmt::print("  OpenGL: {}\n", gl_description());
    } catch (const std::runtime_error& error) {
        report.skip("all sharing paths", error.what());
    }
}

}  // namespace

bool selftest_command(const Options& options) {
    Report report;
    for (const std::string& id : options.devices_to_try()) {
        std::optional<HeadlessContext> context;
        std::shared_ptr<Device> device;
        try {
            DeviceOptions device_options = options.device_options();
            const DeviceInfo info = open_device(id, device_options)->info();
            fmt::print("{}: {} ({})\n", info.id, info.name, info.driver);
            start_drawing(context, info, report);
            if (context) device_options.gl = current_gl_binding();
            device = open_device(info.id, device_options);
        } catch (const DeviceError& error) {
            report.fail("opening " + id, error.what());
            continue;
        }
        check_device(device, context.has_value(), report);
    }
    for (const DeviceInfo& info : options.device
                                      ? std::vector<DeviceInfo>()
                                      : list_devices({.threads = options.threads, .for_formulas = true})) {
        if (!info.available) fmt::print("{}: not tested, because {}\n", info.id, info.reason);
    }
    return report.close();
}

}  // namespace triptych
