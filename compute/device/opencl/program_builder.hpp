#pragma once

#include "compute/device/opencl/opencl_api.hpp"

namespace triptych::opencl {

inline constexpr const char* build_options = "-cl-std=CL1.2 -w";

/// Builds `source` for one device.
Handle<cl_program> build_program(const Api& api, cl_context context, cl_device_id device,
                                 const std::string& source);

/// Empty if the driver gives none.
std::string binary_of(const Api& api, cl_program program);
/// Null if the driver does not take it.
Handle<cl_program> load_binary(const Api& api, cl_context context, cl_device_id device,
                               std::string_view binary);

}  // namespace triptych::opencl
