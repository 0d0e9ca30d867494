// Chooses a device for the requests `auto` and `gpu`, and the next one when that fails.
#pragma once

#include "compute/device/catalog.hpp"

namespace triptych {

/// Devices in the order in which to try them. The last is `cpu`.
using Ranking = std::vector<DeviceInfo>;

/// Ranks the devices that should be faster than `cpu` for the work, the fastest first. For the request `gpu`,
/// every GPU that can do it counts as faster. This may read the scene's files and time a GPU, so it does not
/// belong on the thread that draws.
Ranking rank_devices(std::string_view request, const DeviceOptions& options);

/// Chooses among equally good devices the one that draws, or else the one for `local_rank`. `equals` must not
/// be empty.
DeviceInfo choose_among_equals(std::vector<DeviceInfo> equals, unsigned local_rank);

/// Opens the first device that works, warns of each that does not, and removes all those from the ranking.
std::shared_ptr<Device> open_next(Ranking& ranking, const DeviceOptions& options);

/// Opens the next device after `failed` has failed with `cause`, and warns of the change. Null if the ranking
/// is used up.
std::shared_ptr<Device> open_fallback(Ranking& ranking, const DeviceInfo& failed, std::string_view cause,
                                      const DeviceOptions& options);

/// Does `work` on the requested device. With `auto` or `gpu`, it starts again on the next best device when
/// one fails.
void work_on_device(std::string_view request, const DeviceOptions& options,
                    const std::function<void(const std::shared_ptr<Device>&)>& work);

/// The id of a device to suggest after one that the user named has failed. Nothing if that was `cpu`. This is
/// quick, and loads no further driver except for a formula.
std::optional<std::string> suggest_replacement(const DeviceInfo& failed, const DeviceOptions& options);

}  // namespace triptych
