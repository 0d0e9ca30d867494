#include "compute/circuit/sim/picture_keys.hpp"

#include "compute/circuit/sim/edits.hpp"
#include "compute/scene/inputs.hpp"

namespace triptych::circuit {
namespace {

std::vector<Edit> keys_of_saved_trial(const Study& study, u64 trial, u32 point) {
    std::vector<Edit> keys{{"from_checkpoint", nullptr},
                           {"first_trial", yaml::scalar(std::to_string(trial))},
                           {"trials", yaml::scalar("1")}};
    for (std::size_t axis = 0; axis < study.axes().size(); ++axis) {
        const std::string& name = study.axes()[axis].name;
        const yaml::SharedNode value = yaml::number(study.value_at(point, axis));
        keys.push_back({"sweep." + name, yaml::list({value})});
        if (name == "global_probability") keys.push_back({name, value});
    }
    return keys;
}

}  // namespace

void carry_in_pictures(const Scene& scene, const Study& study, std::shared_ptr<const Circuit> circuit,
                       std::optional<u64> saved_trial, u32 point) {
    const auto values_of = [&](std::initializer_list<const char*> keys) {
        std::vector<Edit> values;
        for (const char* key : keys) values.push_back({key, scene.find(key)});
        return values;
    };
    if (saved_trial)
        scene.inputs().carry_keys(values_of({"from_checkpoint", "sweep"}),
                                  [keys = keys_of_saved_trial(study, *saved_trial, point)] { return keys; });
    scene.inputs().carry_keys(values_of({"space", "rules", "events", "constants", "sweep", "stop_at"}),
                              [circuit = std::move(circuit)] { return keys_of(*circuit); });
    // An edit that a person has typed may name rule files too.
    std::vector<yaml::SharedNode> edits;
    for (const CircuitEdit& edit : edits_of(scene)) edits.push_back(CircuitEdit(*edit.change).node);
    if (!edits.empty())
        scene.inputs().carry_keys(values_of({"edits"}), [list = yaml::list(std::move(edits))] {
            return std::vector<Edit>{{"edits", list}};
        });
}

}  // namespace triptych::circuit
