// A run changes only what a run has written, and never leaves two runs mixed.
#include <nlohmann/json.hpp>

#include "tests/support/circuit_run.hpp"

namespace triptych::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Key;
using testing::Not;

class RunFolder : public CircuitRun {
protected:
    void SetUp() override {
        write_scene(
            "space: {picture: '211111'}\ntrials: 9\nsteps: 40\n"
            "events: [{name: out, cell: [4, 0], state: 2, write_state: 1}]\n");
        std::filesystem::create_directory(folder_.path("out"));
    }

    [[nodiscard]] Words with_file(const std::string& file, Words more = {}) const {
        more.insert(more.begin(), {"run", file, "--out", folder_.path("out"), "--device", "cpu"});
        return more;
    }
    [[nodiscard]] Words field(Words more = {}) const {
        more.insert(more.end(), {"--set", "generator.count=20"});
        return with_file("asteroids", std::move(more));
    }
    [[nodiscard]] Words swept(Words more = {}) const {
        more.insert(more.end(), {"--set", "sweep.global_probability=[0.2, 0.5]"});
        return command("out", more);
    }

    [[nodiscard]] Words names() const {
        Words found;
        for (const auto& file : files("out")) {
            if (!file.first.starts_with('.')) found.push_back(file.first);
        }
        return found;
    }

    void expect_no_change(const Words& words, const std::string& message) const {
        const auto before = files("out");
        expect_refusal(words, message);
        EXPECT_TRUE(files("out") == before) << message;
    }
};

TEST_F(RunFolder, TheUsersFilesStayWhateverTheirNames) {
    const Words own{"share-0-copy.svg", "states.npy", "space-trial-3.yaml", "totals.csv",
                    "first_passage.svg"};
    for (const std::string& name : own) folder_.write("out/" + name, "mine");
    for (const Words& words :
         {swept(), swept({"--resume", "--steps", "50"}), swept({"--replace"}), field({"--replace"})})
        ASSERT_TRUE(succeeds(words));
    for (const std::string& name : own) EXPECT_EQ(folder_.read("out/" + name), "mine");
    EXPECT_EQ(names().size(), own.size() + 2) << "all of the circuit is gone, with its checkpoint";

    expect_no_change(field({"--replace", "--totals-every", "1"}),
                     "totals.csv: the run would write over this file");
    expect_no_change(command("out", {"--replace"}), "first_passage.svg: the run would write over this file");
}

TEST_F(RunFolder, AnInputIsNeitherRemovedNorReplaced) {
    ASSERT_TRUE(succeeds(command("out", {"--final-space", "0"})));
    const std::string space = folder_.read("out/space-trial-0.yaml");
    const std::string setting = "space=" + folder_.path("out/space-trial-0.yaml");
    expect_no_change(command("out", {"--replace", "--set", setting, "--final-space", "0"}),
                     "over this input");
    ASSERT_TRUE(succeeds(command("out", {"--replace", "--set", setting})));
    ASSERT_TRUE(succeeds(with_file("fractal", {"--replace", "--size", "8x8"})));
    EXPECT_EQ(folder_.read("out/space-trial-0.yaml"), space);
    expect_no_change(with_file(folder_.path("out/location.kfr"), {"--replace"}), "over this input");
}

TEST_F(RunFolder, ResumingWritesThePairsAgain) {
    ASSERT_TRUE(succeeds(field({"--resume", "--pairs", "--steps", "2"})));
    folder_.write("out/pairs.csv", "of step 2");
    ASSERT_TRUE(succeeds(field({"--resume", "--steps", "4"})));
    EXPECT_THAT(folder_.read("out/pairs.csv"), testing::StartsWith("a,b\n"));
}

