#include <gmock/gmock.h>

#include <cstring>

#include "compute/asteroids/batch/encounter_log.hpp"
#include "compute/io/csv.hpp"
#include "compute/io/memory_sink.hpp"
#include "compute/scene/scene_file.hpp"
#include "tests/support/batch_run.hpp"
#include "tests/support/input.hpp"
#include "tests/support/scratch.hpp"

namespace triptych::test {
namespace {

using asteroids::Encounter;
using testing::DoubleNear;
using testing::ElementsAre;
using testing::HasSubstr;

class FieldOutputs : public testing::Test {
protected:
    Scene scene_with(const std::string& keys) {
        return open_scene(folder_.write("field.yaml", "{format: 1, kind: asteroids, " + keys + "}")).scene;
    }

    [[nodiscard]] std::vector<double> column(const std::string& file, std::string_view name) const {
        const SourceText text = source(folder_.read(file));
        CsvReader table(text, std::array{name});
        std::vector<double> values;
        while (table.next_row()) values.push_back(table.number(*table.column(name)));
        return values;
    }

    ScratchFolder folder_;
};

TEST_F(FieldOutputs, BodiesHaveElementsAroundTheFirstAttractorAndMayHaveNoMass) {
    folder_.write("in.csv", "x,y,z,vx,vy,vz,mass,radius\n0,4,0,-1,0,0,0,0.1\n");
    run_into_folder(scene_with("bodies: in.csv, steps: 0, attractors: [{gm: 4}], gravity.recoil: true, "
                               "planets: [{position: [9, 0, 0], velocity: [0, 1, 0], mass: 5}]"),
                    {"--totals-every=1"}, folder_.path("out"));
    EXPECT_THAT(folder_.read("out/bodies.csv"), HasSubstr(",hash_z,name,a,e,i,om,w,ma,q,wx,wy,wz\n"));
    EXPECT_THAT(column("out/bodies.csv", "a"), ElementsAre(DoubleNear(4, 1e-14), DoubleNear(9, 1e-14)));
    EXPECT_THAT(column("out/bodies.csv", "ma"), ElementsAre(DoubleNear(90, 1e-12), 0));
    EXPECT_THAT(column("out/bodies.csv", "mass"), ElementsAre(0, 5));
    EXPECT_THAT(column("out/totals.csv", "momentum_x"), ElementsAre(0));
}

TEST_F(FieldOutputs, SnapshotsForViewersResumeInTheirFormatsAndAreReplaced) {
    folder_.write("in.csv", "x,y,z,vx,vy,vz,mass,radius\n1,2,3,1,0,0,0,0.25\n7,7,7,0,0,0,2,0.5\n");
    const auto run_to = [&](int steps, const OptionWords& words) {
        run_into_folder(scene_with("bodies: in.csv, dt: 0.5, box: {min: [0, 0, 0], max: [9, 9, 9]}, steps: " +
                                   std::to_string(steps)),
                        words, folder_.path("out"));
    };
    EXPECT_THAT([&] { run_to(2, {"--snapshot-format=vtk"}); },
                refuses("--snapshot-format", "--snapshot-every"));
    run_to(3, {"--snapshot-every=2", "--snapshot-format=vtk", "--snapshot-format=xyz", "--resume"});
    EXPECT_THAT([&] { run_to(4, {"--snapshot-format=csv", "--resume"}); },
                refuses("--snapshot-format", "other"));
    run_to(4, {"--resume"});
    EXPECT_EQ(std::ranges::distance(std::filesystem::directory_iterator(folder_.path("out/snapshots"))), 6);
    EXPECT_EQ(folder_.read("out/snapshots/bodies-000000004.xyz"),
              "2\nLattice=\"9 0 0 0 9 0 0 0 9\" Origin=\"0 0 0\" pbc=\"F F F\" "
              "Properties=species:S:1:pos:R:3:velo:R:3:radius:R:1:mass:R:1:id:I:1 Time=2 Timestep=4\n"
              "X 3 2 3 1 0 0 0.25 0 0\nX 7 7 7 0 0 0 0.5 2 1\n");

    const std::string vtk = folder_.read("out/snapshots/bodies-000000004.vtp");
    const auto array_named = [&](const std::string& name, auto values) {
        const std::size_t offset =
            std::stoul(vtk.substr(vtk.find("offset=\"", vtk.find("Name=\"" + name)) + 8));
        std::memcpy(values.data(), &vtk.at(vtk.find("\n_") + 2 + offset + 8), sizeof values);
        return values;
    };
    EXPECT_THAT(array_named("position", std::array<double, 6>()), ElementsAre(3, 2, 3, 7, 7, 7));
    EXPECT_THAT(array_named("mass", std::array<double, 2>()), ElementsAre(0, 2));
    EXPECT_THAT(array_named("offsets", std::array<std::int64_t, 2>()), ElementsAre(1, 2));

    run_to(1, {"--replace"});
    EXPECT_FALSE(std::filesystem::exists(folder_.path("out/snapshots")));
}

TEST_F(FieldOutputs, TheLogOfEncountersNamesPlanetsCausesAndDates) {
    const asteroids::BodyNames names{{"Rock", "Comet"}, 2, {{"Earth"}}, 2'462'240.5};
    MemorySink memory;
    asteroids::EncounterLog log(memory, names, true, true, {});
    EXPECT_FALSE(memory.results().tables.contains("removed.csv"));
    using enum Encounter::Kind;
    log.add(std::vector<Encounter>{{approach, 0, 2, 0, -0.09375, 0.5, 3},
                                   {impact, 0, 2, 1, -2 - 1e-9, 0.25, 4},
                                   {fall, 1, NOBODY, 2, -3, 0.1, 5}});
    const auto texts = [&](const char* table, std::size_t column) {
        return std::get<std::vector<std::string>>(memory.results().tables.at(table).at(column).cells);
    };
    EXPECT_THAT(texts("approaches.csv", 1), ElementsAre("Earth"));
    EXPECT_THAT(texts("approaches.csv", 7), ElementsAre("2029-04-13T21:45:00"));
    EXPECT_THAT(texts("removed.csv", 3), ElementsAre("Earth", "sun"));
    EXPECT_THAT(texts("removed.csv", 6), ElementsAre("Rock", "Comet"));
    EXPECT_THAT(texts("removed.csv", 8), ElementsAre("2029-04-12T00:00:00", "2029-04-11T00:00:00"));
    EXPECT_THAT(log.logged(), testing::FieldsAre(0, 0, 1, 1, 1, 0));
}

TEST_F(FieldOutputs, TheLogsOfEncountersResumeToTheBytesOfAnUnbrokenRun) {
    // In turn: a near miss of the planet, a hit, a fall and an escape.
    folder_.write("in.csv",
                  "x,y,z,vx,vy,vz,radius,mass\n10,0.5,-2,0,0.316,1,0,0\n10,0,-3,0,0.316,1,0,0\n"
                  "3.5,0,0,0,0.001,0,0,0\n0,20,0,0,1.5,0,0,0\n");
    const auto run_to = [&](int steps, const char* out, const char* how) {
        run_into_folder(
            scene_with("bodies: in.csv, dt: 1, attractors: [{gm: 1, radius: 0.1}], approaches: 1, "
                       "escape_distance: 32, collisions: planets, planets: [{name: Blue, position: "
                       "[10, 0, 0], velocity: [0, 0.316, 0], mass: 1e-6, radius: 0.2}], steps: " +
                       std::to_string(steps)),
            {how}, folder_.path(out));
    };
    run_to(12, "whole", "--replace");
    EXPECT_THAT(column("whole/approaches.csv", "id"), ElementsAre(0, 1));
    EXPECT_THAT(column("whole/removed.csv", "id"), testing::IsSupersetOf({1, 3}));
    run_to(1, "parts", "--resume");
    EXPECT_FALSE(std::filesystem::exists(folder_.path("parts/removed.csv")));
    run_to(4, "parts", "--resume");
    // A run that is killed has written rows beyond its checkpoint.
    const std::string checkpoint = folder_.read("parts/checkpoint/field.state");
    run_to(11, "parts", "--resume");
    folder_.write("parts/checkpoint/field.state", checkpoint);
    run_to(12, "parts", "--resume");
    for (const std::string name : {"/approaches.csv", "/removed.csv", "/bodies.csv"})
        EXPECT_EQ(folder_.read("parts" + name), folder_.read("whole" + name));
    EXPECT_THAT(folder_.read("parts/summary.json"),
                testing::AllOf(HasSubstr("\"approaches\": 2"), HasSubstr("\"impacts\": 1"),
                               HasSubstr("\"escapes\": 1"), HasSubstr("\"integrator\": \"kepler\"")));
}

TEST_F(FieldOutputs, ACatalogueByItselfGoesOnFromACheckpointOfTheFirstRelease) {
    std::filesystem::create_directories(folder_.path("out/checkpoint"));
    std::filesystem::copy(TRIPTYCH_SOURCE "/tests/saved/catalog-1/field.state",
                          folder_.path("out/checkpoint"));
    Scene scene = open_scene(TRIPTYCH_SOURCE "/tests/saved/catalog-1/orbits.csv").scene;
    apply_setting(scene, "steps=8");
    run_into_folder(scene, {}, folder_.path("fresh"));
    EXPECT_EQ(column("fresh/bodies.csv", "x").size(), 3 + 9);
    EXPECT_THAT(folder_.read("fresh/summary.json"), HasSubstr("\"epoch\": 2459100.5"));
    Scene changed = scene;
    apply_setting(changed, "collisions=merge");
    EXPECT_THAT([&] { run_into_folder(changed, {"--resume"}, folder_.path("out")); }, refuses("", "differs"));
    run_into_folder(scene, {"--resume"}, folder_.path("out"));
    const std::vector<double> x = column("out/bodies.csv", "x");
    ASSERT_EQ(x.size(), 3 + 4);
    EXPECT_NEAR(x[0], 0.7463349, 1e-5);  // where that release took it
    EXPECT_THAT(folder_.read("out/summary.json"), HasSubstr("\"epoch\": 2459000.5"));
}

TEST_F(FieldOutputs, JsonOpensAsACatalogueUnlessItIsAScene) {
    const std::string reply = R"({"object": {"kind": "an"}, "orbit": {"elements": []}})";
    for (const char* name : {"sbdb.json", "sbdb.txt", "sbdb.api"})
        EXPECT_EQ(open_scene(folder_.write(name, reply)).scene.text("catalog"), name);
    EXPECT_EQ(open_scene(folder_.write("a.json", R"({"format": 1, "kind": "fractal"})")).scene.schema().kind,
              "fractal");
    EXPECT_TRUE(
        open_scene(folder_.write("h.txt", "JDTDB, X, Y, Z, VX, VY, VZ\n$$SOE\n")).scene.find("catalog"));
}

}  // namespace
}  // namespace triptych::test
