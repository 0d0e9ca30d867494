#include "compute/io/yaml.hpp"

#include <fmt/format.h>

#include "tests/support/dice.hpp"
#include "tests/support/input.hpp"

namespace triptych::test {
namespace {

TEST(Yaml, FollowsAnchorsAndMerges) {
    const yaml::SharedNode root = yaml::parse(source("a: &one {x: 1, y: 2}\nb: {<<: *one, y: 3}\nc: *one"));
    EXPECT_EQ(root->require("b", "").require("x", "").text, "1");
    EXPECT_EQ(root->require("b", "").require("y", "").text, "3");
    EXPECT_EQ(root->require("c", "").require("y", "").text, "2");
}

TEST(Yaml, FaultsAreNamedWithTheirPlace) {
    for (const auto& [text, place, cause] :
         std::vector<std::array<std::string, 3>>{{"a: 1\nb: [1, 2\nc: 3", "input:3", "not valid YAML"},
                                                 {"a: 1\nb: 2\na: 3", "input:3:1", "twice"},
                                                 {"a: *nowhere", "input:1:4", "no anchor"},
                                                 {"a: 1\n---\nb: 2", "input:3", "second YAML document"},
                                                 {"a: {p: 0,5}", "input:1:8", "write 0.5"},
                                                 {"a:\n\tb: 1", "input:2", "indented with a tab"},
                                                 {"a: 1\nb:\u00A02\nc: 3", "input:2", "no-break space"},
                                                 {"a:\n\u00A0\u00A0b: 2", "input:2", "no-break space"},
                                                 {"a: {b:\u00A02}", "input:1", "no-break space"},
                                                 {"a:\n  .1.\n  211", "input:2", "'|'"},
                                                 {"a: >\n  .1./\n  B11\n", "input:1", "'|'"},
                                                 {std::string(1000, '['), "input:1", "nested deeper"}}) {
        EXPECT_THAT([&document = text] { yaml::parse(source(document)); }, refuses(place, cause)) << text;
    }
}

TEST(Yaml, ProseMayBeWrappedAndHoldNoBreakSpaces) {
    EXPECT_EQ(yaml::parse(source("a: 10\u00A0km of\n  wire"))->require("a", "").text, "10\u00A0km of wire");
}

TEST(Yaml, BytesThatAreNoTextAreWrittenAsValidYaml) {
    EXPECT_EQ(yaml::parse(source(yaml::to_flow_text(*yaml::scalar("caf\xE9"))))->text, "caf\uFFFD");
}

TEST(Yaml, AliasesCannotMultiplyWithoutLimit) {
    std::string text = "k0: &k0 [1, 1]\n";
    for (int i = 1; i < 40; ++i) text += fmt::format("k{0}: &k{0} [*k{1}, *k{1}]\n", i, i - 1);
    EXPECT_THAT([&] { yaml::parse(source(text)); }, refuses("input:", "aliases expand"));
}

TEST(Yaml, TooManyValuesAreRefusedBeforeTheirTreeIsBuilt) {
    // Building the tree would stop at the alias, with another message.
    std::string values = "[";
    for (int i = 0; i < 20'000'001; ++i) values += i == 200'000 ? "*nowhere,1," : "1,";
    for (const char* start : {"a: ", "- "}) {
        EXPECT_THAT([&] { yaml::parse(source(start + values + "]"), [](const yaml::Node&) {}); },
                    refuses("input:1", "more values than the limit"));
    }
}

TEST(Yaml, AnyTextSurvivesWritingAndReading) {
    Dice dice(2);
    for (int round = 0; round < 1000; ++round) {
        std::string text;
        for (unsigned i = dice.below(5); i != 0; --i) {
            text += dice.one_of({"a",    "1",    " ",    "\n",     "\t",     "\"",     "'",     "\\",
                                 "#",    ":",    "-",    ",",      "[",      "}",      "*",     "~",
                                 "null", "\x01", "\x7F", "\u00E9", "\u0085", "\u2028", "\uFEFF"});
        }
        const yaml::SharedNode read =
            yaml::parse(source(yaml::to_flow_text(*yaml::list({yaml::scalar(text)}))));
        ASSERT_EQ(read->items.size(), 1);
        EXPECT_TRUE(read->items[0]->is_scalar());
        ASSERT_EQ(read->items[0]->text, text);
    }
}

}  // namespace
}  // namespace triptych::test
