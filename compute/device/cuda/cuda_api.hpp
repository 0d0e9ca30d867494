// The CUDA driver API, loaded at run time.
#pragma once

#include <cstddef>
#include <string_view>

// The driver's opaque types, under the names that cuda.h gives them.
struct CUctx_st;
struct CUfunc_st;
struct CUgraphicsResource_st;
struct CUmod_st;
struct CUstream_st;

namespace triptych::cuda {

// The part of the driver API that is used, declared here so that the program builds without the toolkit.
using Result = int;
using Ordinal = int;
using Address = unsigned long long;
using Context = CUctx_st*;
using Function = CUfunc_st*;
using GraphicsResource = CUgraphicsResource_st*;
using Module = CUmod_st*;
using Stream = CUstream_st*;

constexpr Result success = 0;
constexpr Result error_out_of_memory = 2;
constexpr Result error_no_device = 100;
constexpr Result error_no_binary_for_gpu = 209;
constexpr Result error_invalid_image = 200;
constexpr Result error_unsupported_ptx_version = 222;
constexpr Result error_launch_timeout = 702;

constexpr int attribute_kilohertz = 13;
constexpr int attribute_multiprocessors = 16;
constexpr int attribute_integrated = 18;
constexpr int attribute_capability_major = 75;
constexpr int attribute_capability_minor = 76;
constexpr int attribute_floats_per_double = 87;
constexpr int function_max_threads = 0;
constexpr int gl_device_list_all = 1;
constexpr unsigned stream_non_blocking = 1;
constexpr unsigned register_write_discard = 2;

// Name, exported symbol, parameters. dlsym bypasses the header's renaming, so versions are pinned here.
// clang-format off
#define TRIPTYCH_CUDA_FUNCTIONS(X) \
    X(init, cuInit, (unsigned)) \
    X(driver_version, cuDriverGetVersion, (int*)) \
    X(error_string, cuGetErrorString, (Result, const char**)) \
    X(device_count, cuDeviceGetCount, (int*)) \
    X(device_get, cuDeviceGet, (Ordinal*, int)) \
    X(device_name, cuDeviceGetName, (char*, int, Ordinal)) \
    X(device_attribute, cuDeviceGetAttribute, (int*, int, Ordinal)) \
    X(device_memory, cuDeviceTotalMem_v2, (std::size_t*, Ordinal)) \
    X(context_retain, cuDevicePrimaryCtxRetain, (Context*, Ordinal)) \
    X(context_release, cuDevicePrimaryCtxRelease_v2, (Ordinal)) \
    X(context_push, cuCtxPushCurrent_v2, (Context)) \
    X(context_pop, cuCtxPopCurrent_v2, (Context*)) \
    X(stream_create, cuStreamCreate, (Stream*, unsigned)) \
    X(stream_destroy, cuStreamDestroy_v2, (Stream)) \
    X(stream_synchronize, cuStreamSynchronize, (Stream)) \
    X(allocate, cuMemAlloc_v2, (Address*, std::size_t)) \
    X(free, cuMemFree_v2, (Address)) \
    X(fill, cuMemsetD8Async, (Address, unsigned char, std::size_t, Stream)) \
    X(copy_to_device, cuMemcpyHtoDAsync_v2, (Address, const void*, std::size_t, Stream)) \
    X(copy_to_host, cuMemcpyDtoHAsync_v2, (void*, Address, std::size_t, Stream)) \
    X(module_load, cuModuleLoadData, (Module*, const void*)) \
    X(module_unload, cuModuleUnload, (Module)) \
    X(module_function, cuModuleGetFunction, (Function*, Module, const char*)) \
    X(function_attribute, cuFuncGetAttribute, (int*, int, Function)) \
    X(launch, cuLaunchKernel, (Function, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, \
                               unsigned, Stream, void**, void**)) \
    X(gl_devices, cuGLGetDevices_v2, (unsigned*, Ordinal*, unsigned, int)) \
    X(gl_register_buffer, cuGraphicsGLRegisterBuffer, (GraphicsResource*, unsigned, unsigned)) \
    X(unregister, cuGraphicsUnregisterResource, (GraphicsResource)) \
    X(map, cuGraphicsMapResources, (unsigned, GraphicsResource*, Stream)) \
    X(unmap, cuGraphicsUnmapResources, (unsigned, GraphicsResource*, Stream)) \
    X(mapped_pointer, cuGraphicsResourceGetMappedPointer_v2, (Address*, std::size_t*, GraphicsResource))
// clang-format on

/// The driver's entry points. It is opened at run time, so one binary runs with or without NVIDIA.
struct Api {
    /// Loads and starts the driver, or throws DeviceError.
    Api();

#define TRIPTYCH_DECLARE(name, symbol, parameters) Result(*name) parameters = nullptr;
    TRIPTYCH_CUDA_FUNCTIONS(TRIPTYCH_DECLARE)
#undef TRIPTYCH_DECLARE

    /// Throws DeviceError unless `result` is success. `doing` completes "CUDA failed while ...".
    void check(Result result, std::string_view doing) const;
};

}  // namespace triptych::cuda
