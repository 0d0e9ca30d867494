#pragma once

#include <span>
#include <string>
#include <string_view>

#include "compute/common/file.hpp"
#include "compute/common/text.hpp"

namespace triptych::test {

/// A reader of ours, and what is done with its result. Its name is that of its folder in found/.
struct FuzzTarget {
    std::string_view name;
    void (*read)(const SourceText& source);
    bool is_text = true;  ///< else its bytes are not decoded

    /// Returns whether the bytes were good input. Bad input is no fault; any other exception is.
    [[nodiscard]] bool take(std::string bytes) const {
        try {
            const SourceLocation place("/nowhere/input");
            read({is_text ? decode_text(std::move(bytes), place) : std::move(bytes), place});
            return true;
        } catch (const InputError&) {
            return false;
        }
    }
};

/// The targets in the core.
std::span<const FuzzTarget> fuzz_targets();

}  // namespace triptych::test
