// How `auto` and `gpu` choose.
#pragma once

#include "compute/device/catalog.hpp"

namespace triptych {

/// Devices in the order in which to try them. The last is `cpu`.
using Ranking = std::vector<DeviceInfo>;

/// Those that should be faster than `cpu` for the work, the fastest first. For the request `gpu`, every GPU
/// that can do it counts as faster. This may read the scene's files and time a GPU, so it does not belong on
/// the thread that draws.
Ranking rank_devices(std::string_view request, const DeviceOptions& options);

/// Opens the first that opens, warns of each before it, and removes all those from the ranking. Of equal
/// GPUs it takes the one that draws, or the one for `local_rank`.
std::shared_ptr<Device> open_next(Ranking& ranking, const DeviceOptions& options);

/// The same after a device failed with `cause`, with a warning of the change. Null if the ranking is used up.
std::shared_ptr<Device> open_fallback(Ranking& ranking, const DeviceInfo& failed, std::string_view cause,
                                      const DeviceOptions& options);

/// Does `work` on the requested device. With `auto` or `gpu`, it starts again on the next best device when
/// one fails.
void work_on_device(std::string_view request, const DeviceOptions& options,
                    const std::function<void(const std::shared_ptr<Device>&)>& work);

/// What might replace a device that was named, and has failed. It is quick, and loads no further driver but
/// for a formula.
Ranking rank_replacements(const DeviceInfo& failed, const DeviceOptions& options);

}  // namespace triptych
