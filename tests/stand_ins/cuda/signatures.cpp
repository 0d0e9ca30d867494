// The program declares the driver API itself, so that it builds without the toolkit. This holds it to the
// real one.
#include <cudaGLTypedefs.h>
#include <cudaTypedefs.h>

#include <string_view>
#include <type_traits>

#include "compute/device/cuda/cuda_api.hpp"

namespace triptych::cuda {
namespace {

/// The program passes the driver's enumerations as `int`.
template <typename T>
using AsPassed = std::conditional_t<std::is_enum_v<T> && sizeof(T) == sizeof(int), int, T>;

template <typename Returned, typename... Parameters>
auto as_passed(Returned (*)(Parameters...)) -> AsPassed<Returned> (*)(AsPassed<Parameters>...);

// Each symbol that is bound has that signature in the headers.
#define CHECK_SYMBOL(name, symbol, parameters) \
    static_assert(std::is_same_v<decltype(Api::name), decltype(as_passed(&::symbol))>, #symbol);
TRIPTYCH_CUDA_FUNCTIONS(CHECK_SYMBOL)

// And it is the version of the function that the program was written for.
#define CHECK_VERSION(name, version) \
    static_assert(std::is_same_v<decltype(Api::name), decltype(as_passed(PFN_##version()))>, #version)
CHECK_VERSION(init, cuInit_v2000);
CHECK_VERSION(driver_version, cuDriverGetVersion_v2020);
CHECK_VERSION(error_string, cuGetErrorString_v6000);
CHECK_VERSION(device_count, cuDeviceGetCount_v2000);
CHECK_VERSION(device_get, cuDeviceGet_v2000);
CHECK_VERSION(device_name, cuDeviceGetName_v2000);
CHECK_VERSION(device_attribute, cuDeviceGetAttribute_v2000);
CHECK_VERSION(device_memory, cuDeviceTotalMem_v3020);
CHECK_VERSION(context_retain, cuDevicePrimaryCtxRetain_v7000);
CHECK_VERSION(context_release, cuDevicePrimaryCtxRelease_v11000);
CHECK_VERSION(context_push, cuCtxPushCurrent_v4000);
CHECK_VERSION(context_pop, cuCtxPopCurrent_v4000);
CHECK_VERSION(stream_create, cuStreamCreate_v2000);
CHECK_VERSION(stream_destroy, cuStreamDestroy_v4000);
CHECK_VERSION(stream_synchronize, cuStreamSynchronize_v2000);
CHECK_VERSION(allocate, cuMemAlloc_v3020);
CHECK_VERSION(free, cuMemFree_v3020);
CHECK_VERSION(fill, cuMemsetD8Async_v3020);
CHECK_VERSION(copy_to_device, cuMemcpyHtoDAsync_v3020);
CHECK_VERSION(copy_to_host, cuMemcpyDtoHAsync_v3020);
CHECK_VERSION(module_load, cuModuleLoadData_v2000);
CHECK_VERSION(module_unload, cuModuleUnload_v2000);
CHECK_VERSION(module_function, cuModuleGetFunction_v2000);
CHECK_VERSION(function_attribute, cuFuncGetAttribute_v2020);
CHECK_VERSION(launch, cuLaunchKernel_v4000);
CHECK_VERSION(gl_devices, cuGLGetDevices_v6050);
CHECK_VERSION(gl_register_buffer, cuGraphicsGLRegisterBuffer_v3000);
CHECK_VERSION(unregister, cuGraphicsUnregisterResource_v3000);
CHECK_VERSION(map, cuGraphicsMapResources_v3000);
CHECK_VERSION(unmap, cuGraphicsUnmapResources_v3000);
CHECK_VERSION(mapped_pointer, cuGraphicsResourceGetMappedPointer_v3020);

static_assert(success == CUDA_SUCCESS);
static_assert(error_out_of_memory == CUDA_ERROR_OUT_OF_MEMORY);
static_assert(error_no_device == CUDA_ERROR_NO_DEVICE);
static_assert(error_no_binary_for_gpu == CUDA_ERROR_NO_BINARY_FOR_GPU);
static_assert(error_invalid_image == CUDA_ERROR_INVALID_IMAGE);
static_assert(error_unsupported_ptx_version == CUDA_ERROR_UNSUPPORTED_PTX_VERSION);
static_assert(error_launch_timeout == CUDA_ERROR_LAUNCH_TIMEOUT);
static_assert(attribute_kilohertz == CU_DEVICE_ATTRIBUTE_CLOCK_RATE);
static_assert(attribute_floats_per_double == CU_DEVICE_ATTRIBUTE_SINGLE_TO_DOUBLE_PRECISION_PERF_RATIO);
static_assert(attribute_multiprocessors == CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT);
static_assert(attribute_integrated == CU_DEVICE_ATTRIBUTE_INTEGRATED);
static_assert(attribute_capability_major == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR);
static_assert(attribute_capability_minor == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
static_assert(function_max_threads == CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
static_assert(gl_device_list_all == CU_GL_DEVICE_LIST_ALL);
static_assert(stream_non_blocking == CU_STREAM_NON_BLOCKING);
static_assert(register_write_discard == CU_GRAPHICS_REGISTER_FLAGS_WRITE_DISCARD);

}  // namespace
}  // namespace triptych::cuda
