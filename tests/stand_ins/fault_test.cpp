// What the program does when a GPU's driver fails. These run only under a stand-in, whose library
// TRIPTYCH_STAND_IN names.
#include <dlfcn.h>
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "compute/asteroids/engine/engine.hpp"
#include "compute/asteroids/engine/generator.hpp"
#include "compute/circuit/engine/engine.hpp"
#include "compute/circuit/sim/study.hpp"
#include "compute/device/kernel_device.hpp"
#include "compute/device/ranking.hpp"
#include "compute/scene/scene_file.hpp"
#include "tests/compute/circuit/samples.hpp"
#include "tests/stand_ins/control.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/driven.hpp"
#include "tests/support/program.hpp"
#include "tests/support/scratch.hpp"

namespace triptych::test {
namespace {

using testing::HasSubstr;

/// A stand-in's names and codes.
struct Dialect {
    int out_of_memory;
    int device_lost;
    const char* launch;
    const char* wait;
    const char* gl_setting;
    std::vector<const char*> allocating;
    std::vector<const char*> working;
    std::vector<const char*> handing_over;
};

Dialect cuda_dialect() {
    return {
        2,
        702,
        "cuLaunchKernel",
        "cuStreamSynchronize",
        "CUDA_STAND_IN_GL",
        {"cuDevicePrimaryCtxRetain", "cuStreamCreate", "cuMemAlloc_v2", "cuModuleLoadData",
         "cuGraphicsGLRegisterBuffer", "cuGraphicsMapResources", "cuGraphicsResourceGetMappedPointer_v2",
         "cuGraphicsUnmapResources"},
        {"cuLaunchKernel", "cuStreamSynchronize", "cuMemsetD8Async", "cuMemcpyHtoDAsync_v2",
         "cuMemcpyDtoHAsync_v2", "cuModuleGetFunction", "cuGraphicsMapResources", "cuGraphicsUnmapResources"},
        {"cuGraphicsMapResources", "cuGraphicsUnmapResources"}};
}

Dialect opencl_dialect() {
    return {-4,
            -5,
            "clEnqueueNDRangeKernel",
            "clEnqueueReadBuffer",
            "OPENCL_STAND_IN",
            {"clCreateContext", "clCreateCommandQueue", "clCreateBuffer", "clCreateKernel",
             "clCreateFromGLBuffer", "clEnqueueAcquireGLObjects", "clEnqueueNDRangeKernel",
             "clEnqueueReleaseGLObjects"},
            {"clEnqueueNDRangeKernel", "clFinish", "clEnqueueWriteBuffer", "clEnqueueReadBuffer",
             "clSetKernelArg", "clEnqueueAcquireGLObjects", "clEnqueueReleaseGLObjects"},
            {"clEnqueueAcquireGLObjects", "clEnqueueReleaseGLObjects"}};
}

class SimulatedGpu : public testing::Test {
protected:
    template <typename Function>
    static Function* control(const char* name) {
        static void* const library = dlopen(std::getenv("TRIPTYCH_STAND_IN"), RTLD_NOW);
        return reinterpret_cast<Function*>(dlsym(library, name));
    }
    static void fail(const char* function, int skip, int code) {
        control<decltype(stand_in_fail)>("stand_in_fail")(function, skip, code);
    }
    static bool has_failed() { return control<decltype(stand_in_has_failed)>("stand_in_has_failed")(); }
    static int calls(const char* function) {
        return control<decltype(stand_in_calls)>("stand_in_calls")(function);
    }
    static int live_objects() { return control<decltype(stand_in_live_objects)>("stand_in_live_objects")(); }

    void SetUp() override {
        if (std::getenv("TRIPTYCH_STAND_IN") == nullptr) GTEST_SKIP() << "no stand-in is loaded";
    }
    void TearDown() override {
        if (IsSkipped()) return;
        fail("", 0, 0);
        EXPECT_EQ(live_objects(), 0);
    }

