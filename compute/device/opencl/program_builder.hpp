// Builds OpenCL programs from source, or from cached binaries.
#pragma once

#include "compute/device/opencl/opencl_api.hpp"

namespace triptych::opencl {

inline constexpr const char* build_options = "-cl-std=CL1.2 -w";

/// Builds `source` for one device.
Handle<cl_program> build_program(const Api& api, cl_context context, cl_device_id device,
                                 const std::string& source);

/// A built program's binary. Empty if the driver gives none.
std::string binary_of(const Api& api, cl_program program);
/// Builds a program from a cached binary. Null if the driver refuses it.
Handle<cl_program> load_binary(const Api& api, cl_context context, cl_device_id device,
                               std::string_view binary);

}  // namespace triptych::opencl
