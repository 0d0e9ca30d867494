#pragma once

#include <gtest/gtest.h>

#include "app/cli/command_line.hpp"

namespace triptych::test {

struct Outcome {
    int status = 0;
    std::string out;
    std::string errors;
};

/// Runs the program in this process.
inline Outcome call(std::vector<std::string> arguments) {
    testing::internal::CaptureStdout();
    testing::internal::CaptureStderr();
    const int status = run_command_line(std::move(arguments));
    return {status, testing::internal::GetCapturedStdout(), testing::internal::GetCapturedStderr()};
}

inline testing::AssertionResult succeeds(std::vector<std::string> arguments) {
    const Outcome outcome = call(std::move(arguments));
    if (outcome.status == 0) return testing::AssertionSuccess();
    return testing::AssertionFailure() << "exit " << outcome.status << "\n" << outcome.out << outcome.errors;
}

}  // namespace triptych::test
