#include "app/worlds/circuit/settings.hpp"

#include "compute/circuit/readers.hpp"
#include "compute/common/assets.hpp"
#include "compute/common/text.hpp"

namespace triptych::circuit {
namespace {

void add_rules(const Scene& scene, const yaml::SharedNode& item, RuleSet& rule_set) {
    if (item->is_map()) {
        const bool is_one_rule = item->find("rule") != nullptr;
        read_rules(*(is_one_rule ? yaml::list({item}) : item), rule_set);
    } else if (const auto built_in = find_asset("assets/rules/" + item->text + ".yaml")) {
        read_rules(*yaml::parse({std::string(*built_in), Place(item->text)}), rule_set);
    } else if (edit_distance(lower_case(item->text), "base") <= 2 &&
               !std::filesystem::exists(scene.folder() / item->text)) {
        throw InputError(item->place, "there is no rule file " + quote(item->text) +
                                          "; did you mean the built-in 'base'?");
    } else {
        read_rules(*yaml::parse(scene.read_file(*item, "an item of rules")), rule_set);
    }
}

}  // namespace

Circuit circuit_of(const Scene& scene) {
    Circuit circuit;
    const yaml::Node& space = scene.require("space");
    circuit.place = space.place;
    circuit.space = space.is_map() ? read_space_picture(space) : read_space(scene.read_file(space, "space"));

    const yaml::SharedNode& rules = scene.find("rules");
    for (const yaml::SharedNode& item : rules->is_list() ? rules->items : std::vector{rules})
        add_rules(scene, item, circuit.rule_set);
    if (const yaml::SharedNode& events = scene.find("events"))
        circuit.events = read_events(scene.read_file(*events, "events"), circuit.space);
    return circuit;
}

Trials trials_of(const Scene& scene) {
    return {scene.whole("seed"), scene.whole("first_trial"), static_cast<u32>(scene.whole("trials"))};
}

Dynamics dynamics_of(const Scene& scene) {
    return {scene.real("global_probability"), scene.whole("conversion_interval")};
}

}  // namespace triptych::circuit
