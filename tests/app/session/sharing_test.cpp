// Every world on every device and sharing path, through all that makes a shared buffer change hands.
#include <gmock/gmock.h>

#include "tests/support/devices.hpp"
#include "tests/support/driven.hpp"

namespace triptych::test {
namespace {

class Sharing : public testing::TestWithParam<std::tuple<std::string, SharingPath, std::size_t>> {
protected:
    static const std::string& device() { return std::get<0>(GetParam()); }
    static SharingPath path() { return std::get<1>(GetParam()); }
    static const World& world() { return worlds()[std::get<2>(GetParam())]; }

    void SetUp() override {
        const std::shared_ptr<Device> opened = open_device(device(), {0, current_gl_binding()});
        if (SharedBuffer::create(opened, 64, path())) return;
        const char* required = std::getenv("TRIPTYCH_TEST_NEEDS_INTEROP");
        ASSERT_FALSE(required != nullptr && path() == SharingPath::interop) << "the device refused to share";
        GTEST_SKIP() << "the device does not share that way";
    }

    void TearDown() override { EXPECT_EQ(glGetError(), GL_NO_ERROR); }

private:
    HeadlessContext context_;
};

std::string name_of_sharing(const testing::TestParamInfo<Sharing::ParamType>& info) {
    const auto& [device, path, world] = info.param;
    return name_of_device({device, 0}) +
           std::array{"_interop_", "_mapped_", "_copy_"}.at(static_cast<std::size_t>(path)) +
           std::string(worlds()[world].schema.kind);
}

INSTANTIATE_TEST_SUITE_P(EveryDevice, Sharing,
                         testing::Combine(testing::ValuesIn(device_ids()), testing::ValuesIn(sharing_paths),
                                          testing::Range(std::size_t{0}, worlds().size())),
                         name_of_sharing);

TEST_P(Sharing, ShowsThePlainPathsPicturesThroughResizingSwitchingAndReloading) {
    Driven tested(device(), path());
    Driven plain("cpu", SharingPath::host_copy);
    Image last;
    const auto expect_alike_at = [&](std::uint64_t step, const char* when) {
        const Image wanted = plain.picture_at(step);
        EXPECT_FALSE(differ(tested.picture_at(step), wanted)) << when << ", at step " << step;
        EXPECT_TRUE(differ(std::exchange(last, wanted), wanted))
            << "a stale picture would pass at step " << step;
        EXPECT_EQ(tested.notice(), "") << when;
    };
    for (Driven* driven : {&tested, &plain}) driven->open(world().sample_scene);
    EXPECT_EQ(tested.player().buffer().path(), path());
    for (const std::uint64_t step : {0U, 2U, 4U}) expect_alike_at(step, "at first");

    tested.size = plain.size = {131, 75};
    expect_alike_at(5, "larger");
    tested.size = plain.size = {80, 50};
    expect_alike_at(6, "smaller");

    tested.bench.switch_device("cpu");
    expect_alike_at(8, "on cpu");
    tested.bench.switch_device(device());
    expect_alike_at(10, "back from cpu");
    EXPECT_EQ(tested.bench.device().id, device());

    tested.player().go_to(12);
    tested.frame();  // the reload finds a buffer on loan
    tested.open(world().sample_scene);
    expect_alike_at(3, "reloaded");
    EXPECT_EQ(tested.player().buffer().path(), path());
}

/// Software OpenGL finishes too soon to show that race, so the test watches the calls.
TEST_P(Sharing, ADeviceGetsABufferOnlyOnceOpenGlIsDoneWithIt) {
    const std::shared_ptr<Device> opened = open_device(device(), {0, current_gl_binding()});
    if (path() == SharingPath::host_copy || opened->info().kind == DeviceKind::cuda)
        return;  // their calls wait by themselves
    static int waits = 0;
    static const auto real = std::pair(glFinish, glClientWaitSync);
    glFinish = [] { ++waits, real.first(); };
    glClientWaitSync = [](GLsync fence, GLbitfield flags, GLuint64 timeout) {
        return ++waits, real.second(fence, flags, timeout);
    };
    waits = 0;
    const auto buffer = SharedBuffer::create(opened, 64, path());
    EXPECT_EQ(std::exchange(waits, 0), path() == SharingPath::interop ? 2 : 0)
        << "before wrapping it, and before its trial";
    buffer->note_drawn();
    SharedBuffer::Loan(*buffer).finish();
    EXPECT_EQ(waits, 1);
    std::tie(glFinish, glClientWaitSync) = real;
}

TEST_P(Sharing, ReadsBackOnlyStatisticsUnlessItCopies) {
    std::string wide(20'000, '1');
    wide[9] = '2';
    const std::map<std::string_view, std::string> large{
        {"asteroids", "{format: 1, kind: asteroids, generator: {count: 2000}}"},
        {"fractal", "{format: 1, kind: fractal, max_iterations: 50}"},
        {"circuit", "{format: 1, kind: circuit, space: {picture: '" + wide + "'}}"}};
    Driven driven(device(), path());
    driven.open(large.at(world().schema.kind));
    const Device& working = driven.player().buffer().device();
    for (std::uint64_t step = 1; step < 4; ++step) {
        const std::uint64_t before = working.bytes_read_back();
        driven.picture_at(step);
        const std::uint64_t bytes = working.bytes_read_back() - before;
        if (path() == SharingPath::host_copy) {
            EXPECT_GE(bytes, 20'000);
        } else {
            EXPECT_LE(bytes, 4096);
        }
    }
}

}  // namespace
}  // namespace triptych::test
