#include "tests/compute/circuit/samples.hpp"

#include "compute/circuit/io/readers.hpp"
#include "compute/common/assets.hpp"
#include "tests/support/dice.hpp"

namespace triptych::circuit::samples {

CellSpace space_from(const std::string& picture) {
    return read_space_picture(*yaml::map({{yaml::scalar("picture"), yaml::scalar(picture)}}));
}

Rule rule_from(const std::string& prev, const std::string& next) {
    Rule rule;
    std::ranges::copy(space_from(prev).cells, rule.prev.begin());
    std::ranges::copy(space_from(next).cells, rule.next.begin());
    return rule;
}

RuleSet base_rules() {
    RuleSet rule_set;
    read_rules(*yaml::parse({std::string(asset("assets/rules/base.yaml")), {}}), rule_set);
    return rule_set;
}

Circuit random_wiring(u64 seed, u32 side, bool has_bins) {
    test::Dice dice(seed);
    Circuit circuit{{{-3, 5}, side, side, {}}, base_rules(), {}, {}};
    const u32 pitch = 2 + dice.below(4);
    const double tokens = dice.between(0.1, 0.6);
    for (u32 cell = 0; cell < side * side; ++cell) {
        i8 state = dice.chance(tokens) ? token : wire;
        if (has_bins && dice.chance(0.05)) state = recycle_bin;
        const bool is_wired = cell % side % pitch == 1 || cell / side % pitch == 1;
        circuit.space.cells.push_back(is_wired != dice.chance(0.06) ? state : vacant);
    }
    return circuit;
}

Circuit random_anything(u64 seed) {
    test::Dice dice(seed);
    const i8 odd_state = dice.one_of<i8>({-128, -1, 2, 127});
    const double variety = dice.between(0.05, 0.5);
    const double rarities = dice.one_of({0.0, 0.0, 0.02, 0.15});
    const auto state = [&] {
        if (dice.chance(rarities)) return static_cast<i8>(dice.below(256));
        return dice.chance(variety) ? odd_state : dice.one_of<i8>({0, 1});
    };
    const auto probability = [&] { return dice.one_of({1.0, 1.0, 0.5, 0.3, 0.97, 0.01, 0.0}); };

    Circuit circuit;
    CellSpace& space = circuit.space;
    space = {
        {dice.one_of({0, -4, 70'000}), dice.one_of({0, -70'000})}, 1 + dice.below(10), 1 + dice.below(9), {}};
    while (space.cells.size() < std::size_t{space.width} * space.height) space.cells.push_back(state());

    for (u32 count = dice.one_of({1U, 8U, 30U, 75U}); count != 0; --count) {
        Rule rule{.probability = probability()};
        const double corners = dice.one_of({0.0, 0.2});
        const double changes = dice.one_of({0.15, 0.8});
        for (std::size_t at = 0; at < 9; ++at) {
            rule.prev[at] = at % 2 == 1 || at == 4 || dice.chance(corners) ? state() : vacant;
            rule.next[at] = dice.chance(changes) ? state() : rule.prev[at];
        }
        rule.is_recorded = dice.chance(0.2);
        rule.per_trial = seed % 5 == 4 ? dice.one_of({0.0, 0.02, -0.01}) : 0;
        circuit.rule_set.rules.push_back(rule);
    }
    for (u32 count = dice.below(4); count != 0; --count)
        circuit.rule_set.conversions.push_back({state(), state()});

    const auto point = [&] {
        return Point{space.origin.x + static_cast<i32>(dice.below(space.width)),
                     space.origin.y + static_cast<i32>(dice.below(space.height))};
    };
    for (u32 count = dice.one_of({0U, 2U, 9U}); count != 0; --count) {
        circuit.events.push_back({"event", point(), state(), point(), state(), probability(),
                                  dice.one_of({-1, 0, 3}), dice.one_of({-1, -1, 3, 9}), dice.chance(0.1)});
    }
    return circuit;
}

}  // namespace triptych::circuit::samples
