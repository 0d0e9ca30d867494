#include "app/worlds/asteroids/world.hpp"

#include "app/worlds/asteroids/settings.hpp"

namespace triptych::asteroids {
namespace {

std::vector<Parameter> parameters() {
    using enum Parameter::Type;
    using enum Parameter::Effect;
    constexpr Parameter::Range any{-max_magnitude, max_magnitude};
    constexpr Parameter::Range positive{1 / max_magnitude, max_magnitude};
    return with_common_parameters("100", "true", {
        {.key = "bodies", .type = files,
         .help = "A CSV file with the columns x y z vx vy vz, and optionally radius, mass and name. Give this or `generator`."},
        {.key = "dt", .type = real, .effect = live, .fallback = "0.1", .label = "Time step", .help = "The time of one step.",
         .range = positive, .slider = {0.001, 10}},
        {.key = "collisions", .type = choice, .effect = live, .fallback = "bounce", .label = "Collisions",
         .help = "Bodies bounce; or pass through each other and are counted; or ignore each other.", .choices = {"bounce", "detect", "off"}},
        {.key = "restitution", .type = real, .effect = live, .fallback = "1", .label = "Restitution",
         .help = "The share of their closing speed with which two bodies part. Walls are always elastic.", .range = {0, 1}, .slider = {0, 1}},
        {.key = "max_rounds", .type = integer, .effect = live, .fallback = "32", .label = "Rounds per step",
         .help = "The most rounds of contacts in a step. Contacts still open after them are counted as left over.",
         .range = {1, 10'000}, .slider = {1, 64}},
        {.key = "box.min", .type = numbers, .help = "The box's low corner. With no box, space is open.", .range = any},
        {.key = "box.max", .type = numbers, .help = "Its high corner.", .range = any},
        {.key = "box.boundary", .type = choice, .help = "What a body meets at a face of the box. Default: walls.", .choices = {"walls", "periodic"}},
        {.key = "attractors", .type = structure,
         .help = "Fixed, unsoftened masses, each `{gm, position: [x, y, z], radius}`. The radius is only drawn."},
        {.key = "generator.count", .type = integer, .label = "Bodies", .help = "How many bodies to make.", .range = {1, max_bodies}},
        {.key = "generator.seed", .type = integer, .fallback = "1", .label = "Seed", .help = "Of their random numbers.", .range = {0, 1e100}},
        {.key = "generator.shape", .type = choice, .fallback = "box",
         .help = "Fill the box, or make a ring in the x-y plane that orbits the first attractor.", .choices = {"box", "ring"}},
        {.key = "generator.radius", .type = real, .fallback = "1", .help = "Of the smallest bodies, which have mass 1.", .range = positive},
        {.key = "generator.max_radius", .type = real, .help = "Of the largest. Default: all are alike.", .range = positive},
        {.key = "generator.size_exponent", .type = real, .fallback = "2.5",
         .help = "The number of bodies larger than r falls as r to the minus this.", .range = {0.1, 10}},
        {.key = "generator.speed", .type = real, .fallback = "1", .help = "The root mean square of the random velocities.", .range = {0, max_magnitude}},
        {.key = "generator.size", .type = real, .fallback = "100",
         .help = "The ring's outer radius; in open space, the side of the cube to fill.", .range = positive},
        {.key = "generator.inner", .type = real, .fallback = "0.6", .help = "The ring's inner radius, as a share of the outer.", .range = {0, 1}},
        {.key = "generator.thickness", .type = real, .fallback = "0.02", .help = "The ring's, as a share of its outer radius.", .range = {0, 10}},
        {.key = "grid.cell_size", .type = real, .effect = repaint, .fallback = "0", .label = "Cell size",
         .help = "Of the hash grid; 0 chooses. In a periodic box, cells grow until they tile it.", .range = {0, max_magnitude}},
        {.key = "grid.cells", .type = numbers, .effect = repaint, .label = "Cells per axis",
         .help = "After this many cells the grid wraps. Default: about 1.5 cells for each body.", .range = {1, max_cells_per_axis}},
        {.key = "grid.center", .type = numbers, .effect = repaint, .label = "Centre",
         .help = "The middle of the grid. Default: that of the box, or of the bodies.", .range = any},
        {.key = "view.color", .type = choice, .effect = draw, .fallback = "rock", .label = "Colour",
         .help = "Bodies look like rock, or show their speed or their hash index.", .choices = {"rock", "speed", "cell"}},
        {.key = "view.cells", .type = flag, .effect = draw, .fallback = "false", .label = "Occupied cells",
         .help = "Draws the grid cell of each body."},
        {.key = "view.body_scale", .type = real, .effect = draw, .fallback = "1", .label = "Body scale",
         .help = "Draws the bodies this many times their size.", .range = {1e-6, 1e12}, .slider = {0.1, 100}},
        {.key = "view.target", .type = numbers, .effect = repaint, .help = "What the camera looks at. Default: the middle of the field.",
         .is_camera = true},
        {.key = "view.distance", .type = real, .effect = draw, .help = "From the target. Default: the whole field fits.",
         .range = {1e-100, 1e100}, .is_camera = true},
        {.key = "view.yaw", .type = real, .effect = draw, .fallback = "-55", .help = "The camera's angle around the z axis, in degrees.",
         .range = {-360, 360}, .is_camera = true},
        {.key = "view.pitch", .type = real, .effect = draw, .fallback = "22", .help = "Its angle above the x-y plane, in degrees.",
         .range = {-90, 90}, .is_camera = true},
    });
}

}  // namespace

World describe_world() {
    return {.kind = "asteroids",
            .title = "Asteroids",
            .mouse_help = "Drag to orbit. Drag with the right button, or with Shift, to pan. Turn the wheel to come closer.",
            .parameters = parameters(),
            .check = [](const Scene& scene) { (void)grid_request_of(scene); },
            .load = load,
            .make_view = make_view,
            .run = run,
            .run_options = {"--pairs"},
            .benchmarks = benchmarks(),
            .check_answers = check_answers,
            .sample_scene = "{format: 1, kind: asteroids, dt: 1, generator: {count: 300, size: 30}}"};
}

}  // namespace triptych::asteroids