    /// Loads a scene, steps, resizes and steps again. Returns the picture, and leaves the notice in
    /// `notice_`.
    Image use(const std::string& device, const World& world, SharingPath sharing = SharingPath::interop) {
        Driven driven(device, sharing);
        driven.open(world.sample_scene);
        driven.picture_at(3);
        driven.size = {120, 70};
        Image image = driven.picture_at(7);
        notice_ = driven.bench.notice().value_or(Notice{});
        return image;
    }

    /// Fails each of the first calls of each function in turn, and ever fewer of the later ones.
    void expect_recovery(const std::vector<const char*>& functions, int code) {
        const HeadlessContext context;
        for (const World& world : worlds()) {
            const Image wanted = use("cpu", world);
            for (const char* function : functions) {
                for (int skip = 0;; skip += 1 + skip / 2) {
                    SCOPED_TRACE(fmt::format("{}, call {} of {}", world.schema.kind, skip + 1, function));
                    fail(function, skip, code);

                    const Image found = use("gpu", world);

                    ASSERT_FALSE(differ(found, wanted)) << notice_.text;
                    ASSERT_NE(notice_.kind, Notice::Kind::error) << notice_.text;
                    ASSERT_EQ(live_objects(), 0);
                    if (!has_failed()) break;
                }
            }
        }
    }

