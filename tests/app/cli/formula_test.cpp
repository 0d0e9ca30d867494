// The kernel command, and fractal scenes that name a kernel.
#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "compute/fractal/engine/formula/limit_survey.hpp"
#include "compute/fractal/sim/settings.hpp"
#include "compute/language/backend/native/native_code.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/driven.hpp"
#include "tests/support/input.hpp"
#include "tests/support/program.hpp"
#include "tests/support/scratch.hpp"

namespace triptych::test {
namespace {

using namespace std::string_literals;
using testing::HasSubstr;

constexpr std::string_view ramp_kernel =
    "fn half(x: f64) { x / 2 }\n"
    "fn main(k: i32, out: Vec<i64>) { let at = global_id(); out[at[1] * 4 + at[0]] = k as i64 * at[0] as "
    "i64; }\n";

TEST(KernelCommand, PrintsResultsAndSavesBuffers) {
    ScratchFolder folder;
    const std::string file = folder.write("a.kernel", "\xEF\xBB\xBF// \xE5\xAE\x9E\r\n"s += ramp_kernel);
    const auto on_cpu = [&](std::vector<std::string> more) {
        more.insert(more.begin(), {"kernel", file, "--device", "cpu"});
        return call(more);
    };
    EXPECT_THAT(on_cpu({}).out, HasSubstr("no errors in 2 functions"));
    EXPECT_EQ(on_cpu({"--call", "half(0.1)"}).out, "0.05\n");
    EXPECT_EQ(on_cpu({"--call", "main(-2, [7; 4])", "--local", "3"}).out, "[0, -2, -4, 7]\n");

    EXPECT_THAT(
        on_cpu({"--call", "main(1, [0; 8])", "--groups", "2,2", "--local", "2,1", "-o", folder.path("a.npy")})
            .errors,
        HasSubstr("8 invocations on cpu: dispatched in"));
    EXPECT_THAT(folder.read("a.npy"), HasSubstr("'<i8', 'fortran_order': False, 'shape': (8,)"));
    EXPECT_EQ(folder.read("a.npy").substr(128 + 7 * 8), "\3\0\0\0\0\0\0\0"s);
    EXPECT_EQ(on_cpu({"--call", "main(1, [0; 8])", "--groups", "4,2", "-o", folder.path("a.png")}).status, 0);
    EXPECT_EQ(folder.read("a.png").substr(16, 8), "\0\0\0\4\0\0\0\2"s);

    for (const auto& [form, part] : {std::pair{"ssa", "buffer out: i64"},
                                     {"spirv-text", "LocalSize 32 32 1"},
                                     {"opencl", "__kernel"},
                                     {"cuda", "__global__"}})
        EXPECT_THAT(on_cpu({"--emit", form}).out, HasSubstr(part));
    EXPECT_EQ(on_cpu({"--emit", "spirv", "--entry", "half", "-o", folder.path("a.spv")}).status, 0);
    EXPECT_EQ(folder.read("a.spv").substr(0, 4), "\3\2\x23\7");

    for (const auto& [more, message] : std::vector<std::pair<std::vector<std::string>, std::string>>{
             {{"--emit", "spriv"}, "did you mean 'spirv'"},
             {{"--emit", "ssa", "-o", file}, "own file"},
             {{"--emit", "ssa", "--entry", "hlaf"}, "'half'"},
             {{"--call", "half(1)", "-o", folder.path("a.npy")}, "no Vec"},
             {{"--call", "main(1, [0; 8])", "-o", folder.path("a.png")}, "a pixel for each invocation"},
             {{"--call", "half(1)", "--groups", "0,1"}, "--groups"},
             {{"--call", "half(1)", "--groups", "65536", "--local", "65536"}, "at most"}}) {
        const Outcome outcome = on_cpu(more);
        EXPECT_EQ(outcome.status, 2) << message;
        EXPECT_THAT(outcome.errors, HasSubstr(message));
    }
}

TEST(KernelCommand, AutoTakesNoDriverOnTheProcessorAndFinishesLongLoops) {
    ScratchFolder folder;
    const std::string file = folder.write(
        "a.kernel", "fn f(n: u32) { let s = 0u32; for i in 0..n { s = s * s + i; } n + (s & 0) }");
    if (language::cpu_backends().size() > 1 &&
        std::ranges::none_of(list_devices({.for_formulas = true}), &DeviceInfo::is_gpu)) {
        EXPECT_THAT(call({"kernel", file, "--call", "f(9)", "--groups", "1"}).errors, HasSubstr(" on cpu"));
    }
    EXPECT_EQ(call({"kernel", file, "--call", "f(70000)"}).out, "70000\n");
    const std::string large =
        folder.write("b.kernel", "fn f(i: u32) { let a = [1; 999]; a[i] = 2; a[i / 2] }");
    EXPECT_THAT(call({"kernel", large, "--call", "f(1)", "--device", "gl"}).errors,
                testing::AnyOf("", HasSubstr("arrays this large")));
    const Outcome endless =
        call({"kernel", file, "--call", "f(70000)", "--loop-limit", "66000", "--device", "cpu"});
    EXPECT_EQ(endless.status, 1);
    EXPECT_THAT(endless.errors, HasSubstr("a.kernel:1: this loop"));
}

TEST(AutomaticLimit, OfAFormulaFollowsTheView) {
    const std::string count =
        "fn count(x: f64, y: f64, most: u32) { let z = complex(0, 0); for n in 0..most { if norm(z) > 4 { "
        "return n; } z = z * z + complex(x, y); } most }\n";
    const auto limit_at = [](const std::string& text, const std::string& keys) {
        const Scene scene = scene_from("{format: 1, kind: fractal, " + keys + "}");
        return fractal::LimitSurvey(fractal::Formula(source(text)))
            .limit_for(scene, fractal::location_at(scene, 0))
            .value();
    };
    const std::string deep = "center: {re: '-0.743643887037', im: '0.131825904205'}, span: 1e-10";
    for (const std::string& text : {count + "fn escape(x: f64, y: f64, most: u32) { count(x, y, most) }",
                                    count + "struct P { x: f64, y: f64, step: f64, max_iter: u32 }\nfn "
                                            "main(p: P, buf: Vec<u32>) { let at = global_id(); "
                                            "buf[at[1] * 1024 + at[0]] = count(p.x + (at[0] - 511.5) * "
                                            "p.step, p.y - (at[1] - 511.5) * p.step, p.max_iter); }"}) {
        EXPECT_EQ(limit_at(text, "center: {re: 1, im: 1}, span: 0.1"), 1000);
        EXPECT_THAT(limit_at(text, deep), testing::AllOf(testing::Ge(16'000), testing::Le(256'000)));
        EXPECT_EQ(limit_at(text, deep + ", loop_limit: 70000"), 4000);
        EXPECT_EQ(limit_at(text, deep + ", max_iterations: 50"), 50);
    }
    EXPECT_EQ(limit_at("fn escape(x: f64, y: f64, most: u32) { most }", deep), 1000) << "nothing escapes";
}

/// Each gives 1000 * floor(x) + floor(y) + offset, at the point of its sample.
constexpr std::array<std::string_view, 3> coordinate_kernels{
    "struct Params { offset: u32 = 5 }\n"
    "fn escape(x: f64, y: f64, max_iter: u32, params: Params) { 1000 * floor(x) + floor(y) + params.offset }",
    "struct P { width: u32, height: u32, offset: f32, step: f64, x: f64, y: f64 }\n"
    "fn main(p: P, buf: Vec<f64>) { let at = global_id(); if at[0] < p.width { buf[at[1] * p.width + at[0]] "
    "= p.offset as f64 +\n"
    "  1000 * floor(p.x + (at[0] + 0.5 - p.width / 2.0) * p.step) + floor(p.y - (at[1] + 0.5 - p.height / "
    "2.0) * p.step); } }",
    "struct P { x: f64, y: f64, step: f64, offset: u32 }\n"
    "fn main(p: P, buf: Vec<u32>) { let at = global_id(); buf[at[1] * 1024 + at[0]] = p.offset +\n"
    "  1000 * (p.x + (at[0] - 511.5) * p.step) as u32 + (p.y - (at[1] - 511.5) * p.step) as u32; }"};

class Formulas : public testing::TestWithParam<std::string> {
protected:
    void SetUp() override {
        device_ = open_device(GetParam(), {0, current_gl_binding()});
        if (!device_->info().has_doubles) GTEST_SKIP() << "the device has no double precision";
    }

