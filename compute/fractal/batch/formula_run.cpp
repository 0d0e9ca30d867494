#include <fmt/core.h>

#include <algorithm>

#include "compute/fractal/engine/formula/limit_survey.hpp"
#include "compute/fractal/formula_world.hpp"
#include "compute/fractal/sim/settings.hpp"
#include "compute/io/npy.hpp"

namespace triptych::fractal {

void run_formula(const Scene& scene, Device& device, RunOutput& output) {
    for (const auto& [option, is_given] : {std::pair{"--smooth", output.wants.smooth},
                                           {"--distances", output.wants.distances},
                                           {"--exr", output.wants.exr}}) {
        if (is_given)
            throw InputError(SourceLocation(option),
                             "a formula gives only counts; this needs the built-in engine");
    }
    const Size size = output.size;
    if (size.pixels() > language::max_invocations / 8)
        throw InputError(SourceLocation("--size"),
                         fmt::format("a formula is limited to {} pixels", language::max_invocations / 8));
    const std::uint64_t step = scene.integer("steps");
    formula_depth_limit(scene, size).require(step);
    const Location location = location_at(scene, step);

    Scene counting = scene;
    if (!scene.is_given("kernel")) counting.set("params.smooth", yaml::scalar("false"));
    FormulaPainter painter(Formula(kernel_of(scene).source()), device, FormulaPainter::Output::whole_counts);
    (void)painter.formula().params(counting.find("params").get(), {});
    const std::uint32_t max_iterations = *LimitSurvey(painter.formula()).limit_for(counting, location);
    output.begin(scene, {"counts.npy"});
    OutputFile file(output.file("counts.npy"));
    const std::unique_ptr<Buffer> buffer = device.allocate(size.pixels() * sizeof(std::uint32_t));
    painter.paint({counting, location, size, max_iterations}, *buffer, {});
    const std::vector<std::uint32_t> counts = device.download<std::uint32_t>(*buffer, size.pixels());
    const auto width = static_cast<std::uint64_t>(size.width);
    const auto height = static_cast<std::uint64_t>(size.height);
    file.write(npy_header("<u4", {height, width}));
    file.write(std::as_bytes(std::span(counts)));
    output.folder.make_way();
    file.commit();
    output.summary.insert(
        output.summary.end(),
        {{"width", width},
         {"height", height},
         {"span", location.span.to_text(17)},
         {"max_iterations", std::uint64_t{max_iterations}},
         {"pixels_at_limit", static_cast<std::uint64_t>(std::ranges::count(counts, max_iterations))},
         {"kernel", painter.formula().program().source().place.text()}});
}

}  // namespace triptych::fractal
