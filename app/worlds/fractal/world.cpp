#include "app/worlds/fractal/world.hpp"

#include "app/worlds/fractal/settings.hpp"
#include "render/fractal/renderer.hpp"

namespace triptych::fractal {
namespace {

std::vector<Parameter> parameters() {
    using enum Parameter::Type;
    using enum Parameter::Effect;
    std::vector<std::string> palettes;
    for (const Palette& palette : built_in_palettes()) palettes.push_back(palette.name);
    return with_common_parameters(
        "0", "false",
        {
            {.key = "center.re",
             .type = decimal,
             .effect = repaint,
             .fallback = "-0.743643887037",
             .label = "Centre, real",
             .help = "The real part of the view's centre, from -1e9 to 1e9.",
             .is_camera = true},
            {.key = "center.im",
             .type = decimal,
             .effect = repaint,
             .fallback = "0.131825904205",
             .label = "Centre, imaginary",
             .help = "The imaginary part, which grows upwards.",
             .is_camera = true},
            {.key = "span",
             .type = decimal,
             .effect = repaint,
             .fallback = "2.7",
             .label = "Span at step 0",
             .help = "The height of the view in the complex plane, at step 0.",
             .is_camera = true},
            {.key = "max_iterations",
             .type = integer,
             .effect = repaint,
             .fallback = "1000",
             .label = "Iteration limit",
             .help = "A point that has not escaped after this many iterations counts as inside.",
             .range = {1, max_whole},
             .slider = {16, 1e6}},
            {.key = "zoom_per_step",
             .type = real,
             .effect = repaint,
             .fallback = "1.02",
             .label = "Zoom per step",
             .help = "Each step divides the span by this.",
             .range = {1.000001, 1000},
             .slider = {1.001, 1.2}},
            {.key = "view.palette",
             .type = choice,
             .effect = draw,
             .fallback = "ember",
             .label = "Palette",
             .help = "The loop of colours.",
             .choices = palettes},
            {.key = "view.density",
             .type = real,
             .effect = draw,
             .fallback = "1",
             .label = "Colour density",
             .help = "How fast the colours change with the count.",
             .range = {0, 1000},
             .slider = {0.05, 20}},
            {.key = "view.offset",
             .type = real,
             .effect = draw,
             .fallback = "0",
             .label = "Colour offset",
             .help = "Turns the loop of colours; 1 is a whole turn.",
             .range = {-1000, 1000},
             .slider = {0, 1}},
            {.key = "view.relief",
             .type = real,
             .effect = draw,
             .fallback = "0.5",
             .label = "Relief",
             .help = "Shades the slopes of the count.",
             .range = {0, 1},
             .slider = {0, 1}},
            {.key = "view.antialias",
             .type = flag,
             .effect = repaint,
             .fallback = "true",
             .label = "Antialias",
             .help = "Four samples for each pixel of a picture, and of the window at rest."},
        });
}

}  // namespace

World describe_world() {
    return {
        .kind = "fractal",
        .title = "Mandelbrot",
        .mouse_help = "Drag to pan. Turn the wheel to zoom at the cursor. Playing zooms in on the centre.",
        .parameters = parameters(),
        .steps_move_camera = true,
        .check = [](const Scene& scene) { (void)location_at(scene, 0); },
        .load = load,
        .make_view = make_view,
        .run = run,
        .run_options = {"--size"},
        .run_files = {"counts.npy"},
        .benchmarks = benchmarks(),
        .check_answers = check_answers,
        .sample_scene =
            "{format: 1, kind: fractal, center: {re: -0.745, im: 0.11}, zoom_per_step: 1.5, max_iterations: "
            "200}"};
}

}  // namespace triptych::fractal
