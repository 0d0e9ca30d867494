#include "compute/fractal/world.hpp"

#include "compute/fractal/batch/run.hpp"
#include "compute/fractal/checks.hpp"
#include "compute/fractal/io/kernel_files.hpp"
#include "compute/fractal/sim/schema.hpp"
#include "compute/fractal/sim/simulation.hpp"

namespace triptych::fractal {
namespace {

DeviceCode code_of(const Scene& scene) {
    return names_kernel(scene) ? DeviceCode::language : DeviceCode::either;
}

/// Whether a formula computes the scene: the user's, or on `gl` the Mandelbrot formula. Throws InputError for
/// keys that the built-in engine would ignore.
bool takes_formula(const Scene& scene, const Device& device) {
    if (names_kernel(scene)) return true;
    for (const char* key : {"params", "loop_limit"}) {
        if (scene.is_given(key))
            throw InputError(scene.place_of(key),
                             std::string(key) + " is for a formula, and the scene names no 'kernel'");
    }
    return device.info().kind == DeviceKind::gl;
}

std::unique_ptr<Simulation> load_either(const Scene& scene, Device& device, RunContext& context) {
    return takes_formula(scene, device) ? load_formula(scene, device) : load(scene, device, context);
}

void run_either(Batch& batch, Device& device) {
    (takes_formula(batch.scene, device) ? run_formula : run)(batch, device);
}

std::vector<Benchmark> all_benchmarks() {
    std::vector<Benchmark> all = benchmarks();
    std::ranges::move(formula_benchmarks(), std::back_inserter(all));
    return all;
}

void check_all_answers(Device& device) {
    if (device.info().kind != DeviceKind::gl) check_answers(device);
    if (device.info().has_doubles) check_formula_answers(device);
}

}  // namespace

World describe_world() {
    return {
        .schema = schema(),
        .code_of = code_of,
        .estimate = estimate,
        .load = load_either,
        .run = run_either,
        .run_options = run_options(),
        .run_files = run_files(),
        .benchmarks = all_benchmarks(),
        .check_answers = check_all_answers,
        .sample_scene =
            "{format: 1, kind: fractal, center: {re: -0.745, im: 0.11}, zoom_per_step: 1.5, max_iterations: "
            "200}",
        .language_sample_scene =
            "{format: 1, kind: fractal, center: {re: -0.745, im: 0.11}, zoom_per_step: 1.5, max_iterations: "
            "200, "
            "kernel: {}}"};
}

}  // namespace triptych::fractal