    std::string device_ = device_ids().at(0);
    Dialect dialect_ = device_.starts_with("cuda") ? cuda_dialect() : opencl_dialect();
    Notice notice_;
    ScratchFolder folder_;
};

TEST_F(SimulatedGpu, IsTheBestGpuAndSaysThatItIsSimulated) {
    const DeviceInfo info = open_device("gpu")->info();
    EXPECT_EQ(info.id, device_);
    EXPECT_THAT(info.name, testing::StartsWith("simulated"));
}

TEST_F(SimulatedGpu, TheWindowSurvivesRunningOutOfMemoryAnywhere) {
    expect_recovery(dialect_.allocating, dialect_.out_of_memory);
}

TEST_F(SimulatedGpu, TheWindowSurvivesLosingTheDeviceAnywhere) {
    expect_recovery(dialect_.working, dialect_.device_lost);
}

TEST_F(SimulatedGpu, APlayingSceneSaysThatItsDeviceIsLostAndOffersToPlayOnWithItsJournal) {
    const HeadlessContext context;
    Driven driven(device_);
    Driven plain("cpu");
    for (Driven* each : {&driven, &plain}) {
        each->open(worlds()[0].sample_scene);
        each->picture_at(2);
        each->set("dt", "0.3");
        each->picture_at(5);
    }
    fail(dialect_.launch, 2, dialect_.device_lost);
    driven.player().play();
    driven.settle();
    ASSERT_EQ(driven.bench.notice().value().offered_device, "cpu");
    EXPECT_EQ(driven.bench.device().id, device_);
    driven.bench.switch_device("cpu");
    while (driven.step() < 12 && !driven.bench.is_at_rest()) driven.frame();
    EXPECT_EQ(driven.bench.device().id, "cpu");
    driven.player().pause();
    const Image found = driven.picture();
    EXPECT_GE(driven.step(), 12);
    EXPECT_EQ(found.rgb, plain.picture_at(driven.step()).rgb);
}

/// Mesa gives out small names, from 1 upwards.
int count_gl_objects() {
    int count = 0;
    for (GLuint name = 1; name < 100'000; ++name) {
        for (const auto is_one : {glIsBuffer, glIsTexture, glIsFramebuffer, glIsRenderbuffer, glIsVertexArray,
                                  glIsQuery, glIsProgram})
            count += is_one(name);
    }
    return count;
}

TEST_F(SimulatedGpu, SwitchingScenesAndDevicesLeavesNoObjectBehind) {
    const HeadlessContext context;
    {
        Driven driven("cpu");
        for (std::uint64_t turn = 0; turn < seeds(6); ++turn) {
            driven.open(worlds()[turn % 3].sample_scene);
            driven.bench.switch_device(turn % 2 == 0 ? device_ : "cpu");
            driven.picture_at(2);
            ASSERT_NE(driven.bench.notice().value_or(Notice{}).kind, Notice::Kind::error) << driven.notice();
            ASSERT_LT(live_objects(), 300) << turn;
        }
        EXPECT_THAT(count_gl_objects(), testing::AllOf(testing::Gt(0), testing::Lt(150)));
    }
    // A deleted program lives on while it is in use, and in Mesa while it is the last that fed back.
    glUseProgram(0);
    EXPECT_LE(count_gl_objects(), 1);
}

TEST_F(SimulatedGpu, ASceneThatIsTooLargeForANamedDeviceIsOfferedAnother) {
    const HeadlessContext context;
    Driven driven(device_);
    fail(dialect_.allocating[2], 3, dialect_.out_of_memory);
    driven.open(worlds()[0].sample_scene);
    EXPECT_THAT(driven.notice(), HasSubstr("out of memory"));
    EXPECT_EQ(driven.bench.player(), nullptr);
    driven.bench.switch_device(driven.bench.notice().value().offered_device);
    driven.settle();
    EXPECT_EQ(driven.player().device().id, "cpu");
}

TEST_F(SimulatedGpu, SwitchingToADeviceThatIsFullKeepsTheOldOneAndItsState) {
    const HeadlessContext context;
    Driven driven("cpu");
    driven.open(worlds()[0].sample_scene);
    const Image before = driven.picture_at(4);
    fail(dialect_.allocating[2], 3, dialect_.out_of_memory);
    driven.bench.switch_device(device_);
    EXPECT_EQ(driven.picture().rgb, before.rgb);
    EXPECT_THAT(driven.notice(), HasSubstr("out of memory"));
    EXPECT_TRUE(differ(driven.picture_at(5), before));
    EXPECT_EQ(driven.bench.device().id, "cpu");
}

TEST_F(SimulatedGpu, CommandsFallBackFromAutoButNotFromANamedDevice) {
    const std::string scene = folder_.write("scene.yaml", worlds()[0].sample_scene);
    for (std::vector<std::string> command :
         {std::vector<std::string>{"run", scene, "--out", folder_.path(), "--replace", "--device", "gpu"},
          {"render", scene, "-o", folder_.path("a.png"), "--size", "64x48", "--device", "gpu"}}) {
        for (const auto& [function, code] : {std::pair{dialect_.allocating[2], dialect_.out_of_memory},
                                             {dialect_.launch, dialect_.device_lost}}) {
            fail(function, 1, code);
            const Outcome outcome = call(command);
            EXPECT_EQ(outcome.status, 0);
            EXPECT_THAT(outcome.errors, HasSubstr("Going on with cpu"));
            EXPECT_THAT(outcome.out, HasSubstr("on cpu"));
        }
        fail(dialect_.launch, 1, dialect_.device_lost);
        command.back() = device_;
        const Outcome outcome = call(command);
        EXPECT_EQ(outcome.status, 1);
        EXPECT_THAT(outcome.errors, HasSubstr("--device cpu"));
    }
}

TEST_F(SimulatedGpu, WithOpenGlOnAnotherGpuFramesAreCopiedAndItSaysSo) {
    const ScopedVariable elsewhere(dialect_.gl_setting, "elsewhere");
    const HeadlessContext context;
    for (const World& world : worlds()) {
        const Image wanted = use("cpu", world);
        EXPECT_FALSE(differ(use(device_, world), wanted));
        EXPECT_THAT(notice_.text, HasSubstr("copied through the host"));
    }
}

TEST_F(SimulatedGpu, SmallStepsNeedNeitherALaunchNorAWaitEach) {
    const std::shared_ptr<Device> device = open_device(device_);
    const auto calls_in = [&](const char* function, const auto& work) {
        const int before = calls(function);
        work();
        return calls(function) - before;
    };
    const circuit::CompiledCircuit compiled(circuit::samples::random_wiring(1, 8, true));
    const auto trials = circuit::make_engine(*device, compiled, {});
    EXPECT_LT(calls_in(dialect_.launch, [&] { trials->advance({0.5, 0}, 0, 1000, nullptr); }), 100);
    for (const std::size_t count : {30U, 1100U}) {
        const std::vector<asteroids::Body> bodies = asteroids::generate_bodies({.count = count}, {}, {});
        const auto field = asteroids::make_engine(*device, bodies);
        field->configure({}, asteroids::plan_grid(bodies, {}, {}));
        EXPECT_LT(calls_in(count < 1000 ? dialect_.launch : dialect_.wait, [&] { field->advance(300); }),
                  100);
    }
}

TEST_F(SimulatedGpu, SelftestAndBenchReportAFailureWithItsCodeAndGoOn) {
    const std::string code = fmt::format("(error {})", dialect_.out_of_memory);
    for (const auto& [function, skip] :
         {std::pair{dialect_.allocating[4], 0}, {dialect_.allocating[4], 1}, {dialect_.allocating[1], 0}}) {
        fail(function, skip, dialect_.out_of_memory);
        const Outcome outcome = call({"selftest", "--device", device_});
        EXPECT_EQ(outcome.status, 1);
        EXPECT_THAT(outcome.out, testing::AllOf(HasSubstr(code), HasSubstr(" 1 failed")));
    }
    fail(dialect_.launch, 0, dialect_.device_lost);
    EXPECT_EQ(call({"bench", "fractal", "--device", device_}).status, 1);
}

/// The stand-in reports success for a call and does nothing, which is what removing it from the program does.
TEST_F(SimulatedGpu, AnyHandOverThatIsLeftOutIsNoticed) {
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    const auto use_without = [&](const char* function, int skip, SharingPath sharing) {
        const HeadlessContext context;
        const Image wanted = use("cpu", worlds()[2]);
        fail(function, skip, 0);
        if (differ(use(device_, worlds()[2], sharing), wanted)) {
            std::fputs("simulated driver: the picture is spoiled", stderr);
            std::abort();
        }
    };
    for (const char* function : dialect_.handing_over) {
        for (const int skip : {0, 3})
            EXPECT_DEATH(use_without(function, skip, SharingPath::interop), "simulated driver") << function;
    }
    if (device_.starts_with("cuda")) return;
    const ScopedVariable processor("OPENCL_STAND_IN", "processor");
    for (const char* function : {"clEnqueueMapBuffer", "clEnqueueUnmapMemObject"}) {
        for (const int skip : {0, 2})
            EXPECT_DEATH(use_without(function, skip, SharingPath::mapped_memory), "simulated driver")
                << function;
    }
}

class SimulatedCuda : public SimulatedGpu {
protected:
    /// On the best GPU, or else the processor.
    Outcome run() {
        return call({"run", folder_.write("scene.yaml", worlds()[2].sample_scene), "--out", folder_.path(),
                     "--replace", "--device", "gpu"});
    }

