// What is legal in a circuit but often a mistake gets a warning, and a sound circuit gets none.
#include "compute/circuit/sim/study.hpp"
#include "compute/worlds.hpp"
#include "tests/support/input.hpp"

namespace triptych::circuit {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

std::vector<std::string> warnings_of(const std::string& keys) {
    return Study(parse_scene(test::source("format: 1\nkind: circuit\n" + keys))).warnings();
}

TEST(CircuitWarnings, NameAnOutputThatNoTokenCanReach) {
    const std::string wire = "space: {picture: 21111}\nevents: [{name: finish, state: 2, cell: ";
    EXPECT_THAT(warnings_of(wire + "[3, 0]}]"), IsEmpty());
    EXPECT_THAT(
        warnings_of(wire + "[4, 0]}]"),
        ElementsAre(HasSubstr(
            "input:4:10: warning: the event 'finish' can never fire, since no token can reach (4, 0)")));
}

TEST(CircuitWarnings, NameAConvTableThatIsNeverAppliedAndLeaveAJoinAlone) {
    const std::string join =
        "space: {picture: 2../.31/2..}\nrules:\n- base\n- {id: 200, rule: {prev: 2../.31/2.., next: "
        "1../.42/1..}}\n"
        "- conv: [{prev: 4, next: 3}]\n";
    EXPECT_THAT(warnings_of(join), ElementsAre(HasSubstr("conversion_interval is 0")));
    EXPECT_THAT(warnings_of(join + "conversion_interval: 50"), IsEmpty());
    EXPECT_THAT(warnings_of(join + "journal: [{step: 9, key: conversion_interval, value: 50}]"), IsEmpty());
}

TEST(CircuitWarnings, NameAStateThatNoRuleMentions) {
    EXPECT_THAT(warnings_of("space: {picture: 2113}"),
                ElementsAre(HasSubstr("no rule mentions the state 3 at (3, 0)")));
}

TEST(CircuitWarnings, NameARuleThatAddsToOneWithItsPictures) {
    const std::string rule =
        "space: {picture: 211}\nrules: [base, {probability: 0.1, rule: {prev: .../211/..., next: "
        ".../121/...}, id: ";
    EXPECT_THAT(warnings_of(rule + "100}]"), ElementsAre(HasSubstr("give it the id 0")));
    EXPECT_THAT(warnings_of(rule + "0}]"), IsEmpty());
}

}  // namespace
}  // namespace triptych::circuit
