#pragma once

#include <gmock/gmock.h>

#include <string>

#include "compute/common/file.hpp"

namespace triptych::test {

/// Text as if it were read from a file named `input`.
inline SourceText source(std::string text) {
    return {std::move(text), SourceLocation("input")};
}

/// Matches a function that throws an InputError which begins with `place` and mentions `cause`.
inline auto refuses(const std::string& place, const std::string& cause) {
    return testing::ThrowsMessage<InputError>(
        testing::AllOf(testing::StartsWith(place), testing::HasSubstr(cause)));
}

}  // namespace triptych::test
