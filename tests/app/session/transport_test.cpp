// The transitions of a player's state machine, without a simulation.
#include "app/session/transport.hpp"

#include <gtest/gtest.h>

namespace triptych::test {
namespace {

TEST(Transport, APauseDuringABatchStopsWhereThatEnds) {
    Transport transport;
    transport.go_to(1000);
    transport.arrive(10, nullptr);
    EXPECT_TRUE(transport.is_seeking());
    transport.pause(true);
    EXPECT_EQ(transport.state(), Transport::State::pausing);
    transport.arrive(25, nullptr);
    EXPECT_EQ(transport.state(), Transport::State::paused);
    EXPECT_EQ(transport.target(), 25);
}

TEST(Transport, PlayingExtendsOnlyATargetThatWasReachedAndEndsAtTheLimit) {
    Transport transport;
    transport.play();
    transport.extend_target(4);
    transport.arrive(3, nullptr);
    transport.extend_target(4);
    transport.limit_to(6);
    EXPECT_EQ(transport.target(), 4);
    EXPECT_TRUE(transport.is_playing());

    transport.arrive(4, nullptr);
    transport.extend_target(4);
    transport.limit_to(6);
    EXPECT_EQ(transport.target(), 6);
    EXPECT_EQ(transport.state(), Transport::State::paused);
}

TEST(Transport, OnlyTheGoalThatIsStillWantedEndsTheRun) {
    Transport transport;
    transport.play_until(1);
    const Transport::Goal replaced = transport.goal();
    transport.play_until(2);
    transport.arrive(5, replaced);
    EXPECT_EQ(transport.state(), Transport::State::playing_to_goal);
    transport.arrive(9, Transport::Goal(transport.goal()));
    EXPECT_EQ(transport.state(), Transport::State::paused);
    EXPECT_EQ(transport.target(), 9);
    EXPECT_EQ(transport.goal(), nullptr);
}

TEST(Transport, AFailureHoldsUntilTheUserAsksAndCanBeResumed) {
    Transport transport;
    transport.go_to(50);
    transport.play();
    const Transport::Intent intent = transport.fail(7);
    transport.pause(false);
    EXPECT_TRUE(transport.has_failed());
    EXPECT_FALSE(transport.is_playing() || transport.is_seeking());

    transport.resume(intent);
    transport.arrive(0, nullptr);  // the state was lost with the device
    EXPECT_EQ(transport.state(), Transport::State::playing);
    EXPECT_EQ(transport.target(), 50);
}

}  // namespace
}  // namespace triptych::test
