// Messages for the terminal that the program was started from.
#pragma once

#include <cstdio>
#include <string>

namespace triptych {

/// Prints a line. Unlike `fmt::print` it does not throw once the terminal is closed, when work must still be
/// saved.
inline void print_on_stderr(const std::string& line) {
    std::fprintf(stderr, "%s\n", line.c_str());
}

inline void warn_on_stderr(const std::string& message) {
    print_on_stderr("triptych: " + message);
}

}  // namespace triptych
