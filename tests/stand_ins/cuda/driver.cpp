// libcuda.so.1 for tests: the driver API as cuda.h declares it, stricter than any real driver. A launch runs
// the kernel's PTX on the processor.
#pragma GCC visibility push(default)
#include <cudaGL.h>
#pragma GCC visibility pop

#include <cstring>

#include "tests/stand_ins/cuda/gpu.hpp"
#include "tests/stand_ins/gl_access.hpp"

using namespace triptych::stand_in;

namespace {

constexpr unsigned max_threads_in_block = 256;

enum class Needs : std::uint8_t {
    nothing,
    driver,
    context,
    context_even_if_lost,  ///< it cleans up, and then reports the loss
};

int number_setting(const char* name, int default_value) {
    return std::stoi(setting(name, std::to_string(default_value).c_str()));
}

int architecture() {
    return number_setting("CUDA_STAND_IN_SM", 89);
}

int driver_version() {
    return number_setting("CUDA_STAND_IN_DRIVER", 12020);
}

/// The first architecture of each generation up to Blackwell is for data centres, and has fast doubles.
int double_ratio() {
    const int usual = architecture() % 10 == 0 && architecture() <= 100 ? 2 : architecture() <= 75 ? 32 : 64;
    return number_setting("CUDA_STAND_IN_DOUBLE_RATIO", usual);
}

bool ruins_context(int code) {
    return code == CUDA_ERROR_ILLEGAL_ADDRESS || code == CUDA_ERROR_LAUNCH_TIMEOUT ||
           code == CUDA_ERROR_LAUNCH_FAILED;
}

/// Runs `work(gpu)`, which returns nothing or a result, unless the call is to fail.
template <typename Work>
CUresult enter(const char* function, Needs needs, Work work) {
    const std::scoped_lock lock(Referee::instance().mutex);
    Gpu& gpu = Gpu::instance();
    require(needs == Needs::nothing || gpu.is_started, std::string(function) + " came before cuInit");
    require(needs < Needs::context || (!Gpu::context_stack().empty() && gpu.context.retained > 0),
            std::string(function) + " needs a current context");
    if (const auto code = Referee::instance().interfere(function)) {
        if (!ruins_context(*code) || needs < Needs::context) return static_cast<CUresult>(*code);
        gpu.lost = static_cast<CUresult>(*code);
    }
    if (needs == Needs::context && gpu.lost != CUDA_SUCCESS) return gpu.lost;
    if constexpr (std::is_void_v<decltype(work(gpu))>) {
        work(gpu);
        return needs == Needs::context_even_if_lost ? gpu.lost : CUDA_SUCCESS;
    } else {
        return work(gpu);
    }
}

void require_ordinal(CUdevice device) {
    require(device == 41, "a device's number was used in place of its handle");
}

void require_launch_shape(std::array<unsigned, 3> grid, std::array<unsigned, 3> block,
                          unsigned shared_bytes) {
    require(grid[0] >= 1 && grid[0] <= INT32_MAX && block[0] >= 1 && block[0] <= max_threads_in_block,
            "a launch is beyond the limits");
    require(grid[1] * grid[2] * block[1] * block[2] == 1 && shared_bytes == 0,
            "only one dimension and static shared memory are simulated");
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)

CUresult cuInit(unsigned flags) {
    require(flags == 0, "cuInit takes no flags");
    return enter(__func__, Needs::nothing, [](Gpu& gpu) { gpu.is_started = true; });
}

CUresult cuDriverGetVersion(int* version) {
    return enter(__func__, Needs::nothing, [&](Gpu&) { *version = driver_version(); });
}

CUresult cuGetErrorString(CUresult error, const char** text) {
    *text = error == CUDA_ERROR_OUT_OF_MEMORY ? "out of memory (simulated)" : "a simulated error";
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetCount(int* count) {
    return enter(__func__, Needs::driver, [&](Gpu&) { *count = 1; });
}

CUresult cuDeviceGet(CUdevice* device, int index) {
    require(index == 0, "there is one device");
    return enter(__func__, Needs::driver, [&](Gpu&) { *device = 41; });
}

CUresult cuDeviceGetName(char* name, int length, CUdevice device) {
    require_ordinal(device);
    return enter(__func__, Needs::driver,
                 [&](Gpu&) { std::strncpy(name, "simulated NVIDIA GPU", static_cast<std::size_t>(length)); });
}

CUresult cuDeviceGetAttribute(int* value, CUdevice_attribute attribute, CUdevice device) {
    require_ordinal(device);
    const std::map<CUdevice_attribute, int> known{
        {CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, number_setting("CUDA_STAND_IN_UNITS", 24)},
        {CU_DEVICE_ATTRIBUTE_CLOCK_RATE, number_setting("CUDA_STAND_IN_KILOHERTZ", 2'460'000)},
        {CU_DEVICE_ATTRIBUTE_SINGLE_TO_DOUBLE_PRECISION_PERF_RATIO, double_ratio()},
        {CU_DEVICE_ATTRIBUTE_INTEGRATED, 0},
        {CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, architecture() / 10},
        {CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, architecture() % 10}};
    require(known.contains(attribute), "that attribute is not simulated");
    return enter(__func__, Needs::driver, [&](Gpu&) { *value = known.at(attribute); });
}

CUresult cuDeviceTotalMem(std::size_t* bytes, CUdevice device) {
    require_ordinal(device);
    return enter(__func__, Needs::driver, [&](Gpu&) { *bytes = std::size_t{4} << 30; });
}

CUresult cuDevicePrimaryCtxRetain(CUcontext* context, CUdevice device) {
    require_ordinal(device);
    return enter(__func__, Needs::driver, [&](Gpu& gpu) {
        ++gpu.context.retained;
        ++Referee::instance().live_objects;
        *context = &gpu.context;
    });
}

CUresult cuDevicePrimaryCtxRelease(CUdevice device) {
    require_ordinal(device);
    return enter(__func__, Needs::driver, [&](Gpu& gpu) {
        require(gpu.context.retained-- > 0, "a context was released that was not retained");
        const int left = --Referee::instance().live_objects;
        require(gpu.context.retained > 0 || left == 0, "objects were leaked with their context");
        if (gpu.context.retained == 0) gpu.lost = CUDA_SUCCESS;
    });
}

CUresult cuCtxPushCurrent(CUcontext context) {
    return enter(__func__, Needs::driver, [&](Gpu& gpu) {
        require(context == &gpu.context && context->retained > 0,
                "a context was pushed that is not retained");
        Gpu::context_stack().push_back(context);
    });
}

CUresult cuCtxPopCurrent(CUcontext* context) {
    return enter(__func__, Needs::driver, [&](Gpu&) {
        require(!Gpu::context_stack().empty(), "there is no context to pop");
        if (context != nullptr) *context = Gpu::context_stack().back();
        Gpu::context_stack().pop_back();
    });
}

CUresult cuStreamCreate(CUstream* stream, unsigned flags) {
    require(flags <= CU_STREAM_NON_BLOCKING, "unknown stream flags");
    return enter(__func__, Needs::context, [&](Gpu& gpu) { *stream = gpu.streams.add({}); });
}

CUresult cuStreamDestroy(CUstream stream) {
    return enter(__func__, Needs::context_even_if_lost, [&](Gpu& gpu) {
        require(gpu.streams[stream].arrivals.empty(), "a stream was destroyed with copies on their way");
        gpu.streams.remove(stream);
    });
}

CUresult cuStreamSynchronize(CUstream stream) {
    return enter(__func__, Needs::context_even_if_lost, [&](Gpu& gpu) { gpu.synchronize(stream); });
}

CUresult cuMemAlloc(CUdeviceptr* address, std::size_t bytes) {
    require(bytes != 0, "an allocation is empty");
    return enter(__func__, Needs::context, [&](Gpu& gpu) {
        *address = gpu.allocate(bytes, false);
        return *address != 0 ? CUDA_SUCCESS : CUDA_ERROR_OUT_OF_MEMORY;
    });
}

CUresult cuMemFree(CUdeviceptr address) {
    return enter(__func__, Needs::context_even_if_lost, [&](Gpu& gpu) {
        require(gpu.memory.contains(address) && !gpu.memory[address].is_mapping,
                "memory was freed that was not allocated");
        require(gpu.memory[address].last_used_in == nullptr, "memory was freed that a stream may still use");
        gpu.release(address);
    });
}

CUresult cuMemsetD8Async(CUdeviceptr address, unsigned char value, std::size_t bytes, CUstream stream) {
    return enter(__func__, Needs::context,
                 [&](Gpu& gpu) { std::ranges::fill(gpu.use(address, bytes, stream), std::byte{value}); });
}

CUresult cuMemcpyHtoDAsync(CUdeviceptr address, const void* from, std::size_t bytes, CUstream stream) {
    return enter(__func__, Needs::context,
                 [&](Gpu& gpu) { std::memcpy(gpu.use(address, bytes, stream).data(), from, bytes); });
}

CUresult cuMemcpyDtoHAsync(void* to, CUdeviceptr address, std::size_t bytes, CUstream stream) {
    return enter(__func__, Needs::context, [&](Gpu& gpu) {
        const std::span source = gpu.use(address, bytes, stream);
        std::vector copy(source.begin(), source.end());
        std::memset(to, static_cast<int>(garbage), bytes);
        stream->arrivals.emplace_back(
            [to, copy = std::move(copy)] { std::memcpy(to, copy.data(), copy.size()); });
    });
}

CUresult cuModuleLoadData(CUmodule* module, const void* image) {
    return enter(__func__, Needs::context, [&](Gpu& gpu) {
        const Image loaded(image);
        if (const CUresult refusal = loaded.refusal(driver_version(), architecture());
            refusal != CUDA_SUCCESS)
            return refusal;
        *module = gpu.modules.add({&loaded.code(), ptx::initial_variables(loaded.code().module), {}});
        return CUDA_SUCCESS;
    });
}

CUresult cuModuleUnload(CUmodule module) {
    return enter(__func__, Needs::context_even_if_lost, [&](Gpu& gpu) { gpu.modules.remove(module); });
}

CUresult cuModuleGetFunction(CUfunction* function, CUmodule module, const char* name) {
    return enter(__func__, Needs::context, [&](Gpu& gpu) {
        ptx::Kernel* kernel = gpu.modules[module].code->kernel(name);
        if (kernel == nullptr) return CUDA_ERROR_NOT_FOUND;
        *function = &module->functions.emplace_back(CUfunc_st{kernel, module->variables});
        return CUDA_SUCCESS;
    });
}

CUresult cuFuncGetAttribute(int* value, CUfunction_attribute attribute, CUfunction /*function*/) {
    require(attribute == CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, "that attribute is not simulated");
    return enter(__func__, Needs::context, [&](Gpu&) { *value = max_threads_in_block; });
}

/// The API passes no sizes, so a real driver reads as much as the PTX asks for, whatever is there. The
/// program ends its list with null and lays the values end to end, and this driver insists on both to check
/// their sizes.
CUresult cuLaunchKernel(CUfunction function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                        unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes,
                        CUstream stream, void** values, void** extra) {
    require_launch_shape({grid_x, grid_y, grid_z}, {block_x, block_y, block_z}, shared_bytes);
    require(values != nullptr && extra == nullptr, "only a list of arguments is simulated");
    return enter(__func__, Needs::context, [&](Gpu& gpu) {
        const auto has_it = [&](const CUmod_st& module) {
            return std::ranges::any_of(module.functions,
                                       [&](const CUfunc_st& known) { return &known == function; });
        };
        require(std::ranges::any_of(gpu.modules.all(), has_it), "the kernel's module is not loaded");
        const std::size_t count = function->kernel->parameters().size();
        ptx::Launch launch{grid_x, block_x};
        for (std::size_t i = 0; i < count; ++i) {
            const std::span value(static_cast<const std::byte*>(values[i]),
                                  function->kernel->parameters()[i].bytes);
            require(values[i] != nullptr && values[i + 1] != nullptr,
                    "there are fewer arguments than the PTX has parameters");
            require(values[i + 1] == value.data() + value.size(),
                    "argument " + std::to_string(i) + " has another size than its PTX parameter");
            launch.arguments.push_back(value);
        }
        require(values[count + 1] == nullptr, "there are more arguments than the PTX has parameters");
        gpu.run(*function, std::move(launch), stream);
    });
}

CUresult cuGLGetDevices(unsigned* count, CUdevice* devices, unsigned room, CUGLDeviceList list) {
    require(list == CU_GL_DEVICE_LIST_ALL && room >= 1, "only the whole list is simulated");
    return enter(__func__, Needs::driver, [&](Gpu&) {
        if (glGetString(GL_VERSION) == nullptr) return CUDA_ERROR_INVALID_GRAPHICS_CONTEXT;
        if (setting("CUDA_STAND_IN_GL", "") == "elsewhere") return CUDA_ERROR_NO_DEVICE;
        *count = 1;
        devices[0] = 41;
        return CUDA_SUCCESS;
    });
}

CUresult cuGraphicsGLRegisterBuffer(CUgraphicsResource* resource, GLuint name, unsigned flags) {
    return enter(__func__, Needs::context, [&](Gpu& gpu) {
        require(setting("CUDA_STAND_IN_GL", "") != "elsewhere",
                "a buffer was registered that is on another GPU");
        require(flags == CU_GRAPHICS_REGISTER_FLAGS_NONE || flags == CU_GRAPHICS_REGISTER_FLAGS_WRITE_DISCARD,
                "the kernels must be able to write");
        require(gl_buffer_size(name) != 0, "a buffer was registered that has no storage");
        *resource = gpu.resources.add(
            {name, gl_buffer_size(name), flags == CU_GRAPHICS_REGISTER_FLAGS_WRITE_DISCARD});
    });
}

CUresult cuGraphicsUnregisterResource(CUgraphicsResource resource) {
    return enter(__func__, Needs::context_even_if_lost, [&](Gpu& gpu) {
        require(gpu.resources[resource].mapping == 0 || gpu.lost != CUDA_SUCCESS ||
                    Referee::instance().has_refused("cuGraphicsUnmapResources"),
                "a buffer was unregistered while it was mapped");
        require(gl_buffer_size(resource->gl_name) == resource->bytes,
                "a buffer was resized while it was registered");
        if (resource->mapping != 0) gpu.release(resource->mapping);
        gpu.resources.remove(resource);
    });
}

CUresult cuGraphicsMapResources(unsigned count, CUgraphicsResource* resources, CUstream stream) {
    return enter(__func__, Needs::context, [&](Gpu& gpu) {
        for (CUgraphicsResource resource : std::span(resources, count)) {
            require(gpu.resources[resource].mapping == 0, "a buffer was mapped twice");
            require(gl_buffer_size(resource->gl_name) == resource->bytes,
                    "a buffer was resized while it was registered");
            resource->mapping = gpu.allocate(resource->bytes, true);
            const std::span mapped = gpu.use(resource->mapping, resource->bytes, stream);
            if (!resource->discards) std::ranges::copy(read_gl_buffer(resource->gl_name), mapped.begin());
            spoil_gl_buffer(resource->gl_name);
        }
    });
}

CUresult cuGraphicsResourceGetMappedPointer(CUdeviceptr* address, std::size_t* bytes,
                                            CUgraphicsResource resource) {
    return enter(__func__, Needs::context, [&](Gpu& gpu) {
        require(gpu.resources[resource].mapping != 0, "a buffer that is not mapped has no pointer");
        *address = resource->mapping;
        *bytes = resource->bytes;
    });
}

CUresult cuGraphicsUnmapResources(unsigned count, CUgraphicsResource* resources, CUstream stream) {
    return enter(__func__, Needs::context, [&](Gpu& gpu) {
        for (CUgraphicsResource resource : std::span(resources, count)) {
            require(gpu.resources[resource].mapping != 0, "a buffer was unmapped that is not mapped");
            require_untouched(resource->gl_name, resource->bytes);
            write_gl_buffer(resource->gl_name, gpu.use(resource->mapping, resource->bytes, stream));
            gpu.release(std::exchange(resource->mapping, 0));
        }
    });
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
