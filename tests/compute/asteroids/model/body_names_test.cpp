#include "compute/asteroids/model/body_names.hpp"

#include <gmock/gmock.h>

namespace triptych::test {
namespace {

TEST(BodyNames, FindsWholeWordsThenIdsThenParts) {
    const asteroids::BodyNames body_names{
        {"(1) Ceres", "(21) Lutetia", "(1001) Gaussia", "Ceresium"}, 4, {{"Jupiter"}}};
    EXPECT_THAT(body_names.search(" CERES", 5, 6), testing::ElementsAre(0, 3));
    EXPECT_THAT(body_names.search("1", 5, 6), testing::ElementsAre(0, 1, 2));
    EXPECT_THAT(body_names.search("jup", 5, 6), testing::ElementsAre(4));
    EXPECT_THAT(body_names.search("5", 5, 6), testing::IsEmpty());
}

}  // namespace
}  // namespace triptych::test
