// The example circuits compute what their descriptions say.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <map>
#include <nlohmann/json.hpp>
#include <sstream>

#include "tests/support/program.hpp"
#include "tests/support/scratch.hpp"

namespace triptych::test {
namespace {

using testing::IsSubsetOf;

class CircuitScenes : public testing::Test {
protected:
    static constexpr int trials = 200;
    static constexpr int nearly_all = trials * 97 / 100;

    void run(const std::string& scene, const std::vector<std::string>& settings = {}) {
        std::vector<std::string> arguments{"run", TRIPTYCH_SOURCE "/scenes/circuit/" + scene + ".yaml"};
        arguments.insert(arguments.end(), {"--replace", "--out", folder_.path("out"), "--device", "cpu"});
        arguments.insert(arguments.end(), {"--set", fmt::format("trials={}", trials)});
        for (const std::string& setting : settings) arguments.insert(arguments.end(), {"--set", setting});
        EXPECT_TRUE(succeeds(arguments));
    }

    /// How often an event fired in all trials. `point` is a sweep's subfolder.
    [[nodiscard]] int total(const std::string& event, const std::string& point = ".") const {
        const auto summary = nlohmann::json::parse(folder_.read("out/" + point + "/summary.json"));
        return summary.at("events").at(event).get<int>();
    }

    /// The names of each trial's events, in the order in which they fired.
    [[nodiscard]] std::map<int, std::vector<std::string>> histories() const {
        std::map<int, std::vector<std::string>> result;
        std::istringstream lines(folder_.read("out/events.csv"));
        std::string line;
        std::getline(lines, line);
        while (std::getline(lines, line)) {
            const size_t start = line.find(',') + 1;
            result[std::stoi(line)].push_back(line.substr(start, line.rfind(',') - start));
        }
        return result;
    }

    /// Expects that `output` fires, and that at no time in any trial it has fired more often than `input`.
    void expect_fed_by(const std::string& output, const std::string& input) const {
        EXPECT_GE(total(output), nearly_all) << output;
        for (const auto& [trial, events] : histories()) {
            int inside = 0;
            for (const std::string& event : events) {
                if (event == input) ++inside;
                if (event == output) --inside;
                ASSERT_GE(inside, 0) << output << " is ahead of " << input << " in trial " << trial;
            }
        }
    }

    /// Sweeps `error`, and expects that `event` never fires at 0 and then ever more often.
    void expect_rising_errors(const std::string& scene, const std::string& event) {
        run(scene, {"sweep.error=[0, 0.01, 0.1]"});
        EXPECT_EQ(total(event, "point-0000"), 0);
        EXPECT_GT(total(event, "point-0001"), 0);
        EXPECT_GT(total(event, "point-0002"), total(event, "point-0001"));
    }

    ScratchFolder folder_;
};

TEST_F(CircuitScenes, TheHalfAdderAddsAllFourInputs) {
    for (const int a : {0, 1}) {
        for (const int b : {0, 1}) {
            SCOPED_TRACE(fmt::format("{} + {}", a, b));
            run("1-half-adder", {fmt::format("constants.a0={}", 1 - a), fmt::format("constants.a1={}", a),
                                 fmt::format("constants.b0={}", 1 - b), fmt::format("constants.b1={}", b)});
            const std::vector<std::string> expected{fmt::format("a {}", a), fmt::format("b {}", b),
                                                    fmt::format("sum {}", (a + b) % 2),
                                                    fmt::format("carry {}", (a + b) / 2)};
            int finished = 0;
            for (const auto& [trial, events] : histories()) {
                ASSERT_THAT(events, IsSubsetOf(expected)) << "trial " << trial;
                if (events.size() == expected.size()) ++finished;
            }
            EXPECT_GE(finished, nearly_all);
        }
    }
}

TEST_F(CircuitScenes, ARatchetPassesTokensOneWay) {
    run("4-ratchet");
    expect_fed_by("plain output", "plain input");
    expect_fed_by("forward output", "forward input");
    EXPECT_GT(total("backward input"), trials);
    EXPECT_EQ(total("backward output"), 0);
}

TEST_F(CircuitScenes, TokensKeepToTheirWiresAtACrossing) {
    run("5-crossing");
    expect_fed_by("right output", "left input");
    expect_fed_by("bottom output", "top input");
    run("5-crossing", {"constants.top=0"});
    EXPECT_EQ(total("bottom output"), 0);
    run("5-crossing", {"constants.left=0"});
    EXPECT_EQ(total("right output"), 0);
}

TEST_F(CircuitScenes, AHubLeadsToEachOtherArm) {
    run("6-hub");
    for (const char* output : {"top output", "right output", "bottom output"}) expect_fed_by(output, "input");
}

TEST_F(CircuitScenes, ACJoinWaitsForBothInputs) {
    run("7-c-join");
    for (const char* output : {"right output", "bottom output"}) {
        for (const char* input : {"left input", "top input"}) expect_fed_by(output, input);
    }
    for (const char* setting : {"constants.left=0", "constants.top=0"}) {
        run("7-c-join", {setting});
        EXPECT_EQ(total("left input") + total("top input"), trials) << setting;
        EXPECT_EQ(total("right output") + total("bottom output"), 0) << setting;
    }
}

TEST_F(CircuitScenes, AJoinsErrorsRiseWithTheConstant) {
    expect_rising_errors("8-join-error-sweep", "wrong output");
}

TEST_F(CircuitScenes, ACrossingsErrorsRiseWithTheConstant) {
    for (const char* output : {"top output", "bottom output"}) {
        expect_rising_errors("9-crossing-error-sweep", output);
    }
    EXPECT_GE(total("right output", "point-0000"), nearly_all);
}

}  // namespace
}  // namespace triptych::test
