// What to tell a user whose GPU does not compute.
#pragma once

#include <string_view>

#include "compute/device/device.hpp"

namespace triptych {

enum class Vendor : std::uint8_t { other, nvidia, amd, intel };

/// Recognises a vendor in the name that OpenCL or OpenGL gives.
Vendor vendor_of(std::string_view name);

/// Which OpenCL driver to install for a GPU of that vendor.
std::string opencl_remedy_for(std::string_view vendor);

/// Why none of `devices` computes on a GPU although OpenGL draws on one, and the remedy. `vendor` and
/// `renderer` are OpenGL's. Nothing if a device does compute there, or if OpenGL draws in software.
std::optional<std::string> explain_idle_gpu(std::string_view vendor, std::string_view renderer,
                                            const std::vector<DeviceInfo>& devices);

/// `explain_idle_gpu` for the driver of the `gl` device among `devices`.
std::optional<std::string> idle_gpu_note(const std::vector<DeviceInfo>& devices);

/// The list of devices as text, with the reason and the remedy for each that is missing.
std::string device_report(const std::vector<DeviceInfo>& devices);

}  // namespace triptych