    /// The warp instructions of `work`, and those of its longest chain.
    static std::pair<double, double> instructions_of(const std::function<void()>& work) {
        std::uint64_t total = 0;
        std::uint64_t chain = 0;
        control<decltype(stand_in_start_counting)>("stand_in_start_counting")();
        work();
        control<decltype(stand_in_stop_counting)>("stand_in_stop_counting")(&total, &chain);
        return {static_cast<double>(total), static_cast<double>(chain)};
    }
};

TEST_F(SimulatedCuda, AutoTakesTheGpuOnlyForWorkThatFillsIt) {
    const auto first = [](const std::string& keys, const Demand& demand = {}) {
        const Scene scene = scene_from("{format: 1, " + keys + "}");
        return rank_devices("auto", world_of(scene).device_options(scene, demand, {.threads = 8})).front().id;
    };
    const std::string wire = "kind: circuit, space: {picture: 1121111211112111}, trials: ";
    EXPECT_EQ(first(wire + "1"), "cpu");
    EXPECT_EQ(first(wire + "1000000"), "cuda:0");
    EXPECT_EQ(first(wire + "1000000", {.steps = 10, .pictures = 1}), "cpu");
    EXPECT_EQ(first("kind: asteroids, generator: {count: 100}"), "cpu");
    EXPECT_EQ(first("kind: asteroids, generator: {count: 100000}"), "cuda:0");
    EXPECT_EQ(first("kind: fractal, span: 1e-10"), "cuda:0");
    EXPECT_EQ(
        first("kind: fractal, kernel: {source: 'fn escape(x: f64, y: f64, max_iter: u32) -> u32 { 1 }'}"),
        "cuda:0");
    EXPECT_EQ(first("kind: fractal", {.pictures = 1, .pixels = 1e4}), "cpu");
}

TEST_F(SimulatedCuda, ARunInDoublesIsResumedInDoublesThoughTheyAreSlow) {
    const std::string scene = folder_.write("scene.yaml", worlds()[0].sample_scene);
    const auto go = [&](const char* out, const char* steps, const std::string& device) {
        return call(
            {"run", scene, "--out", folder_.path(out), "--steps", steps, "--resume", "--device", device});
    };
    go("whole", "4", "cpu");
    go("moved", "2", "cpu");
    EXPECT_THAT(go("moved", "4", device_).out, HasSubstr("on cuda:0"));
    EXPECT_TRUE(folder_.read("moved/bodies.csv") == folder_.read("whole/bodies.csv"));
    for (const char* steps : {"2", "4"})
        EXPECT_THAT(go("single", steps, device_).errors, HasSubstr("in single precision"));
}

TEST_F(SimulatedCuda, KernelsAreCompiledOnceAndThatIsSaid) {
    const ScopedVariable cache("XDG_CACHE_HOME", folder_.path("cache"));
    const auto reports = [&] {
        std::vector<std::string> all;
        const auto device = open_device(
            device_, {.report_compiling = [&](const std::string& sentence) { all.push_back(sentence); }});
        dynamic_cast<KernelDevice&>(*device).load("compute/device/mirror/kernels.cl");
        return all;
    };
    EXPECT_THAT(reports(), testing::ElementsAre(HasSubstr("Compiling"), ""));
    EXPECT_THAT(reports(), testing::IsEmpty());
}

TEST_F(SimulatedCuda, ADriverThatIsTooOldIsExplainedAndPassedOver) {
    const ScopedVariable old_driver("CUDA_STAND_IN_DRIVER", "11080");
    const Outcome outcome = run();
    EXPECT_EQ(outcome.status, 0);
    EXPECT_THAT(outcome.errors,
                testing::AllOf(HasSubstr("the driver runs CUDA 11"), HasSubstr("Update the NVIDIA driver")));
    EXPECT_THAT(call({"devices"}).out, HasSubstr("the driver runs CUDA 11"));
    EXPECT_THROW(open_device("cuda"), DeviceError);
}

TEST_F(SimulatedCuda, ADriverThatRefusesToStartOrToCompileIsExplainedAndPassedOver) {
    for (const auto& [function, code] : {std::pair{"cuInit", 803}, {"cuModuleLoadData", 222}}) {
        fail(function, 0, code);
        const Outcome outcome = run();
        EXPECT_EQ(outcome.status, 0);
        EXPECT_THAT(outcome.errors, HasSubstr(fmt::format("(error {})", code)));
        EXPECT_THAT(outcome.out, HasSubstr("on cpu"));
    }
}

TEST_F(SimulatedCuda, TheKernelsLoadOnEveryGenerationFromMaxwellOn) {
    for (const char* architecture : {"35", "61", "75", "80", "89", "90", "100", "120"}) {
        const ScopedVariable gpu("CUDA_STAND_IN_SM", architecture);
        EXPECT_THAT(run().out, HasSubstr(std::stoi(architecture) < 50 ? "on cpu" : "on cuda:0"))
            << architecture;
    }
}

TEST_F(SimulatedCuda, ATrialStepOfTheCJoinTakesAtMost25WarpInstructions) {
    const std::string scene = TRIPTYCH_SOURCE "/scenes/circuit/7-c-join.yaml";
    for (const int trials : {200, 4096}) {
        const auto [total, chain] = instructions_of([&] {
            EXPECT_TRUE(
                succeeds({"run", scene, "--out", folder_.path("out"), "--replace", "--device", device_,
                          "--set", fmt::format("trials={}", trials), "--set", "steps=2000"}));
        });
        EXPECT_THAT(total / trials / 2000, testing::AllOf(testing::Gt(1), testing::Le(25))) << trials;
    }
}

TEST_F(SimulatedCuda, TheEstimatesForCircuitsAreWithinAFactorOfThree) {
    const std::shared_ptr<Device> device = open_device(device_);
    for (const std::string name : {"1-half-adder", "3-diffusion", "7-c-join", "8-join-error-sweep"}) {
        const circuit::Study study(open_scene(TRIPTYCH_SOURCE "/scenes/circuit/" + name + ".yaml").scene);
        const circuit::CompiledCircuit compiled(study.circuit_at(0));
        for (const circuit::Trials trials : {circuit::Trials{1, 0, 1}, {1, 0, 500}}) {
            const auto engine = circuit::make_engine(*device, compiled, trials);
            const auto [total, chain] = instructions_of([&] { engine->advance({0.5, 0}, 0, 30, nullptr); });
            const circuit::StepCost cost = circuit::estimate_step(compiled, trials, 1);
            EXPECT_NEAR(std::log(30 * cost.warp_instructions / total), 0, std::log(3))
                << name << trials.count;
            EXPECT_NEAR(std::log(30 * cost.chain / chain), 0, std::log(3)) << name << trials.count;
        }
    }
}

TEST_F(SimulatedCuda, TheStandInRefusesCodeThatARealDriverWould) {
    const auto load = [&](const char* variable, const char* value, const char* architecture) -> std::string {
        const ScopedVariable gpu("CUDA_STAND_IN_SM", architecture);
        const std::shared_ptr<Device> device = open_device(device_);
        const ScopedVariable changed(variable, value);  // after the compiler has been chosen
        try {
            dynamic_cast<KernelDevice&>(*device).compile("extern \"C\" __global__ void nothing() {}");
        } catch (const DeviceError& error) {
            return error.what();
        }
        return "";
    };
    EXPECT_EQ(load("CUDA_STAND_IN_SM", "89", "86"), "");
    EXPECT_THAT(load("CUDA_STAND_IN_SM", "86", "89"), HasSubstr("(error 209)"));
    EXPECT_THAT(load("CUDA_STAND_IN_SM", "90", "89"), HasSubstr("(error 209)"));
    EXPECT_EQ(load("CUDA_STAND_IN_DRIVER", "12000", "89"), "");
    EXPECT_THAT(load("CUDA_STAND_IN_DRIVER", "11080", "89"), HasSubstr("(error 200)"));
    EXPECT_THAT(load("CUDA_STAND_IN_DRIVER", "12000", "120"), HasSubstr("(error 222)"));
    EXPECT_THAT(load("CUDA_STAND_IN_SM", "89", "120"), HasSubstr("(error 218)"));
}

TEST_F(SimulatedCuda, TheStandInRefusesArgumentsThatDoNotFitThePtx) {
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    const std::shared_ptr<Device> device = open_device(device_);
    const auto program = dynamic_cast<KernelDevice&>(*device).load("compute/circuit/engine/gpu/kernels.cl");
    const auto kernel = program->kernel("set_steps");
    const auto steps = device->allocate(16);
    kernel->launch({}, u32{2}, u64{2}, steps);
    EXPECT_DEATH(kernel->launch({}, u32{2}, u32{2}, steps), "another size");
    EXPECT_DEATH(kernel->launch({}, u32{2}, steps), "fewer arguments");
    EXPECT_DEATH(kernel->launch({}, u32{2}, u64{2}, steps, steps), "more arguments");
    EXPECT_DEATH(kernel->launch({}, u32{2}, u64{2}, u64{3}), "not allocated");
    EXPECT_DEATH(kernel->launch({}, u32{3}, u64{2}, steps), "not allocated");
}

}  // namespace
}  // namespace triptych::test
