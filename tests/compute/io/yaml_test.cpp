#include "compute/io/yaml.hpp"

#include <fmt/format.h>

#include "tests/support/dice.hpp"
#include "tests/support/input.hpp"

namespace triptych::test {
namespace {

/// Reads a list as a cell space is read.
yaml::SharedNode stream(const std::string& text) {
    std::vector<yaml::SharedNode> items;
    yaml::stream_list(source(text), [&](const yaml::Node& item) {
        items.push_back(std::make_shared<const yaml::Node>(item));
        return true;
    });
    return yaml::list(std::move(items));
}

/// Every value of a tree with its position, its anchor and whether it is null.
std::string outline(const yaml::Node& node) {
    std::string text =
        fmt::format("({} &{} {} '{}'", node.place.text(), node.anchor, node.is_null(), node.text);
    for (const yaml::SharedNode& item : node.items) text += outline(*item);
    for (const auto& [key, value] : node.entries) text.append(outline(*key)).append(outline(*value));
    return text + ")";
}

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

TEST(Yaml, NamesTheLineThatLacksItsColonAndHintsAtQuotes) {
    for (const auto& [text, place, cause] : std::vector<std::array<std::string, 3>>{
             {"a: 1\ndt:0.1\nb: 2", "input:2:", "'dt:0.1' is no key with a value; put a blank"},
             {"dt:0.1\nb: 2", "input:1:", "put a blank"},
             {"a: 1\n\n# remark\ndt = 0.1\nb: 2", "input:4:", "'key: value'"},
             {"a: |\n  some text\ndt 0.1\nb: 2", "input:3:", "'dt 0.1'"},
             {"a:\n  count:20\n  b: 2", "input:2:", "'count:20'"},
             {"a:\n  - b: 1\n    count:20\n    c: 2", "input:3:", "'count:20'"},
             {"a: 1\n// remark\nb: 2", "input:2:", "starts with '#'"},
             {"a: some\n  text\n  b: 2", "input:3:", "cannot stand here"},
             {"title: *new* ring", "input:1:8", "quote it"},
             {R"(a: "C:\Users\x.csv")", "input:1", "single quotes"},
             {R"(a: "C:\data\x.csv")", "input:1", "single quotes"}}) {
        EXPECT_THAT([&document = text] { yaml::parse(source(document)); }, refuses(place, cause)) << text;
    }
}

TEST(Yaml, NothingBrokenIsTakenInSilence) {
    for (const auto& [text, place, cause] :
         std::vector<std::array<std::string, 3>>{{"a: 1\nb: \"open\nc: 2\n", "input:2:4", "never closed"},
                                                 {"a: 1\nb: 'it''s\n", "input:2:4", "never closed"},
                                                 {"a: 1\nb\n", "input:2:1", "expected a ':'"},
                                                 {"a:\n[5]\nb: 1", "input:2:1", "must be indented"},
                                                 {"{a: 1} b", "input:1:8", "belongs to nothing"},
                                                 {"  a: 1\nb: 2", "input:2:1", "belongs to nothing"},
                                                 {",", "input:1:1", "belongs to nothing"},
                                                 {"a: [1,, 2]", "input:1:7", "expected a value"},
                                                 {"a: {b: 1,, c: 2}", "input:1:10", "expected a key"},
                                                 {"a: 1\n%b: 2\n", "input:2", "'%'"},
                                                 {"a: 1\nb: 2\x04\nc: 3", "input:2", "control characters"},
                                                 {"a: caf\xE9", "input:1", "not UTF-8"},
                                                 {"a: &b.c 1", "input:1:4", "anchor's name"},
                                                 {"a: &b [*b]", "input:1:8", "no anchor"},
                                                 {"\u00E9\u00E9: [1, 2}", "input:1:10", "closes nothing"}}) {
        EXPECT_THAT([&document = text] { yaml::parse(source(document)); }, refuses(place, cause)) << text;
    }
}

TEST(Yaml, BothParsersGiveTheSameValuesAndPositions) {
    for (const char* text :
         {"- a:\n  # remark\n\n  null: ~\n  b: &c NULL\n  d: 'null'\n  e: &f  # remark\n-\n- null",
          "- {\u00E9\u6F22: [\u00E9, &p 0.12345678901234567890123456789], b: *p, c: , d}",
          R"(- [Why not?, what ? no, "\_\N\xe9?", !OccupiedBy 1])",
          "- a: |\n    .1.\n    211\n  b: >\n    one\n    two\n  ? c\n  : d\n  e:\n  - f", "- 'a\n\n\n\n  '",
          "\uFEFF%YAML 1.1\n---\n- 1\n...\n---\n"}) {
        EXPECT_EQ(outline(*yaml::list(yaml::parse(source(text))->items)), outline(*stream(text)));
    }
}

TEST(Yaml, StreamingEndsWhenAskedToAndAtAMapping) {
    int count = 0;
    const auto take_two = [&](const yaml::Node&) { return ++count < 2; };
    EXPECT_TRUE(yaml::stream_list(source("- 1\n- 2\n- 3\n- ]"), take_two)->is_list());
    EXPECT_TRUE(yaml::stream_list(source("a: [1, 2]\nb: ]"), take_two)->is_map());
    EXPECT_EQ(count, 2);
    EXPECT_THAT([] { stream("- 1\n\t- 2"); }, refuses("input:2", "indented with a tab"));
}

TEST(Yaml, ABlockHasALineForEachKeyAndEachMappingInAList) {
    const std::string text =
        "a: [1, \"x y\", null]\nb:\n  - {c: &p 0.5, d: []}\n  - {e: {f: \"#\"}}\ng.h: \"\"\n";
    EXPECT_EQ(yaml::to_block_text(yaml::parse(source(text))->entries), text);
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
    const auto too_many = refuses("input:1", "more values than the limit");
    EXPECT_THAT([&] { yaml::parse(source("- " + values + "]")); }, too_many);
    EXPECT_THAT([&] { stream("- " + values + "]"); }, too_many);
    // NOLINTNEXTLINE(bugprone-string-constructor): the length is meant
    EXPECT_THAT([] { yaml::parse(source(std::string(19'000'000, '['))); },
                refuses("input:1", "nested deeper"));
}

TEST(Yaml, AnyTextSurvivesWritingAndReading) {
    Dice dice(2);
    for (int round = 0; round < 1000; ++round) {
        std::string text;
        for (unsigned i = dice.below(5); i != 0; --i) {
            text += dice.one_of({"a",      "1",      " ",    "\n",     "\t",         "\"",     "'",
                                 "\\",     "#",      ":",    "-",      ",",          "[",      "}",
                                 "*",      "~",      "null", "\x01",   "\x7F",       "\u00E9", "\u0085",
                                 "\u2028", "\uFEFF", "?",    "\u00A0", "\U0001F600", "\b",     "\r"});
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
