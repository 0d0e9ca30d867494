#include "tests/fuzz/replay.hpp"
#include "tests/fuzz/settings_target.hpp"

namespace triptych::test {
namespace {

TEST(Fuzzing, ItsSettingsAreReadAndWhatItFoundStaysMended) {
    replay(settings_target);
}

}  // namespace
}  // namespace triptych::test
