#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "app/cli/commands.hpp"
#include "compute/worlds.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/program.hpp"
#include "tests/support/scratch.hpp"

namespace triptych::test {
namespace {

using namespace std::string_literals;
using testing::HasSubstr;
using testing::StartsWith;

class RunCommand : public DeviceTest {
protected:
    /// Returns summary.json.
    nlohmann::json run(const std::string& scene, std::vector<std::string> more = {}) {
        more.insert(more.begin(), {"run", folder_.write("scene.yaml", scene), "--out", folder_.path("out"),
                                   "--device", GetParam()});
        EXPECT_TRUE(succeeds(more));
        auto summary = nlohmann::json::parse(folder_.read("out/summary.json"));
        EXPECT_EQ(summary["device"], GetParam());
        return summary;
    }

    ScratchFolder folder_;
};
ON_EVERY_DEVICE(RunCommand);

TEST_P(RunCommand, WritesACircuitsEventsAndStates) {
    folder_.write("events.py", "events = [('=out, here', (12, 5), 2, (12, 5), 1)]");
    const auto summary =
        run("{format: 1, kind: circuit, space: {picture: '211', origin: [10, 5]}, events: events.py, "
            "global_probability: 1,"
            " rules: [{rule: {prev: .../.21/..., next: .../.12/...}}, {rule: {prev: .../121/..., next: "
            ".../112/...}}], trials: 2, first_trial: 7}",
            {"--steps", "3", "--final-states"});
    EXPECT_EQ(summary["steps"], 3);
    EXPECT_EQ(folder_.read("out/events.csv"), "trial,event,step\n7,\"'=out, here\",1\n8,\"'=out, here\",1\n");
    const std::string states = folder_.read("out/states.npy");
    EXPECT_THAT(
        states,
        StartsWith("\x93NUMPY\x01\0\x76\0{'descr': '|i1', 'fortran_order': False, 'shape': (2, 1, 3), }"s));
    EXPECT_EQ(states.substr(127), "\n\1\1\1\1\1\1");
}

TEST_P(RunCommand, WritesAFractalsCounts) {
    run("{format: 1, kind: fractal, center: {re: 1, im: 0}, span: 1, max_iterations: 9}", {"--size", "3x1"});
    EXPECT_THAT(folder_.read("out/counts.npy"), HasSubstr("'<u4', 'fortran_order': False, 'shape': (1, 3)"));
    EXPECT_EQ(folder_.read("out/counts.npy").substr(128), "\x09\0\0\0\3\0\0\0\2\0\0\0"s);
}

TEST_P(RunCommand, WritesAFieldsBodiesAndPairs) {
    if (!device_->info().has_doubles) GTEST_SKIP() << "the device has no double precision";
    folder_.write("in.csv", "x,y,z,vx,vy,vz\n0,0,0,1,0,0\n3,0,0,0,0,0\n0.1,9,0,0,0,0\n1,9,0,0,0,0\n");
    const auto summary = run(
        "{format: 1, kind: asteroids, bodies: in.csv, dt: 0.5, steps: 4, precision: double}", {"--pairs"});
    EXPECT_EQ(summary["collisions"], 1);
    EXPECT_THAT(
        folder_.read("out/bodies.csv"),
        testing::AllOf(StartsWith("id,x,y,z,vx,vy,vz,radius,mass,grid_x"), HasSubstr("\n0,1,0,0,0,0,0,1,1,"),
                       HasSubstr("\n1,4,0,0,1,0,0,1,1,"), HasSubstr("\n2,0.1,9,")));
    EXPECT_EQ(folder_.read("out/pairs.csv"), "a,b\n2,3\n");
}

TEST_P(RunCommand, TheSelftestPasses) {
    EXPECT_TRUE(succeeds({"selftest", "--device", GetParam()}));
}

TEST(Commands, BadInputExitsWith2AndHarmsNoEarlierOutput) {
    ScratchFolder folder;
    const std::string scene =
        folder.write("scene.yaml", "format: 1\nkind: circuit\nspace: {picture: '1211'}\n");
    const std::string broken = folder.write("broken.yaml", "format: 1\nkind: circuit\nspace: absent.yaml\n");
    const std::string deep = folder.write("deep.yaml", "format: 1\nkind: fractal\nspan: 1e-100001\n");
    const std::string out = folder.path();
    folder.write("events.csv", "precious");
    for (const auto& [arguments, message] : std::vector<std::pair<std::vector<std::string>, std::string>>{
             {{"run", broken, "--out", out}, broken + ":3:8: cannot read"},
             {{"run", deep, "--out", out}, deep + ":3:7: span must be a decimal number from 1e-100000"},
             {{"run", scene}, "--out"},
             {{"run", scene, "--out", out, "--steps", "-1"}, "--steps"},
             {{"run", scene, "--out", out, "--set", "sed=1"}, "did you mean 'seed'"},
             {{"run", scene, "--out", out, "--pairs"}, "--pairs"},
             {{"run", scene, "--out", out, "--threads", "0"}, "--threads"},
             {{"render", scene, "-o", out + "a.jpg"}, ".png"},
             {{"render", scene, "-o", out + "absent/a.png"}, "absent"},
             {{"render", scene, "-o", out + "a.png", "--size", "0x9"}, "--size"},
             {{"render", scene, "-o", out + "a.png", "--sharing", "cpy"}, "did you mean 'copy'"},
             {{"render", folder.write("cut.png", "\x89PNG\r\n\x1A\n"), "-o", out + "a.png"}, "damaged"},
             {{"rnu", scene}, "did you mean 'run'"},
             {{"run", scene, "--out", out, "--set", "rules=[bse]"}, "'base'"},
             {{"render", scene, "-o", out + "a.gif", "--fps", "60"}, "at most 50"},
             {{"bench", "nothing"}, "no benchmark"},
             {{broken, "--set", "seed"}, "KEY=VALUE"}}) {
        const Outcome outcome = call(arguments);
        EXPECT_EQ(outcome.status, 2) << message;
        EXPECT_THAT(outcome.errors, HasSubstr(message));
    }
    EXPECT_EQ(folder.read("events.csv"), "precious");
}

TEST(Commands, EveryShippedSceneRendersAndItsPictureReopens) {
    const ScratchFolder folder;
    int scenes = 0;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(TRIPTYCH_SOURCE "/scenes")) {
        if (entry.path().extension() != ".yaml") continue;
        ++scenes;
        ASSERT_TRUE(succeeds({"render", entry.path(), "-o", folder.path("a.png"), "--size", "97x61",
                              "--steps", "6", "--device", "cpu"}));
        ASSERT_TRUE(succeeds({"render", folder.path("a.png"), "-o", folder.path("b.png"), "--size", "97x61",
                              "--device", "cpu"}));
        EXPECT_TRUE(folder.read("a.png") == folder.read("b.png")) << entry.path();
    }
    EXPECT_GE(scenes, 3);
}

TEST(Commands, AFilmHasExactlyItsFrames) {
    ScratchFolder folder;
    const std::string scene = folder.write("scene.yaml", worlds()[0].sample_scene);
    for (const std::string name : {"-$x.mp4", "film.webm", "film.gif"}) {
        ASSERT_TRUE(succeeds({"render", scene, "-o", folder.path(name), "--size", "65x47", "--frames", "7",
                              "--device", "cpu"}));
        const std::string probe =
            "ffprobe -v error -count_frames -show_entries stream=width,height,nb_read_frames -of csv=p=0 '" +
            folder.path(name) + "' >" + folder.path("probed");
        ASSERT_EQ(std::system(probe.c_str()), 0);
        EXPECT_EQ(folder.read("probed"), "65,47,7\n") << name;
    }
    const ScopedVariable no_programs("PATH", folder.path());
    const std::string before = folder.read("film.gif");
    const Outcome outcome =
        call({"render", scene, "-o", folder.path("film.gif"), "--size", "64x48", "--device", "cpu"});
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.errors, HasSubstr("install it"));
    EXPECT_TRUE(folder.read("film.gif") == before);
}

TEST(Commands, DevicesAndBenchReportAsJson) {
    const auto devices = nlohmann::json::parse(call({"devices", "--json"}).out);
    EXPECT_EQ(devices.at(0)["id"], "cpu");
    EXPECT_EQ(devices.at(0)["available"], true);
    const auto rates = nlohmann::json::parse(
        call({"bench", "fractal-shallow", "--json", "--device", "cpu", "--seconds", "0"}).out);
    ASSERT_EQ(rates.size(), 1);
    EXPECT_GT(rates[0]["rate"], 0);
}

TEST(Docs, TheKeyReferenceIsWhatTheProgramPrints) {
    EXPECT_THAT(read_bytes(TRIPTYCH_SOURCE "/docs/keys.md", {}), testing::EndsWith(key_reference()))
        << "replace the tables with the output of 'triptych keys'";
}

}  // namespace
}  // namespace triptych::test