    HeadlessContext context_;
    std::shared_ptr<Device> device_;
};

// A simulated driver has nothing to add to what the language's own tests show.
INSTANTIATE_TEST_SUITE_P(Devices, Formulas, testing::ValuesIn(device_ids(true)), name_of_device);

TEST_P(Formulas, EachFormSamplesItsOwnPointsInTurnedAndMirroredViews) {
    const Scene scene = scene_from("{format: 1, kind: fractal, max_iterations: 1e7, params: {offset: 7}}");
    constexpr Size size{1030, 4};  // more than a tile
    const auto buffer = device_->allocate(4 * size.pixels());
    for (const std::string_view text : coordinate_kernels) {
        fractal::FormulaPainter painter(fractal::Formula(source(std::string(text))), *device_,
                                        fractal::FormulaPainter::Output::integer_counts);
        for (const double degrees : {0.0, 90.0}) {
            const fractal::Location location{{2000, 64}, {600, 64}, {size.height, 64}, degrees, degrees != 0};
            ASSERT_TRUE(painter.paint({scene, location, size, 10'000'000}, *buffer, {}));
            std::vector<std::uint32_t> wanted;
            for (int row = 0; row < size.height; ++row) {
                for (int column = 0; column < size.width; ++column) {
                    const std::complex<double> offset =
                        location.in_plane(column + 0.5 - size.width / 2.0, size.height / 2.0 - row - 0.5);
                    wanted.push_back(static_cast<std::uint32_t>(1000 * std::floor(2000 + offset.real()) +
                                                                std::floor(600 + offset.imag()) + 7));
                }
            }
            EXPECT_TRUE(device_->download<std::uint32_t>(*buffer, size.pixels()) == wanted)
                << degrees << " degrees\n"
                << text;
        }
    }
}

TEST(FormulaScenes, GlCountsAsTheBuiltInEngineDoesAndRefusesOtherWorlds) {
    ScratchFolder folder;
    const std::string scene = folder.write(
        "a.yaml", "{format: 1, kind: fractal, center: {re: 1, im: 0}, span: 1, max_iterations: 9}");
    ASSERT_TRUE(succeeds({"run", scene, "--out", folder.path("out"), "--size", "3x1", "--device", "gl"}));
    EXPECT_EQ(folder.read("out/counts.npy").substr(128), "\x09\0\0\0\3\0\0\0\2\0\0\0"s);
    EXPECT_EQ(nlohmann::json::parse(folder.read("out/summary.json"))["device"], "gl");
    EXPECT_TRUE(succeeds({"selftest", "--device", "gl"}));

    const Outcome refused = call({"run", folder.write("b.yaml", world_named("asteroids").sample_scene),
                                  "--out", folder.path("b"), "--device", "gl"});
    EXPECT_EQ(refused.status, 1);
    EXPECT_THAT(refused.errors, HasSubstr("gl runs only formulas"));
}

TEST(FormulaScenes, APictureCarriesItsKernelAndBadScenesAreRefused) {
    ScratchFolder folder;
    folder.write("a.kernel", coordinate_kernels[0]);
    folder.write("wrong.kernel", "\nfn escape(x: f64) { x }");
    const std::string scene =
        folder.write("a.yaml", "format: 1\nkind: fractal\nkernel: a.kernel\nspan: 9\nmax_iterations: 9000\n");
    for (const auto& [more, message] : std::vector<std::pair<std::vector<std::string>, std::string>>{
             {{"--set", "params.ofset=1"}, "did you mean 'offset'"},
             {{"--set", "params.offset=-1"}, "params.offset"},
             {{"--set", "kernel=wrong.kernel"}, "wrong.kernel:2:4: a fractal cannot call"},
             {{"--set", "kernel=absent.kernel"}, "cannot read"},
             {{"--set", "kernel=", "--set", "params.offset=1"}, "names no 'kernel'"},
             {{"--set", "span=1e-20"}, "formulas run in double precision"},
             {{"--exr"}, "only counts"}}) {
        std::vector<std::string> arguments{"run", scene, "--out", folder.path("out"), "--device", "cpu"};
        arguments.insert(arguments.end(), more.begin(), more.end());
        const Outcome outcome = call(arguments);
        EXPECT_EQ(outcome.status, 2) << message;
        EXPECT_THAT(outcome.errors, HasSubstr(message));
    }
    ASSERT_TRUE(succeeds(
        {"render", scene, "-o", folder.path("a.png"), "--size", "40x30", "--set", "params.offset=40"}));
    EXPECT_TRUE(succeeds({"render", folder.path("a.kernel"), "-o", folder.path("c.png"), "--size", "8x8"}));
    std::filesystem::remove(folder.path("a.kernel"));
    ASSERT_TRUE(succeeds({"render", folder.path("a.png"), "-o", folder.path("b.png"), "--size", "40x30"}));
    EXPECT_TRUE(folder.read("a.png") == folder.read("b.png"));
}

TEST(FormulaScenes, TheWindowChoosesAndSwitchesDevicesByTheScene) {
    const HeadlessContext context;
    Driven driven("auto");
    driven.open(world_named("asteroids").sample_scene);
    const std::string usual = driven.bench.device().id;
    driven.bench.switch_device("gl");
    EXPECT_THAT(driven.notice(), HasSubstr("gl runs only formulas"));
    driven.open("{format: 1, kind: fractal, kernel: {}, max_iterations: 50}");
    EXPECT_TRUE(driven.bench.device().is_gpu ||
                (driven.bench.device().id == "cpu") == (language::cpu_backends().size() > 1));
    driven.open("{format: 1, kind: fractal, max_iterations: 50}");
    EXPECT_EQ(driven.bench.device().id, usual);

    driven.picture_at(3);
    for (const char* id : {"gl", "cpu"}) {
        driven.bench.switch_device(id);
        driven.settle();
        EXPECT_EQ(driven.bench.device().id, id);
        EXPECT_EQ(driven.step(), 3);
        EXPECT_EQ(driven.notice(), "");
    }
}

}  // namespace
}  // namespace triptych::test