TEST_F(RunFolder, OneWithNoRecordIsResumedAndReplaced) {
    ASSERT_TRUE(succeeds(swept({"--history", "stream", "--final-states"})));
    folder_.write("out/share-0-copy.svg", "mine");
    folder_.write("out/events.csv", "mine");
    std::filesystem::remove(folder_.path("out/.triptych-results"));
    for (const char* point : {"out/point-0000/rank_0000", "out/point-0001/rank_0000"})
        std::filesystem::remove_all(folder_.path(point));
    ASSERT_TRUE(succeeds(swept({"--resume", "--steps", "60"})));
    EXPECT_THAT(names(),
                testing::IsSupersetOf({"events.csv", "point-0001/history/000000000000-000000000060.jsonl"}));
    EXPECT_THAT(names(), Not(Contains("point-0001/history/000000000000-000000000040.jsonl")));

    std::filesystem::remove(folder_.path("out/.triptych-results"));
    ASSERT_TRUE(succeeds(swept({"--replace"})));
    EXPECT_THAT(names(),
                testing::AllOf(Contains("share-0-copy.svg"), Not(Contains("point-0000/states.npy"))));
}

TEST_F(RunFolder, WithNoRecordWhatIsNewerThanTheSummaryIsNeverLost) {
    ASSERT_TRUE(succeeds(swept({})));
    std::filesystem::remove(folder_.path("out/.triptych-results"));
    for (const char* name : {"out/point-0000/states.npy", "out/statistics.csv"}) {
        std::filesystem::last_write_time(
            folder_.write(name, "mine"),
            std::filesystem::file_time_type::clock::now() + std::chrono::seconds(9));
    }
    ASSERT_TRUE(succeeds(swept({"--replace"})));
    EXPECT_EQ(folder_.read("out/point-0000/states.npy"), "mine");
    EXPECT_EQ(folder_.read("out/statistics.csv.~1~"), "mine");
}

TEST_F(RunFolder, AReplacementThatFailsLeavesTheEarlierRunWhole) {
    ASSERT_TRUE(succeeds(field({"--resume", "--pairs"})));
    const auto before = files("out");
    const std::string kernel =
        folder_.write("a.kernel", "fn escape(x: f64, y: f64, n: u32) -> u32 { loop { } }");
    EXPECT_NE(call(with_file(kernel, {"--replace", "--size", "2x2", "--set", "max_iterations=9"})).status, 0);
    auto after = files("out");
    after[".triptych-results"] = before.at(".triptych-results");
    EXPECT_TRUE(after == before);
}

TEST_F(RunFolder, ARemovalThatWasCutOffIsCompleted) {
    ASSERT_TRUE(succeeds(command("out", {"--final-states"})));
    std::string record = "triptych-removing 1\n../scene.yaml\n";
    for (const std::string& name : names()) record += name + "\n";
    folder_.write("out/.triptych-results", record);
    std::filesystem::remove(folder_.path("out/checkpoint/scene.identity"));
    ASSERT_TRUE(succeeds(field({"--resume", "--steps", "1"})));
    EXPECT_THAT(names(), ElementsAre("bodies.csv", "checkpoint/field.state", "summary.json"));
    EXPECT_TRUE(std::filesystem::exists(folder_.path("scene.yaml")));
}

TEST_F(RunFolder, TheFirstRanksFolderHasTheWholeStreamHistory) {
    ASSERT_TRUE(succeeds(command("out", {"--history", "stream"})));
    ASSERT_TRUE(succeeds(command("out", {"--resume", "--steps", "60"})));
    const std::string chunk = "history/000000000000-000000000060.jsonl";
    EXPECT_THAT(files("out/rank_0000"), ElementsAre(Key(chunk), Key("manifest.json")));
    for (const std::string& name : {chunk, std::string("manifest.json")})
        EXPECT_EQ(folder_.read("out/rank_0000/" + name), folder_.read("out/" + name));
    EXPECT_EQ(nlohmann::json::parse(folder_.read("out/rank_0000/manifest.json"))["trial_ids"].size(), 9);
    EXPECT_THAT(folder_.read("out/" + chunk), HasSubstr(R"("name":"out")"));
}

}  // namespace
}  // namespace triptych::test
