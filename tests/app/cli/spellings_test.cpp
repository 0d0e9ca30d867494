// An ordinary file in another spelling gives the same result, and users' names stay text.
#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <set>

#include "compute/common/text.hpp"
#include "compute/worlds.hpp"
#include "tests/support/circuit_run.hpp"
#include "tests/support/gzip.hpp"
#include "tests/support/input.hpp"

namespace triptych::test {
namespace {

using Files = std::map<std::string, std::string>;

std::string upper_case(std::string text) {
    std::ranges::transform(text, text.begin(), [](unsigned char letter) { return std::toupper(letter); });
    return text;
}

/// The inputs have no other points between digits than those of numbers.
std::string with_decimal_commas(std::string text) {
    const auto is_digit = [](char letter) { return letter >= '0' && letter <= '9'; };
    for (std::size_t at = 1; at + 1 < text.size(); ++at) {
        if (text[at] == '.' && is_digit(text[at - 1]) && is_digit(text[at + 1])) text[at] = ',';
    }
    return text;
}

std::string as_saved_on_windows(std::string text) {
    std::string bytes = "\xFF\xFE";
    for (text.insert(0, "\n\n"); const char letter : text)
        bytes += letter == '\n' ? std::string("\r\0\n\0", 4) : std::string{letter, '\0'};
    return bytes;
}

class Spellings : public CircuitRun {
protected:
    /// The first file by name is the one that is run.
    void expect_one_result(const Files& inputs, const std::string& result, const Words& more = {}) {
        const auto result_of = [&](std::string (*respell)(std::string)) {
            for (const auto& [name, text] : inputs) {
                folder_.write(name, respell(text));
                folder_.write(upper_case(name), respell(text));
            }
            Words words = command("out", more);
            words[1] = folder_.path(inputs.begin()->first);
            words.emplace_back("--replace");
            EXPECT_TRUE(succeeds(words));
            return folder_.read("out/" + result);
        };
        const std::string plain = result_of([](std::string text) { return text; });
        for (const auto respell : {upper_case, with_decimal_commas, as_saved_on_windows})
            EXPECT_EQ(result_of(respell), plain) << respell(inputs.begin()->second);
    }
};

TEST_F(Spellings, OfAField) {
    expect_one_result({{"a.yaml",
                        "format: 1\nkind: asteroids\nbodies: b.csv\ndt: 0.25\nsteps: 9\ncollisions: bounce\n"
                        "box:\n  min: [-9, -9, -9]\n  max: [9, 9, 9]\n  boundary: walls\n"
                        "journal:\n- step: 2\n  key: restitution\n  value: 0.5\n"
                        "keyframes:\n- step: 5\n  dt: 0.5\n  ease: true\n"},
                       {"b.csv", "x;y;z;vx;vy;vz;radius\n0;0;0;1.5;0;0;0.5\n3.25;0.25;0;0;0;0;1\n"}},
                      "bodies.csv");
}

TEST_F(Spellings, OfACircuit) {
    const Files files{
        {"a.yaml",
         "format: 1\nkind: circuit\nspace: s.yaml\nrules: [base, r.yaml]\nevents: e.py\nsteps: 30\n"
         "trials: 9\nglobal_probability: 0.75\n"},
        {"s.yaml",
         "- {coord: {x: 0, y: 0}, value: 2}\n- {coord: {x: 1, y: 0}, value: 1}\n"
         "- {coord: {x: 2, y: 0}, value: 1}\n- {coord: {x: 3, y: 0}, value: 1}\n"},
        {"s.bcl",
         "coord.define(o, 0, 0)\nelement w(p) {\nplace.signal_line(p.x, p.y)\nplace.cell(p.x+1, p.y, 1)\n}\n"
         "place.token(o.x, o.y)\nplace.w(one, p[1, 0])\nplace.signal_line(3, 0)\n"},
        {"r.yaml",
         "rules:\n- id: 99\n  probability: 0.25\n  symmetry: rotations\n  rule:\n    prev: .../.21/...\n"
         "    next: .../.22/...\n"},
        {"e.py", "events = [('1', (3, 0), 2, (3, 0), 1)]\n"}};
    expect_one_result(files, "states.npy", {"--final-states"});
    expect_one_result(files, "states.npy", {"--final-states", "--set", "Space=s.bcl"});
}

TEST_F(Spellings, OfAZoom) {
    const Words size{"--size", "9x9"};
    expect_one_result(
        {{"a.yaml", "format: 1\nkind: fractal\ncenter:\n  re: -0.745\n  im: 0.11\nspan: 2.5e-2\n"}},
        "counts.npy", size);
    expect_one_result({{"a.kfr", "Re: -0.745\nIm: 0.11\nZoom: 1.6e2\nIterations: 500\n"}}, "counts.npy",
                      size);
    expect_one_result({{"a.toml", "[location]\nreal = \"-0.745\"\nimag = \"0.11\"\nzoom = \"1.6e2\"\n"}},
                      "counts.npy", size);
}

TEST_F(Spellings, WhatIsAmbiguousIsNamed) {
    write_scene("space: {picture: 211}\ntrials: 1,000\n");
    expect_refusal(command("out"), "scene.yaml:4:9: trials must be a whole number");
    expect_refusal(command("out"), "decimal mark or group thousands");
    write_scene("space: {picture: 211, Picture: 112}\n");
    expect_refusal(command("out"), "given twice");
    for (const auto& [first, second] : {std::pair{"1,500", "0.5"}, {"0.5", "1,500"}, {"1.500", "0,5"}}) {
        const std::string table = fmt::format("x;y;z;vx;vy;vz\n{};0;0;0;0;0\n{};9;0;0;0;0\n", first, second);
        expect_refusal({"run", folder_.write("bodies.csv", table), "--out", folder_.path("out")},
                       "group thousands");
    }
}

TEST_F(Spellings, ACommaWithinBracketsPartsValues) {
    EXPECT_EQ(yaml::parse(source("[0,5,10,0]"))->items.size(), 4);
    EXPECT_EQ(yaml::parse(source("{a: 1, 5, b: 2,6: 7}"))->entries.size(), 4);
    EXPECT_EQ(yaml::parse(source("a: 1\n5:\n"))->entries.size(), 2);
}

TEST_F(Spellings, NothingThatWasMeantIsPassedOver) {
    const std::string field = "format: 1\nkind: asteroids\n";
    const std::string columns = "x,y,z,vx,vy,vz,";
    const std::string row = "\n0,0,0,0,0,0,2\n";
    const std::vector<std::array<std::string, 3>> cases{
        {"a.yaml", field + "generator: {count: 20.000}", "write 20 or 20000"},
        {"a.yaml", field + "box: {min: [0,01, 0], max: [9, 9, 9]}", "write 0.01"},
        {"a.yaml", field + "generator: {radius: 0,5}", "write 0.5"},
        {"a.yaml", field + "dt:", "a.yaml:3:1: 'dt' has no value"},
        {"a.yaml", field + "generator:\n  count: 9\n  radius:", "a.yaml:5:3: 'radius' has no value"},
        {"a.yaml", field + "generator.count: 1\nlaunches: [{position: [0, 0, 0], mass: }]",
         "'mass' has no value"},
        {"a.rle", "x = 5, y = 2\nB4A$\n2A", "cut off"},
        {"a.bcl", "place.token(0,\u00A00)", "no-break space"},
        {"a.py", "events = []", "needs a circuit"},
        {"a.kfr", "Re: 0\nIm: 0\nZoom: 1\nZoom: 2\n", "a.kfr:4:7: Zoom is given in line 3"},
        {"a.kfr", "Re: 0\nIm: 0\nZoom: 1\nIteration: 9\n", "did you mean 'Iterations'"},
        {"a.toml", "[location]\nreal = '0'\niterations = 9\n", "'bailout.iterations'"},
        {"a.yaml", field + "dt: 1\nDT: 2", "a.yaml:4:1: the key 'DT' is given twice"},
        {"a.yaml", field + "generator: {count: 1, Count: 2}", "'Count' is given twice"},
        {"a.yaml", "\nMy field\n\n" + field, "if line 2 is a title"},
        {"a.csv", columns + "mass_kg" + row, "name it 'mass'"},
        {"a.csv", columns + "Radius/km" + row, "name it 'radius'"},
        {"a.csv", columns + "diameter" + row, "halve it"},
        {"a.csv", "name x y z vx vy vz mass\n 1 2 3 4 5 6 7\n", "a.csv:2:2: this row has fewer fields"},
        {"a.csv", "name x y z vx vy vz\n4 Vesta 1 2 3 4 5 6\n", "in quotes"},
        {"a.csv", "epoch,e,a,i,om,w,ma,diamter\n2460000.5,0.1,2,1,1,1,1,9\n", "name it 'diameter'"},
        {"a.dat", "00001\t3.30\t0.15\tK2555\t30.00000\t70.00000\n", "its columns have moved"},
        {"a.kfr", "Re: 0\nIm: 0\nZoom: 1\nIterations: 20.000\n", "write 20 or 20000"},
        {"a.toml", "real = '0'\nzom = '8E2'\n", "a.toml:2:7: unknown key 'zom'"},
        {"a.toml", "real = 0,25\n", "in quotes"}};
    for (const auto& [name, text, message] : cases)
        expect_refusal({"run", folder_.write(name, text), "--out", folder_.path("out")}, message);
}

TEST_F(Spellings, OfMpcorb) {
    const std::string row = read_bytes(TRIPTYCH_SOURCE "/tests/fuzz/found/catalog/sample.dat", {});
    const auto bodies_of = [&](const std::string& text) {
        EXPECT_TRUE(succeeds({"run", folder_.write("a.dat", text), "--out", folder_.path("out"), "--replace",
                              "--device", "cpu"}));
        return lower_case(folder_.read("out/bodies.csv"));
    };
    const std::string plain = bodies_of(row);
    EXPECT_EQ(bodies_of(with_decimal_commas(row)), plain);
    EXPECT_EQ(bodies_of(lower_case(row)), plain);
}

TEST_F(Spellings, ALocationMayPartKeyAndValueInOtherWays) {
    for (const char* mark : {": ", " = ", "\t", " "}) {
        const std::string file =
            folder_.write("a.kfr", fmt::format("Re: 0\nIm: 0\nZoom: 1\nIterations{}77\n", mark));
        EXPECT_EQ(open_scene(file).scene.integer("max_iterations"), 77);
    }
}

TEST_F(Spellings, ATomlNumberKeepsItsDigits) {
    const std::string digits = "-0.743643887037158704752191506114774";
    EXPECT_EQ(open_scene(folder_.write("a.toml", "real = " + digits + " # deep\n")).scene.text("center.re"),
              digits);
}

TEST_F(Spellings, EachKindOfFileOpensByItselfAndGzipped) {
    const auto result_of = [&](const std::string& name, const std::string& bytes, const std::string& result) {
        Words words{"run", folder_.write(name, bytes), "--out", folder_.path(name + ".out"), "--device",
                    "cpu"};
        if (result == "states.npy") words.emplace_back("--final-states");
        EXPECT_TRUE(succeeds(words)) << name;
        return folder_.read(name + ".out/" + result);
    };
    const auto expect_same = [&](const std::string& result, const Files& files) {
        std::set<std::string> results;
        for (const auto& [name, text] : files)
            results.insert({result_of(name, text, result), result_of(name + ".gz", gzipped(text), result)});
        EXPECT_EQ(results.size(), 1) << result;
    };
    const std::string scene = "format: 1\nkind: circuit\nspace: {picture: 2111}\n";
    expect_same(
        "states.npy",
        {{"scene.yaml", scene},
         {"scene.txt", scene},
         {"a.yml",
          "# cells\n---\n- {coord: {x: 0, y: 0}, value: 2}\n- {coord: {x: 1, y: 0}, value: 1}\n"
          "- {coord: {x: 2, y: 0}, value: 1}\n- {coord: {x: 3, y: 0}, value: 1}\n"},
         {"a.bcl", "place.token(0, 0)\nplace.cell(1, 0, 1)\nplace.cell(2, 0, 1)\nplace.cell(3, 0, 1)\n"},
         {"a.rle", "x = 4, y = 1, rule = BCA\nB3A!\n"}});
    expect_same("bodies.csv", {{"b.csv", "x,y,z,vx,vy,vz\n1,2,3,4,5,6\n"},
                               {"b.tsv", "x\ty\tz\tvx\tvy\tvz\n1\t2\t3\t4\t5\t6\n"},
                               {"b.TXT", "x y z vx vy vz\n1 2 3 4 5 6\n"}});
    EXPECT_THAT(
        result_of("c.rle", "#C triptych-event 1 {name: here, cell: [0, 0], state: 2}\nB!", "events.csv"),
        testing::HasSubstr("0,here,0"));
}

TEST_F(Spellings, CaseCountsInAConstantsName) {
    write_scene(
        "space: {picture: 2.2}\nsteps: 1\nConstants: {p: 0, P: 1}\nevents: [{name: small, cell: [0, 0], "
        "state: 2, "
        "probability: p}, {name: large, cell: [2, 0], state: 2, probability: P}]\n");
    ASSERT_TRUE(succeeds(command("out")));
    EXPECT_THAT(folder_.read("out/events.csv"),
                testing::AllOf(testing::HasSubstr("large"), testing::Not(testing::HasSubstr("small"))));
}

TEST_F(Spellings, NamesStayTextInEveryResult) {
    const std::string name = "=1+1 <b>&\"%s\", ##x";
    write_scene(fmt::format(
        "space: {{picture: 211}}\nsteps: 20\ntrials: 20\nsweep: {{global_probability: [0.5, 1]}}\n"
        "events: [{{name: '{}', cell: [1, 0], state: 2}}]\n",
        name));
    ASSERT_TRUE(succeeds(command("out")));
    std::map<std::string, int> mentions;
    for (const auto& [file, text] : files("out")) {
        const std::string extension = std::filesystem::path(file).extension();
        if (text.find("=1+1") == std::string::npos) continue;
        ++mentions[extension];
        if (extension == ".csv") {
            EXPECT_THAT(text, testing::HasSubstr("\"'=1+1 <b>&\"\"%s\"\", ##x\"")) << file;
        } else if (extension == ".json") {
            EXPECT_THAT(nlohmann::json::parse(text).dump(), testing::HasSubstr(nlohmann::json(name).dump()))
                << file;
        } else if (extension == ".svg") {
            EXPECT_THAT(text, testing::HasSubstr("=1+1 &#60;b&#62;&#38;")) << file;
        }
    }
    EXPECT_THAT(mentions,
                testing::IsSupersetOf({testing::Key(".csv"), testing::Key(".json"), testing::Key(".svg")}));
}

}  // namespace
}  // namespace triptych::test
