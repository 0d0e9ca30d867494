#include "compute/circuit/io/readers.hpp"

#include <fmt/format.h>

#include "tests/compute/circuit/samples.hpp"
#include "tests/support/input.hpp"

namespace triptych::circuit {
namespace {

using test::refuses;
using test::source;

/// A file's text, and the place and cause that its message must name.
using Faults = std::vector<std::array<std::string, 3>>;

RuleSet rules_in(const std::string& text) {
    RuleSet rule_set;
    read_rules(*yaml::parse(source(text)), rule_set);
    return rule_set;
}

std::vector<Event> events_in(const std::string& text) {
    return read_events(source(text), {{-2, -2}, 5, 5, std::vector<i8>(25)});
}

TEST(SpaceReader, CoversTheBoundingBoxAndKeepsTheOrigin) {
    const CellSpace space =
        read_space(source("- coord:\n    x: -1\n    y: 7\n  value: -1\n- {value: 2, coord: {y: 8, x: 1}}\n"));
    EXPECT_EQ(space.origin, (Point{-1, 7}));
    EXPECT_EQ(space.width, 3);
    EXPECT_EQ(space.cells, samples::space_from("B../..2").cells);
}

TEST(SpaceReader, NamesFaults) {
    const std::string first = "- {coord: {x: 0, y: 0}, value: 1}\n";
    for (const auto& [text, place, cause] :
         Faults{{"", "input:1", "empty"},
                {"a: 1", "input:1", "a list of cells"},
                {first + "- {coord: {x: 1}, value: 1}", "input:2", "'y'"},
                {first + "- {coord: {x: 1, y: 0}, value: 300}", "input:2", "127"},
                {first + "- {coord: {x: 1, y: 0}, valeu: 1}", "input:2", "'value'"},
                {first + "- {coord: {x: 1, y: 0, value: 1}}", "input:2", "'value' in coord"},
                {first + "- {coord: {x: 1, y: 0}, value: }", "input:2", "no value"},
                {first + "- {coord: {x: 60000, y: 60000}, value: 1}", "input:2", "too large"}}) {
        EXPECT_THAT([&file = text] { read_space(source(file)); }, refuses(place, cause)) << text;
    }
}

TEST(RuleReader, ReadsListsOfTaggedCellsAsItReadsPictures) {
    const auto cell_list = [](std::string_view states) {
        std::string text;
        for (int at = 0; const char state : states) {
            text += fmt::format("\n    - coord: {{x: {}, y: {}}}\n      state: {}", at % 3 - 1, at / 3 - 1,
                                state == '.' ? "Vacant" : fmt::format("!OccupiedBy {}", state));
            ++at;
        }
        return text;
    };
    const RuleSet read =
        rules_in("- id: 7\n  probability: 1e-3\n  rule:\n    prev:" + cell_list("12.3....4") +
                 "\n    next:" + cell_list("....5...."));
    const Rule wanted = samples::rule_from("12./3../..4", ".../.5./...");
    ASSERT_EQ(read.rules.size(), 1);
    EXPECT_EQ(read.rules[0].id, 7);
    EXPECT_EQ(read.rules[0].probability, 0.001);
    EXPECT_EQ(read.rules[0].prev, wanted.prev);
    EXPECT_EQ(read.rules[0].next, wanted.next);
}

TEST(RuleReader, ReadsMappingsWithAnchorsAndConversions) {
    const RuleSet read = rules_in(
        "constants: {error: &p 0.25}\nconv: [{prev: 3, next: !OccupiedBy 2}]\n"
        "rules: [{id: 1, probability: *p, rule: {prev: .../.1./..., next: .../.2./...}}]");
    EXPECT_EQ(read.rules.at(0).probability, 0.25);
    EXPECT_EQ(read.conversions.at(0).from, 3);
    EXPECT_EQ(read.conversions.at(0).to, 2);
}

TEST(RuleReader, AddsOnlyTheRotationsThatDiffer) {
    EXPECT_EQ(samples::base_rules().rules.size(), 28);
    EXPECT_EQ(rules_in("- {symmetry: rotations, rule: {prev: .../111/..., next: .../121/...}}").rules.size(),
              2);
}

TEST(RuleReader, TakesRemarksAndKeysThatHoldAnchors) {
    const RuleSet read = rules_in(
        "version: 2\nshared: {p: &p 0.25}\n"
        "rules: [{id: 1, note: a slip, probability: *p, rule: {prev: .../.1./..., next: .../.2./...}}]");
    EXPECT_EQ(read.rules.at(0).probability, 0.25);
}

TEST(RuleReader, ARestatedRuleReplacesTheEarlierOne) {
    const auto after_base = [](int id) {
        RuleSet rule_set = samples::base_rules();
        read_rules(
            *yaml::parse(source(fmt::format(
                "- {{id: {}, probability: 0.1, rule: {{prev: .../211/..., next: .../121/...}}}}", id))),
            rule_set);
        return std::tuple(rule_set.rules.size(), rule_set.rules[0].id, rule_set.rules[0].probability);
    };
    EXPECT_EQ(after_base(0), std::tuple(28, 0, 0.1));
    EXPECT_EQ(after_base(3), std::tuple(28, 0, 0.1));  // PyBCA's id of these pictures
    EXPECT_EQ(after_base(4), std::tuple(29, 0, 1));
    EXPECT_EQ(after_base(100), std::tuple(29, 0, 1));
}

TEST(RuleReader, TheBuiltInRulesArePyBcas) {
    const std::filesystem::path path = TRIPTYCH_PEER_DATA "/circuits/pybca/base-rule.yaml";
    if (!std::filesystem::exists(path)) GTEST_SKIP() << "there is no " << path;
    const auto same = [](const Rule& a, const Rule& b) {
        return a.prev == b.prev && a.next == b.next && a.probability == b.probability;
    };
    EXPECT_TRUE(std::ranges::is_permutation(samples::base_rules().rules,
                                            rules_in(read_text(path, {}).text).rules, same));
    RuleSet both = samples::base_rules();
    read_rules(*yaml::parse(read_text(path, {})), both);
    EXPECT_EQ(both.rules.size(), 28);
}

TEST(RuleReader, NamesFaults) {
    const std::string shape = "rule: {prev: .../.1./..., next: .../.2./...}";
    for (const auto& [text, place, cause] :
         Faults{{"3", "input:1", "a list of rules"},
                {"- id: 1", "input:1", "'rule'"},
                {"- " + shape + "\n  probability: 1.5", "input:2", "probability"},
                {"- " + shape + "\n  probabilty: 0.5", "input:2", "did you mean"},
                {"- rule: {prev: .../.1./..., next: ../..}", "input:1", "three rows"},
                {"- rule:\n    prev: [{x: 0, y: 0, state: 1}, {x: 4, y: 0, state: 1}]", "input:2", "3 x 3"},
                {"- " + shape + "\n  probability:", "input:2", "no value"},
                {"- " + shape + "\n  probability: null", "input:2", "null"},
                {"- " + shape + "\n  rate: 0.07", "input:2", "'rate'"},
                {"- rule:\n    prev: []\n    next: []\n    probability: 0.07", "input:4", "indented too far"},
                {"- rule:\n    prev: []\n    next:\n    - x: 0\n      y: 0\n      state: 1\n      "
                 "probability: 0.07",
                 "input:7", "'probability'"},
                {"- rule: {prev: [], next: [{x: 0, y: 0, state: 1 or 2}]}", "input:1", "a state"},
                {"rules:\n- " + shape + "\nprobability: 0.07", "input:3", "'probability'"},
                {fmt::format("rules:\n- {0}\nerrors:\n- {0}", shape), "input:3", "'errors' is another"},
                {"rules:\n- " + shape + "\nconversions: [{prev: 4, next: 3}]", "input:3", "'conversions'"},
                {"conv: [{prev: 4, next: 3, probability: 0.5}]", "input:1", "'probability'"},
                {"- " + shape + "\n  note:\n    probability: 0.07", "input:3", "indent them less"},
                {"probability: &p 0.07\nrules:\n- " + shape, "input:1", "'probability'"},
                {"format: 2\nrules: []", "input:1", "format"}}) {
        EXPECT_THAT([&file = text] { rules_in(file); }, refuses(place, cause)) << text;
    }
}

TEST(RuleReader, RulesWithNoIdAddToEachOther) {
    const std::string shape = "rule: {prev: .../211/..., next: .../111/...}";
    const RuleSet read =
        rules_in("- {probability: 0.07, " + shape + "}\n- {probability: 0.01, " + shape + "}");
    ASSERT_EQ(read.rules.size(), 2);
    EXPECT_NE(read.rules[0].id, read.rules[1].id) << "or they would replace each other once saved";
}

TEST(EventReader, PassesOverAListThatHoldsNoEvents) {
    EXPECT_EQ(events_in("SIZE = [(1, 2)]\nevents = [('a', (0, 0), 2, (0, 0), 1)]").size(), 1);
}

TEST(EventReader, ReadsBothFormsInAnyPythonSpelling) {
    const std::vector<Event> events = events_in(
        "\"\"\"Notes.\"\"\"\nevents = [  # outputs\n  ('a \\u00e9\\'', (-2, 0), 2, [1, - 1], 1),\n"
        "  [\"#b\", (0, 0), -1, (2, 2), 3, 1e-3, 10, -1,],\n]\n");
    ASSERT_EQ(events.size(), 2);
    EXPECT_EQ(events[0].name, "a \u00E9'");
    EXPECT_EQ(events[0].written, (Point{1, -1}));
    EXPECT_EQ(events[0].probability, 1);
    EXPECT_EQ(std::tuple(events[1].name, events[1].probability, events[1].first_step, events[1].last_step),
              std::tuple("#b", 0.001, 10, -1));
}

TEST(EventReader, NamesFaultsAndRunsNothing) {
    for (const auto& [text, place, cause] :
         Faults{{"import os\nevents = []", "input:1", "never run"},
                {"events = [\n('a', (0, 0), 2, f(), 1)]", "input:2", "never run"},
                {"events = [\n('a', (9, 0), 2, (0, 0), 1)]", "input:2", "outside"},
                {"events = [('a', (0, 0), 2)]", "input:1", "an event must be"},
                {"events = [('a', (0, 0), 2, (0, 0), 1, 1, 5, 4)]", "input:1", "after its last"},
                {"events = [\n", "input:1", "never closed"},
                {"events = [('a', (0, 0), 2, (0, 0), 1)]\nmore = [('b', (0, 0), 2, (0, 0), 1)]", "input:2",
                 "second list"},
                {"events =\u00A0[]", "input:1", "no-break space"},
                {"events = []\nmore = [('b', (0, 0), 2, (0, 0), 1)]", "input:2", "second list"},
                {"others = []", "input:1", "no 'events"}}) {
        EXPECT_THAT([&file = text] { events_in(file); }, refuses(place, cause)) << text;
    }
}

}  // namespace
}  // namespace triptych::circuit
