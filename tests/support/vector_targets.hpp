#pragma once

#include <gtest/gtest.h>
#include <hwy/targets.h>

namespace triptych::test {

/// Runs `check` once for each instruction set that is compiled in and that this processor has.
template <typename Check>
void on_every_vector_target(Check check) {
    for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
        SCOPED_TRACE(hwy::TargetName(target));
        hwy::SetSupportedTargetsForTest(target);
        check();
    }
    hwy::SetSupportedTargetsForTest(0);
}

}  // namespace triptych::test
