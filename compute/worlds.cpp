#include "compute/run/world.hpp"

#include "compute/asteroids/world.hpp"
#include "compute/circuit/world.hpp"
#include "compute/device/gl/gl_device.hpp"
#include "compute/fractal/formula_world.hpp"
#include "compute/fractal/world.hpp"

namespace triptych {
namespace {

/// The built-in engines have no form that `gl` runs, and need not know of that device.
World refusing_gl(World world) {
    const std::string work = "scenes of kind " + std::string(world.kind);
    world.load = [work, load = world.load](const Scene& scene, Device& device) {
        refuse_gl(device.info(), work);
        return load(scene, device);
    };
    world.run = [work, run = world.run](const Scene& scene, Device& device, RunOutput& output) {
        refuse_gl(device.info(), work);
        run(scene, device, output);
    };
    world.check_answers = [work, check = world.check_answers](Device& device) {
        refuse_gl(device.info(), work);
        check(device);
    };
    for (Benchmark& benchmark : world.benchmarks) {
        benchmark.prepare = [prepare = benchmark.prepare](Device& device) {
            refuse_gl(device.info(), "the built-in engines");
            return prepare(device);
        };
    }
    return world;
}

}  // namespace

const std::vector<World>& worlds() {
    static const std::vector<World> all{refusing_gl(asteroids::describe_world()),
                                        fractal::with_formulas(refusing_gl(fractal::describe_world())),
                                        refusing_gl(circuit::describe_world())};
    return all;
}

bool runs_formula(const Scene& scene) {
    return scene.world().has_formula != nullptr && scene.world().has_formula(scene);
}

}  // namespace triptych
