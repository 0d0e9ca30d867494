// The asteroid world through its commands and its view.
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <numeric>

#include "render/asteroids/renderer.hpp"
#include "render/asteroids/view.hpp"
#include "render/context.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/driven.hpp"
#include "tests/support/program.hpp"
#include "tests/support/scratch.hpp"

namespace triptych::test {
namespace {

using testing::HasSubstr;

class FieldRuns {
protected:
    Outcome run_field(const std::string& keys, const std::string& out, std::vector<std::string> more,
                      const std::string& device = "cpu") {
        more.insert(more.begin(),
                    {"run", folder_.write("field.yaml", "{format: 1, kind: asteroids, " + keys + "}"),
                     "--out", folder_.path(out), "--device", device});
        return call(more);
    }

    ScratchFolder folder_;
};

class FieldRun : public testing::Test, protected FieldRuns {};
class FieldRunOnDevice : public DeviceTest, protected FieldRuns {};
ON_EVERY_DEVICE(FieldRunOnDevice);

TEST_P(FieldRunOnDevice, AClumpResumesToTheBytesOfAnUnbrokenRun) {
    const std::string keys =
        "generator: {shape: clouds, count: 60, size: 8}, gravity: {mutual: true, constant: 0.3}, "
        "restitution: 0.5, friction: 0.4, "
        "launches: [{step: 3, position: [0, 0, 20], velocity: [0, 0, -9]}, {step: 30, position: [0, 30, "
        "0]}], "
        "journal: [{step: 20, key: dt, value: 0.05}, {step: 35, key: collisions, value: merge}]";
    const auto run_to = [&](const char* steps, const char* out, const char* how) {
        const Outcome outcome = run_field(
            keys, out,
            {"--steps", steps, "--collision-log", "--totals-every", "5", "--snapshot-every", "20", how},
            GetParam());
        ASSERT_EQ(outcome.status, 0) << outcome.errors;
    };
    run_to("45", "whole", "--replace");
    run_to("27", "parts", "--checkpoint-every=10");
    // As if it had been killed some steps after its checkpoint.
    folder_.write("parts/collisions.csv", folder_.read("parts/collisions.csv") + "28,2.4,1,");
    run_to("45", "parts", "--resume");
    for (const std::string name : {"bodies.csv", "collisions.csv", "totals.csv",
                                   "snapshots/bodies-000000020.csv", "snapshots/bodies-000000040.csv"})
        EXPECT_EQ(folder_.read("parts/" + name), folder_.read("whole/" + name)) << name;

    const auto summary = nlohmann::json::parse(folder_.read("parts/summary.json"));
    EXPECT_EQ(summary["collisions"], std::ranges::count(folder_.read("parts/collisions.csv"), '\n') - 1);
    EXPECT_EQ(summary["mass"], 62);
    EXPECT_LT(summary["bodies"], 62);
    EXPECT_EQ(std::ranges::count(folder_.read("parts/totals.csv"), '\n'), 11);
}

TEST_F(FieldRun, AGridThatWasPlannedAgainSurvivesACheckpoint) {
    const std::string keys = "generator: {count: 300, size: 40}, dt: 0.5";
    ASSERT_EQ(run_field(keys, "first", {"--steps", "0"}).status, 0);
    ASSERT_EQ(run_field(keys, "whole", {"--steps", "400"}).status, 0);
    for (const char* steps : {"300", "400"})
        ASSERT_EQ(run_field(keys, "parts", {"--steps", steps, "--resume"}).status, 0);
    EXPECT_EQ(folder_.read("parts/bodies.csv"), folder_.read("whole/bodies.csv"));
    const auto cell_size = [&](const std::string& out) {
        return nlohmann::json::parse(folder_.read(out + "/summary.json"))["grid_cell_size"][0].get<double>();
    };
    EXPECT_GT(cell_size("whole"), 2 * cell_size("first"));
}

TEST_F(FieldRun, RefusesToResumeAnotherRunOrADamagedOne) {
    const std::string keys = "generator: {count: 50}, steps: 4";
    ASSERT_EQ(run_field(keys, "out", {"--resume", "--totals-every", "2"}).status, 0);
    const std::string bodies = folder_.read("out/bodies.csv");
    const auto expect_refusal = [&](const std::vector<std::string>& options, const char* cause) {
        const Outcome outcome = run_field(keys, "out", options);
        EXPECT_EQ(outcome.status, 2);
        EXPECT_THAT(outcome.errors, HasSubstr(cause));
    };
    expect_refusal({}, "--resume");
    expect_refusal({"--resume", "--set", "restitution=0.5"}, "'restitution'");
    expect_refusal({"--resume", "--steps", "2"}, "step 4");
    expect_refusal({"--resume", "--collision-log"}, "began without it");
    EXPECT_EQ(run_field(keys, "out", {"--resume", "--set", "dt=1e-1", "--set", "view.yaw=3"}).status, 0);
    folder_.write("out/totals.csv", "");
    expect_refusal({"--resume"}, "shorter");
    folder_.write("out/checkpoint/field.state",
                  folder_.read("out/checkpoint/field.state").replace(200, 1, "?"));
    expect_refusal({"--resume"}, "damaged");
    EXPECT_EQ(folder_.read("out/bodies.csv"), bodies);
    EXPECT_EQ(run_field(keys, "out", {"--replace"}).status, 0);
    EXPECT_FALSE(std::filesystem::exists(folder_.path("out/checkpoint")));
}

TEST_F(FieldRun, GoesOnFromACheckpointOfTheFirstFormat) {
    folder_.write("in.csv", "x,y,z,vx,vy,vz\n0,0,0,1,0,0\n3,0,0,0,0,0\n8,0,0,0,0,0\n");
    std::filesystem::create_directories(folder_.path("out/checkpoint"));
    std::filesystem::copy(TRIPTYCH_SOURCE "/tests/saved/field-1.state",
                          folder_.path("out/checkpoint/field.state"));
    const Outcome outcome = run_field("bodies: in.csv, dt: 0.5", "out", {"--steps", "12", "--resume"});
    ASSERT_EQ(outcome.status, 0) << outcome.errors;
    EXPECT_THAT(folder_.read("out/bodies.csv"),
                testing::AllOf(HasSubstr("\n1,6,0,0,0,"), HasSubstr("\n2,10,0,0,1,")));
    EXPECT_EQ(nlohmann::json::parse(folder_.read("out/summary.json"))["collisions"], 2);
}

TEST_F(FieldRun, ReportsACataloguesSkippedRowsAndAddsThePlanets) {
    folder_.write("sbdb.csv",
                  "full_name,a,e,i,om,w,ma,epoch\n=1+1,3,0,0,0,0,0,2459000.5\nBad,3,-1,0,0,0,0,2459000.5\n");
    const Outcome outcome = run_field("catalog: sbdb.csv, planets: [Jupiter], dt: 5", "out", {});
    EXPECT_THAT(outcome.errors,
                testing::AllOf(HasSubstr("1 row of 2"), HasSubstr("sbdb.csv:3: the eccentricity")));
    EXPECT_THAT(folder_.read("out/skipped.csv"), HasSubstr("\n3,"));
    EXPECT_THAT(folder_.read("out/bodies.csv"),
                testing::AllOf(HasSubstr(",'=1+1,3.00"), HasSubstr(",Jupiter,5.2")));
    EXPECT_EQ(nlohmann::json::parse(folder_.read("out/summary.json"))["epoch"], 2'459'000.5);
}

TEST_F(FieldRun, ASpreadsheetsSumIsNoAsteroid) {
    folder_.write("sbdb.csv",
                  "name,a,e,i,om,w,ma,epoch\nOne,3,0,0,0,0,0,2459000.5\nTotal,3,0,0,0,0,0,2459000.5\n");
    EXPECT_THAT(run_field("catalog: sbdb.csv", "out", {}).errors,
                HasSubstr("sbdb.csv:3: by its name, 'Total', it is a sum"));
    EXPECT_EQ(nlohmann::json::parse(folder_.read("out/summary.json"))["bodies"], 1);
}

TEST_F(FieldRun, NamesTheFaultsOfAScene) {
    for (const auto& [keys, cause] : std::vector<std::array<std::string, 2>>{
             {"generator: {count: 5e9}", "50000000"},
             {"generator: {count: 5}, gravity: {mutual: true}, box: {min: [0, 0, 0], max: [9, 9, 900], "
              "boundary: periodic}",
              "too unequal"},
             {"generator: {count: 5, shape: belt}", "attractor"},
             {"generator: {count: 5}, catalog: a.csv", "both"},
             {"planets: [jupitre], epoch: 2020-01-01", "jupiter"},
             {"planets: [mars]", "epoch"},
             {"planets: [mars], epoch: 59000", "Julian day"},
             {"generator: {count: 5}, launches: [{velocity: [1, 0, 0]}]", "position"}}) {
        const Outcome outcome = run_field(keys, "out", {});
        EXPECT_EQ(outcome.status, 2) << keys;
        EXPECT_THAT(outcome.errors, testing::AllOf(HasSubstr("field.yaml:1"), HasSubstr(cause)));
    }
}

std::string two_rocks_at(const std::string& x, const std::string& more = "") {
    return "{format: 1, kind: asteroids, dt: 1, view: {select: 0, follow: true, guides: false, distance: 9, "
           "yaw: -90, pitch: 0" +
           more + "}, planets: [{position: [" + x +
           "0, 0, 0], velocity: [0.5, 0, 0], mass: 1e-30}, {position: [" + x + "3, 0, 0], mass: 1e-30}]}";
}

class FieldPicture : public testing::Test {
    HeadlessContext context_;
};

TEST_F(FieldPicture, IsTheSameFarFromTheOriginAndFlashesAtAHit) {
    const auto picture = [](const std::string& scene, std::uint64_t step) {
        Driven driven("cpu", SharingPath::interop);
        driven.open(scene);
        return driven.picture_at(step).rgb;
    };
    const auto brightness = [](const std::vector<std::uint8_t>& rgb) {
        return std::accumulate(rgb.begin(), rgb.end(), 0.0);
    };
    const auto near = picture(two_rocks_at(""), 3);
    EXPECT_EQ(picture(two_rocks_at("10000000"), 3), near);
    EXPECT_GT(brightness(near), 1.1 * brightness(picture(two_rocks_at("", ", flashes: 0"), 3)));
}

TEST_F(FieldPicture, ARayPicksTheBodyThatItMeetsOrNearlyMeets) {
    Driven driven("cpu", SharingPath::interop);
    driven.open(two_rocks_at(""));
    driven.picture_at(0);
    const DrawContext context = driven.player().draw_context({160, 90});
    const asteroids::RenderSettings settings = asteroids::render_settings_of(context);
    const auto picked_at = [&](double right, double up) {
        return asteroids::pick_body(driven.player().buffer().name(),
                                    asteroids::snapshot_of(context).draw_list, settings,
                                    settings.camera.ray(right, up), 0.02);
    };
    EXPECT_EQ(picked_at(0, 0), 0);
    EXPECT_EQ(picked_at(0.45, 0.16), 1);
    EXPECT_EQ(picked_at(0, 0.4), std::nullopt);
}

}  // namespace
}  // namespace triptych::test
