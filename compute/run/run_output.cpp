#include "compute/run/run_output.hpp"

#include "compute/scene/inputs.hpp"
#include "compute/scene/scene.hpp"

namespace triptych {

void RunOutput::lock(const Scene& scene) {
    std::vector inputs{scene.file()};
    for (const auto& [name, input] : scene.inputs().files()) inputs.push_back(input.path);
    folder.lock(std::move(inputs));
}

void RunOutput::begin(const Scene& scene, std::vector<std::string> files, bool resumes) {
    if (has_begun) return;
    lock(scene);
    using enum ResultFolder::Earlier;
    // A run that was killed before its first checkpoint can only start again.
    const bool starts_again = replaces || (wants.resume && !folder.holds_saved_run());
    folder.plan(resumes ? resume : (starts_again ? replace : refuse), std::move(files));
    has_begun = true;
}

}  // namespace triptych
