#include "tests/compute/circuit/reference.hpp"

#include <gtest/gtest.h>

#include <fstream>
#include <nlohmann/json.hpp>

#include "compute/circuit/io/readers.hpp"
#include "tests/compute/circuit/samples.hpp"

namespace triptych::circuit {
namespace {

using samples::rule_from;
using samples::space_from;

std::vector<i8> after_all_survive(CellSpace space, const std::vector<Rule>& rules,
                                  const std::vector<u32>& order) {
    reference::apply_rules(space, rules, order, [](u32, Point) { return true; });
    return space.cells;
}

TEST(CircuitReference, TheEarlierRuleTakesAContestedCell) {
    const std::vector rules{rule_from(".../211/...", ".../121/..."), rule_from(".../112/...", ".../121/...")};
    EXPECT_EQ(after_all_survive(space_from("11211"), rules, {0, 1}), space_from("11121").cells);
    EXPECT_EQ(after_all_survive(space_from("11211"), rules, {1, 0}), space_from("12111").cells);
}

TEST(CircuitReference, MatchesOfOneRuleThatOverlapAreAllDropped) {
    const std::vector rules{rule_from(".../111/...", ".../221/...")};
    EXPECT_EQ(after_all_survive(space_from("1111.111"), rules, {0}), space_from("1111.221").cells);
}

TEST(CircuitReference, CornersCountOnlyWhereTheRuleFillsThem) {
    EXPECT_EQ(after_all_survive(space_from("3./.1"), {rule_from(".../.1./...", ".../.2./...")}, {0}),
              space_from("3./.2").cells);
    EXPECT_EQ(after_all_survive(space_from("3./.1"), {rule_from("4../.1./...", "4../.2./...")}, {0}),
              space_from("3./.1").cells);
}

TEST(CircuitReference, NeitherBinsNorCellsOutsideAreWritten) {
    EXPECT_EQ(after_all_survive(space_from("1."), {rule_from(".../.1./...", ".5./5B5/...")}, {0}),
              space_from("15").cells);
}

/// Recorded from PyBCA with every match surviving and a given order of rules. The recordings are not part of
/// the project.
TEST(CircuitReference, TakesTheStepsThatPyBcaTakes) {
    const std::filesystem::path folder = TRIPTYCH_PEER_DATA "/circuits";
    std::ifstream lines(folder / "single-steps.jsonl");
    if (!lines) GTEST_SKIP() << "there are no recordings in " << folder;

    RuleSet base_and_errors;
    for (const char* name : {"base-rule.yaml", "C-Join_err-rule.yaml"})
        read_rules(*yaml::parse(read_text(folder / "pybca" / name, {})), base_and_errors);
    const auto flat = [](const nlohmann::json& rows) {
        std::vector<i8> cells;
        for (const auto& row : rows) cells.insert(cells.end(), row.begin(), row.end());
        return cells;
    };
    int number = 0;
    for (std::string line; std::getline(lines, line); ++number) {
        const auto step = nlohmann::json::parse(line);
        std::vector<Rule> rules =
            step["rules"].is_string() ? base_and_errors.rules : std::vector<Rule>(step["rules"].size());
        for (std::size_t i = 0; step["rules"].is_array() && i < rules.size(); ++i) {
            std::ranges::copy(flat(step["rules"][i][0]), rules[i].prev.begin());
            std::ranges::copy(flat(step["rules"][i][1]), rules[i].next.begin());
        }
        const auto& before = step["before"];
        const CellSpace space{
            {}, static_cast<u32>(before[0].size()), static_cast<u32>(before.size()), flat(before)};
        ASSERT_EQ(after_all_survive(space, rules, step["order"]), flat(step["after"]))
            << "line " << number + 1;
    }
    EXPECT_GT(number, 0);
}

}  // namespace
}  // namespace triptych::circuit
