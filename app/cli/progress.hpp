#pragma once

#include <string_view>

#include "compute/common/stopwatch.hpp"

namespace triptych {

/// Tells stderr how far a long command has got. A short one prints nothing.
class Progress {
public:
    explicit Progress(std::string_view doing);
    Progress(const Progress&) = delete;
    Progress& operator=(const Progress&) = delete;
    ~Progress();

    /// `share` is from 0 to 1.
    void report(double share);

private:
    std::string_view doing_;
    bool is_terminal_;
    bool has_printed_ = false;
    Stopwatch watch_;
    double next_report_ = 2;
};

}  // namespace triptych
