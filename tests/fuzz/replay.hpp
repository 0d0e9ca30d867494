#pragma once

#include <gtest/gtest.h>

#include "tests/fuzz/targets.hpp"

namespace triptych::test {

/// Reads every file in the target's folder in found/. The samples among them must be good input.
inline void replay(const FuzzTarget& target) {
    int samples = 0;
    for (const auto& entry : std::filesystem::directory_iterator(
             std::filesystem::path(TRIPTYCH_SOURCE "/tests/fuzz/found") / target.name)) {
        SCOPED_TRACE(entry.path());
        const bool is_good = target.take(read_bytes(entry.path(), {}));
        if (!entry.path().filename().string().starts_with("sample")) continue;
        EXPECT_TRUE(is_good);
        ++samples;
    }
    EXPECT_GT(samples, 0) << target.name;
}

}  // namespace triptych::test
