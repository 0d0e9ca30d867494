// Ranks the devices for a scene without making the window wait.
#pragma once

#include "compute/common/worker.hpp"
#include "compute/device/ranking.hpp"

namespace triptych {

/// Calls `rank_devices` on a thread of its own, since that may load drivers, read files and time a GPU.
class DeviceRanker {
public:
    struct Result {
        Ranking ranking;
        /// Why a GPU was passed over, and why the one that draws does not compute.
        std::vector<std::string> warnings;
    };

    /// Construct it on OpenGL's thread. `on_done` is called on the ranker's thread.
    DeviceRanker(const std::string& request, const DeviceOptions& options, std::function<void()> on_done);

    [[nodiscard]] bool is_done() const { return worker_.is_done(); }
    /// Waits for the result. Throws what the ranking threw.
    Result collect();

private:
    Result result_;
    Worker worker_;  // last, so that it ends before what it uses
};

}  // namespace triptych
