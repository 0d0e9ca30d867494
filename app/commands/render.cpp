#include <fmt/core.h>

#include "app/commands/commands.hpp"
#include "app/export/film.hpp"
#include "app/export/photographer.hpp"
#include "app/export/png.hpp"
#include "app/export/progress.hpp"
#include "compute/common/text.hpp"
#include "render/context.hpp"

namespace triptych {
namespace {

constexpr std::size_t max_pixels = std::size_t{1} << 27;
constexpr double default_film_seconds = 10;

/// A film goes evenly from step 0 to `last_step`, at least one step a frame.
struct Schedule {
    std::uint64_t frames = 1;
    std::uint64_t last_step = 0;

    [[nodiscard]] std::uint64_t step_of(std::uint64_t frame) const {
        if (frames == 1) return last_step;
        return last_step / (frames - 1) * frame + last_step % (frames - 1) * frame / (frames - 1);
    }
};

std::uint64_t frames_without_steps(const Options& options) {
    return options.frames.value_or(std::max<std::uint64_t>(
        2, static_cast<std::uint64_t>(default_film_seconds * options.frames_per_second)));
}

Schedule schedule_of(const Scene& scene, const Options& options) {
    const std::uint64_t steps = scene.whole("steps");
    const std::uint64_t steps_per_frame = scene.whole("steps_per_frame");
    if (steps == 0)
        return {frames_without_steps(options), (frames_without_steps(options) - 1) * steps_per_frame};
    const std::uint64_t frames = options.frames.value_or((steps + steps_per_frame - 1) / steps_per_frame + 1);
    return {frames, std::max(steps, frames - 1)};
}

void check_request(const Options& options, Size size) {
    const std::filesystem::path path = options.output;
    if (!names_film(path) && lower_case(path.extension().string()) != ".png") {
        throw InputError(Place(options.output), "the output's name must end in .png, .mp4, .webm or .gif");
    }
    if (!names_film(path) && options.frames.value_or(1) != 1) {
        throw InputError(Place("--frames"), "a .png is one frame; name an .mp4, .webm or .gif for a film");
    }
    if (lower_case(path.extension().string()) == ".gif" && options.frames_per_second > 50)
        throw InputError(Place("--fps"),
                         "a GIF plays at most 50 frames a second; use .mp4 or .webm for more");
    if (size.pixels() > max_pixels)
        throw InputError(Place("--size"), fmt::format("a picture is limited to {} pixels", max_pixels));
    require_folder_of(path);
}

void render_on(const std::shared_ptr<Device>& device, const Scene& scene, Size size, const Options& options) {
    const bool is_film = names_film(options.output);
    const Schedule schedule = is_film ? schedule_of(scene, options) : Schedule{1, scene.whole("steps")};
    Timeline timeline(scene, device);
    for (const std::string& warning : timeline.simulation().warnings()) fmt::print(stderr, "{}\n", warning);
    timeline.simulation().limit(scene, size).require(schedule.last_step);
    Photographer photographer(timeline, scene, size, options.sharing);
    Progress progress("rendering");
    if (is_film) {
        Film film(options.output, size, options.frames_per_second);
        for (std::uint64_t frame = 0; frame < schedule.frames; ++frame) {
            film.add(photographer.take(schedule.step_of(frame), {{schedule.frames, schedule.last_step}}));
            progress.report(static_cast<double>(frame + 1) / static_cast<double>(schedule.frames));
        }
        film.finish();
    } else {
        while (timeline.step() < schedule.last_step) {
            timeline.go_to(scene, schedule.last_step, 0.5);
            progress.report(static_cast<double>(timeline.step()) / static_cast<double>(schedule.last_step));
        }
        write_png(options.output, photographer.take(schedule.last_step),
                  scene_text(scene, schedule.last_step));
    }
    if (device->info().is_gpu && photographer.buffer().path() == SharingPath::host_copy &&
        options.sharing == SharingPath::interop)
        warn_on_stderr(photographer.buffer().host_copy_warning());
    fmt::print("{}: {}step {} on {}\n", options.output,
               is_film ? counted(schedule.frames, "frame") + " to " : "", schedule.last_step,
               device->info().id);
}

}  // namespace

bool render_command(const Options& options) {
    Scene scene = options.open().scene;
    const Size size = options.size.value_or(Size{1920, 1080});
    check_request(options, size);
    const HeadlessContext context;
    if (names_film(options.output) && scene.whole("steps") == 0)
        scene = scene.world().make_view()->film_of(scene, frames_without_steps(options)).value_or(scene);
    options.work_on_device(
        {.threads = options.threads, .gl = current_gl_binding(), .for_formulas = runs_formula(scene)},
        [&](const std::shared_ptr<Device>& device) { render_on(device, scene, size, options); });
    return true;
}

}  // namespace triptych
