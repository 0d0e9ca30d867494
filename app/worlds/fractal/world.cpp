#include "app/worlds/fractal/world.hpp"

#include "app/worlds/fractal/blends.hpp"
#include "app/worlds/fractal/location_files.hpp"
#include "app/worlds/fractal/settings.hpp"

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
             .is_camera = true,
             .blend = blend_coordinate},
            {.key = "center.im",
             .type = decimal,
             .effect = repaint,
             .fallback = "0.131825904205",
             .label = "Centre, imaginary",
             .help = "The imaginary part, which grows upwards.",
             .is_camera = true,
             .blend = blend_coordinate},
            {.key = "span",
             .type = decimal,
             .effect = repaint,
             .fallback = "2.7",
             .label = "Span at step 0",
             .help = "The height of the view in the complex plane, at step 0; from 1e-100000 to 1e100.",
             .is_camera = true,
             .blend = blend_span},
            {.key = "rotation",
             .type = real,
             .effect = repaint,
             .fallback = "0",
             .label = "Rotation",
             .help = "Degrees from the real axis to the view's right, towards the imaginary axis.",
             .unit = "°",
             .range = {-1e6, 1e6},
             .slider = {-180, 180},
             .is_camera = true},
            {.key = "mirror",
             .type = flag,
             .effect = repaint,
             .fallback = "false",
             .label = "Mirror",
             .help = "The imaginary axis points down, as in Kalles Fraktaler.",
             .is_camera = true},
            {.key = "max_iterations",
             .type = integer,
             .effect = repaint,
             .help = "A point that has not escaped after this many iterations counts as inside. Default: it "
                     "follows the view.",
             .unit = "iterations",
             .range = {1, max_whole},
             .slider = {16, 1e6}},
            {.key = "zoom_per_step",
             .type = real,
             .effect = repaint,
             .fallback = "1.02",
             .label = "Zoom per step",
             .help = "Each step divides the span by this.",
             .unit = "×",
             .range = {1.000001, 1000},
             .slider = {1.001, 1.2}},
            {.key = "view.palette",
             .type = choice,
             .effect = draw,
             .fallback = "ember",
             .label = "Palette",
             .help = "The loop of colours.",
             .choices = palettes},
            {.key = "view.colours",
             .type = files,
             .effect = draw,
             .help = "A loop of your own, in place of the palette: a list of colours as RRGGBB, or a .kfp or "
                     ".kfr file."},
            {.key = "view.period",
             .type = real,
             .effect = draw,
             .fallback = "0",
             .label = "Colour period",
             .help = "Iterations for one turn of the loop. With 0, turns lengthen as the count grows.",
             .unit = "iterations",
             .range = {0, max_whole}},
            {.key = "view.density",
             .type = real,
             .effect = draw,
             .fallback = "1",
             .label = "Colour density",
             .help = "How fast the colours change with the count.",
             .unit = "×",
             .range = {0, 1000},
             .slider = {0.05, 20}},
            {.key = "view.offset",
             .type = real,
             .effect = draw,
             .fallback = "0",
             .label = "Colour offset",
             .help = "Turns the loop of colours; 1 is a whole turn.",
             .unit = "turns",
             .range = {-1000, 1000},
             .slider = {0, 1}},
            {.key = "view.relief",
             .type = real,
             .effect = draw,
             .fallback = "0.5",
             .label = "Relief",
             .help = "Shades the slopes of the count.",
             .unit = "a share",
             .range = {0, 1},
             .slider = {0, 1}},
            {.key = "view.lines",
             .type = real,
             .effect = draw,
             .fallback = "0",
             .label = "Outline",
             .help = "Darkens what lies this near to the set, in thousandths of the view's height.",
             .unit = "‰",
             .range = {0, 1000},
             .slider = {0, 5}},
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
        .mouse_help =
            "Hold the left button to zoom in at the cursor and the right to zoom out, or turn the wheel. "
            "Drag to pan, and Shift+drag to rotate. Playing zooms in on the centre.",
        .parameters = parameters(),
        .steps_move_camera = true,
        .foreign_extensions = {".kfr", ".kfp", ".toml"},
        .read_foreign = read_location_file,
        .embed_files = embed_palette,
        .check = check_scene,
        .load = load,
        .make_view = make_view,
        .tools = {make_navigation_tools, make_palette_tools},
        .run = run,
        .run_options = {"--size", "--smooth", "--distances", "--exr"},
        .run_files = {"counts.npy", "smooth.npy", "distances.npy", "fractal.exr", "location.kfr"},
        .benchmarks = benchmarks(),
        .check_answers = check_answers,
        .sample_scene =
            "{format: 1, kind: fractal, center: {re: -0.745, im: 0.11}, zoom_per_step: 1.5, max_iterations: "
            "200}"};
}

}  // namespace triptych::fractal
