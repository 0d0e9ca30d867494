#include <gtest/gtest.h>

#include "tests/fuzz/replay.hpp"

namespace triptych::test {
namespace {

TEST(Fuzzing, ItsSamplesAreReadAndWhatItFoundStaysMended) {
    for (const FuzzTarget& target : fuzz_targets()) replay(target);
}

}  // namespace
}  // namespace triptych::test
