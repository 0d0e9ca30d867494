#pragma once

#include <filesystem>

#include "compute/device/opencl/opencl_api.hpp"

namespace triptych::opencl {

/// A built-in kernel file as one text, with the files that it includes written in.
std::string assemble_source(std::string_view path);

/// Where compiled programs are kept: `triptych/opencl` in the user's cache folder. Empty if there is none.
std::filesystem::path cache_folder();

/// Builds `source` for one device.
Handle<cl_program> build_program(const Api& api, cl_context context, cl_device_id device,
                                 const std::string& source);
/// The same, from the cached binary if there is a sound one.
Handle<cl_program> build_cached_program(const Api& api, cl_context context, cl_device_id device,
                                        const std::string& source);

}  // namespace triptych::opencl
