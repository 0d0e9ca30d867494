#include "app/panels/asteroids/time_travel.hpp"

#include "render/asteroids/view.hpp"
#include "tests/support/driven.hpp"

namespace triptych::asteroids {
namespace {

class TimeTravelTest : public testing::Test {
protected:
    TimeTravelTest() {
        driven.open(
            "{format: 1, kind: asteroids, planets: [earth, jupiter], epoch: 2025-01-01, collisions: planets, "
            "dt: 3}");
    }

    TimeTravel::Status finish(TimeTravel travel) {
        TimeTravel::Status status{};
        while ((status = travel.update(driven.player())) == TimeTravel::Status::under_way) driven.frame();
        driven.settle();
        return status;
    }
    [[nodiscard]] const Snapshot& snapshot() const { return snapshot_of(driven.player().draw_context({})); }

    HeadlessContext context;
    test::Driven driven{"cpu"};
};

TEST_F(TimeTravelTest, LandsOnItsTimeInEitherDirectionAndTheJournalReplaysIt) {
    const double start = snapshot().planets[0].position[0];
    driven.player().play();
    driven.frame();
    for (const double goal : {1000.37, -4000.0, -4000.0, 0.0, 0.001}) {
        EXPECT_EQ(finish({driven.player(), goal}), TimeTravel::Status::arrived);
        EXPECT_NEAR(snapshot().time, goal, 1e-9);
        EXPECT_EQ(driven.player().present().real("dt"), 3);
    }
    EXPECT_NEAR(snapshot().planets[0].position[0], start, 1e-4);
    const u64 last = driven.step();
    driven.picture_at(0);
    driven.picture_at(last + 1);
    EXPECT_NEAR(snapshot().time, 3.001, 1e-9);
}

TEST_F(TimeTravelTest, GivesTheStepBackWhenTheUserPauses) {
    TimeTravel travel(driven.player(), -1e12);
    while (driven.step() == 0) {
        ASSERT_EQ(travel.update(driven.player()), TimeTravel::Status::under_way);
        driven.frame();
    }
    driven.player().pause();
    EXPECT_EQ(finish(travel), TimeTravel::Status::interrupted);
    EXPECT_LT(snapshot().time, 0);
    EXPECT_EQ(driven.player().present().real("dt"), 3);
}

}  // namespace
}  // namespace triptych::asteroids
