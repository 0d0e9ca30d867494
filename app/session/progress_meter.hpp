// The window's side of a long call on a worker thread.
#pragma once

#include <atomic>

#include "compute/common/run_context.hpp"

namespace triptych {

/// Keeps the call's latest progress for a progress bar, and lets another thread stop the call.
class ProgressMeter final : public RunContext {
public:
    bool stop_requested() override { return is_cancelled_; }
    void progress(std::string_view /*stage*/, double fraction) override { fraction_ = fraction; }

    [[nodiscard]] double fraction() const { return fraction_; }
    void cancel() { is_cancelled_ = true; }

private:
    std::atomic<double> fraction_ = 0;
    std::atomic<bool> is_cancelled_ = false;
};

}  // namespace triptych
