// The entry for libFuzzer. fuzz.sh builds and runs it, and names the target in TRIPTYCH_FUZZ_TARGET.
#include <algorithm>
#include <cstdlib>

#include "tests/fuzz/settings_target.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
    using namespace triptych::test;
    const char* name = std::getenv("TRIPTYCH_FUZZ_TARGET");
    std::vector targets(fuzz_targets().begin(), fuzz_targets().end());
    targets.push_back(settings_target);
    const auto target = std::ranges::find(targets, name != nullptr ? name : "", &FuzzTarget::name);
    if (target == targets.end()) throw std::runtime_error("TRIPTYCH_FUZZ_TARGET names no target");
    (void)target->take({reinterpret_cast<const char*>(bytes), size});
    return 0;
}
