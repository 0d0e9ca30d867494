#include <nlohmann/json.hpp>
#include <sstream>

#include "compute/common/sha256.hpp"
#include "tests/support/circuit_run.hpp"

namespace triptych::test {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::HasSubstr;

/// One cell that decays from 3 to 4 with the probability `decay`, so that all statistics are geometric.
class CircuitStudy : public CircuitRun {
protected:
    void SetUp() override {
        folder_.write("decay.yaml",
                      "constants: {decay: &decay 0.5}\nrules:\n"
                      "  - {id: 7, probability: *decay, rule: {prev: .../.3./..., next: .../.4./...}}\n");
        write_scene(
            "space: {picture: '3'}\nrules: [decay.yaml]\nglobal_probability: 1\nsteps: 10\ntrials: 20000\n"
            "events: [{name: 'a<b & \"c\"', cell: [0, 0], state: 4, write_state: 5}]\n");
    }

    [[nodiscard]] std::vector<nlohmann::json> lines(const std::string& file) const {
        std::vector<nlohmann::json> records;
        std::istringstream text(folder_.read(file));
        for (std::string line; std::getline(text, line);) records.push_back(nlohmann::json::parse(line));
        return records;
    }
};

TEST_F(CircuitStudy, AGridOfSweepsGivesTheGeometricLaw) {
    ASSERT_TRUE(succeeds(command("out", {"--set", "sweep.decay={from: 1e-3, to: 0.1, count: 3, scale: log}",
                                         "--set", "sweep.global_probability=[0.5, 1]"})));
    const auto of = [&](const char* name) { return column("out/statistics.csv", name); };
    ASSERT_THAT(of("decay"), ElementsAre(0.001, 0.001, 0.01, 0.01, 0.1, 0.1));
    for (std::size_t point = 0; point < 6; ++point) {
        const double stays = 1 - of("decay")[point] * of("global_probability")[point];
        const double share = 1 - std::pow(stays, 10);
        EXPECT_NEAR(of("share")[point], share, of("share_high")[point] - of("share_low")[point]);
        EXPECT_NEAR(of("mean")[point], stays / (1 - stays) - 10 * (1 - share) / share,
                    12 / std::sqrt(of("fired")[point]));
        EXPECT_EQ(of("fired")[point] + of("unfinished")[point], 20'000);
    }
    EXPECT_EQ(column("out/rule_firings.csv", "firings"), of("fired"));
    EXPECT_EQ(column("out/first_passage.csv", "fired").back(), of("fired").back());
    for (const char* plot : {"out/share-0-decay.svg", "out/share-1-global_probability.svg",
                             "out/first_passage-0-a_b____c_.svg"}) {
        EXPECT_THAT(folder_.read(plot), HasSubstr("a&#60;b &#38; \"c\""));
        EXPECT_THAT(folder_.read(plot), testing::Not(HasSubstr("nan")));
    }

    ASSERT_TRUE(succeeds(command("one", {"--set", "constants.decay=0.01"})));
    EXPECT_TRUE(folder_.read("one/events.csv") == folder_.read("out/point-0003/events.csv"));
}

TEST_F(CircuitStudy, ALogarithmicAxisHasAPlaceForZeroAndTheSummaryHasTheConstants) {
    ASSERT_TRUE(succeeds(command("out", {"--set", "sweep.decay=[0, 1e-4, 1e-2]"})));
    EXPECT_THAT(folder_.read("out/share-0-decay.svg"),
                testing::AllOf(HasSubstr("middle\">0<"), HasSubstr("middle\">0.0001<"),
                               testing::Not(HasSubstr("inf"))));
    ASSERT_TRUE(succeeds(command("plain")));
    EXPECT_EQ(nlohmann::json::parse(folder_.read("plain/summary.json"))["constants"]["decay"], 0.5);
}

TEST_F(CircuitStudy, ASweepOverTheTrialsFollowsTheirNumbers) {
    ASSERT_TRUE(succeeds(command("out", {"--set", "sweep.decay={base: -7, delta: 1}", "--set",
                                         "first_trial=5", "--set", "trials=5"})));
    EXPECT_THAT(column("out/events.csv", "trial"), ElementsAre(8, 9));
    EXPECT_THAT(column("out/events.csv", "step"), ElementsAre(0, 0));
    EXPECT_THAT(folder_.read("out/share-0-decay.svg"), HasSubstr("over ranges of trials"));
}

TEST_F(CircuitStudy, StoppedAndUnfinishedTrialsAreKeptApart) {
    write_scene(
        "space: {picture: '3'}\nsteps: 2\ntrials: 40000\nstop_at: [won, lost]\nconstants: {p: 0.5}\nevents:\n"
        "  - {name: won, cell: [0, 0], state: 3, probability: p, last_step: 0}\n"
        "  - [lost, [0, 0], 3, [0, 0], 3, 0.5, 1, -1]\n");
    ASSERT_TRUE(succeeds(command("out")));
    EXPECT_THAT(column("out/statistics.csv", "fired"),
                ElementsAre(DoubleNear(20'000, 400), DoubleNear(10'000, 400)));
    EXPECT_THAT(column("out/statistics.csv", "stopped"),
                ElementsAre(DoubleNear(10'000, 400), DoubleNear(20'000, 400)));
    EXPECT_THAT(column("out/statistics.csv", "unfinished"), testing::Each(DoubleNear(10'000, 400)));
}

TEST_F(CircuitStudy, TinyProbabilitiesAreHonoured) {
    // 2e10 chances at 1e-9. A gate of 24 bits would give none, or 1,200.
    write_scene("space: {picture: '" + std::string(200, '3') +
                "'}\nglobal_probability: 1\nsteps: 10000\ntrials: 10240\n"
                "rules: [{probability: 1e-9, rule: {prev: .../333/..., next: .../343/...}}]\n");
    ASSERT_TRUE(succeeds(command("out")));
    EXPECT_THAT(column("out/rule_firings.csv", "firings"), ElementsAre(DoubleNear(20.3, 15)));
}

TEST_F(CircuitStudy, HistoriesComeInPyBcasLayouts) {
    ASSERT_TRUE(succeeds(
        command("out", {"--set", "trials=50", "--steps", "2", "--set", "constants.decay=0.25", "--set",
                        "record_rules=[7]", "--history", "jsonl_trials", "--history", "stream"})));
    std::vector<std::pair<double, double>> wanted;
    for (std::size_t row = 0; const double trial : column("out/events.csv", "trial"))
        wanted.emplace_back(trial, column("out/events.csv", "step")[row++]);
    ASSERT_GT(wanted.size(), 5);
    EXPECT_EQ(column("out/rule_events.csv", "step"), column("out/events.csv", "step"));

    for (const auto& [file, name] :
         {std::pair{"out/events.jsonl", "a<b & \"c\""}, {"out/rule_events.jsonl", "rule_7"}}) {
        const std::vector<nlohmann::json> records = lines(file);
        ASSERT_EQ(records.size(), 51);
        EXPECT_EQ(records[0]["__meta__"]["probability_sweep"]["decay"]["prob_by_trial"][49], 0.25);
        std::vector<std::pair<double, double>> found;
        for (const nlohmann::json& record : std::span(records).subspan(1)) {
            EXPECT_EQ(record["events"][0][0], name);
            for (const nlohmann::json& step : record["events"][0][1])
                found.emplace_back(record["trial"], step);
        }
        EXPECT_EQ(found, wanted);
    }

    const auto manifest = nlohmann::json::parse(folder_.read("out/manifest.json"));
    EXPECT_EQ(manifest["schema"], "pybca-stream-v1");
    std::vector<std::pair<double, double>> streamed;
    for (const nlohmann::json& chunk : manifest["chunks"]) {
        const std::string file = "out/" + chunk["path"].get<std::string>();
        EXPECT_EQ(chunk["sha256"], Sha256().add(folder_.read(file)).text());
        for (const nlohmann::json& record : lines(file)) {
            if (record.value("kind", "") == "event") streamed.emplace_back(record["trial"], record["step"]);
        }
    }
    EXPECT_THAT(streamed, testing::UnorderedElementsAreArray(wanted));
    EXPECT_THAT(Sha256().add("abc").text(), testing::StartsWith("ba7816bf8f01cfea"));
}

TEST_F(CircuitStudy, OneCommandGoesFromThreeFilesToAPlot) {
    ASSERT_TRUE(succeeds({"run", "circuit", "--out", folder_.path("out"), "--device", "cpu", "--set",
                          "space=" + folder_.write("gate.bcl", "place.cell(4, 4, 3)"), "--set",
                          "rules=" + folder_.path("decay.yaml"), "--set",
                          "events=" + folder_.write("detect.py", "events = [('done', (4, 4), 4, (4, 4), 5)]"),
                          "--set", "sweep.decay=[0, 1]"}));
    EXPECT_THAT(column("out/statistics.csv", "share"), ElementsAre(0, 1));
    EXPECT_THAT(folder_.read("out/share-0-decay.svg"), HasSubstr("done"));
}

TEST_F(CircuitStudy, APictureKeepsItsConstants) {
    write_scene(
        "space: {picture: '3.3.3.3'}\nconstants: {p: &p 0}\nrules: [{probability: *p, rule: {prev: "
        ".../.3./..., next: .../.4./...}}]\n");
    ASSERT_TRUE(succeeds({"render", folder_.path("scene.yaml"), "-o", folder_.path("a.png"), "--size",
                          "40x20", "--set", "constants.p=1", "--device", "cpu"}));
    ASSERT_TRUE(succeeds({"run", folder_.path("a.png"), "--out", folder_.path("out"), "--device", "cpu",
                          "--final-space", "0"}));
    EXPECT_THAT(column("out/rule_firings.csv", "firings"), ElementsAre(4));
    EXPECT_THAT(folder_.read("out/space-trial-0.yaml"), HasSubstr("x: 6\n    y: 0\n  value: 4\n"));
}

TEST_F(CircuitStudy, MistakesAreNamed) {
    for (const auto& [setting, message] : std::vector<std::array<std::string, 2>>{
             {"constants.decy=0.1", "did you mean 'decay'"},
             {"constants.decay=2", "decay"},
             {"sweep.decy=[0.1]", "did you mean 'decay'"},
             {"sweep.decay=[]", "a list of values"},
             {"sweep.decay={from: 0, to: 1, count: 3, scale: log}", "cannot reach 0"},
             {"sweep.global_probability={base: 0, delta: 0.1}", "only the probabilities of rules"},
             {"sweep.seed=[1, 2]", "cannot be swept"},
             {"events=" + folder_.write("empty.yaml", ""), "empty.yaml:1"},
             {"stop_at=end", "no event is named 'end'"},
             {"record_rules=[8]", "no rule has the id 8"},
             {"rules=[{probability: nan, rule: {prev: .../.3./..., next: .../.4./...}}]", "neither a number"},
             {"events=[{name: a, cell: [1, 0], state: 1}]", "outside the space"}}) {
        expect_refusal(command("out", {"--set", setting}), message);
    }
    expect_refusal(command("out", {"--set", "sweep.decay=[0.1]", "--set", "constants.decay=0.2"}),
                   "is swept");
    expect_refusal(command("out", {"--final-space", "20000"}), "no trial 20000");
    EXPECT_FALSE(std::filesystem::exists(folder_.path("out")));
}

TEST_F(CircuitStudy, TrapsGetAWarning) {
    write_scene("space: {picture: B111}\n");
    EXPECT_EQ(call(command("quiet")).errors, "");
    EXPECT_THAT(call(command("stall", {"--set", "global_probability=1"})).errors, HasSubstr("may stall"));
    folder_.write("leak.yaml",
                  "# a token from nowhere\n- {id: 9, rule: {prev: .../111/..., next: .../121/...}}\n");
    EXPECT_THAT(call(command("leak", {"--set", "rules=[base, leak.yaml]"})).errors,
                HasSubstr("leak.yaml:2:3: warning: rule 9 can create or destroy tokens"));
}

}  // namespace
}  // namespace triptych::test
