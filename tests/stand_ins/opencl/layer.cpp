// An OpenCL layer for tests. It gives the driver below it cl_khr_gl_sharing, and moves data between OpenGL,
// host memory and the device only where the specification promises to. OPENCL_STAND_IN says what it plays:
//   discrete    a GPU with memory of its own, which drives OpenGL (the default)
//   elsewhere   the same, while another GPU drives OpenGL
//   processor   a processor that keeps copies of host-pointer buffers
//   plain       nothing, but it spares Oclgrind two false alarms
// Oclgrind does not see a fill as initialising, and keeps the record of a released buffer for the next one.
// So fills become writes, and under `plain` buffers are never released.
// If OPENCL_STAND_IN_LAUNCHES names a file, the name of each kernel that is launched is added to it.
#define CL_TARGET_OPENCL_VERSION 120
#pragma GCC visibility push(default)
#include <CL/cl_layer.h>
#pragma GCC visibility pop
#include <EGL/egl.h>
#include <dlfcn.h>

#include <algorithm>
#include <cstring>
#include <fstream>
#include <set>
#include <utility>

#include "tests/stand_ins/gl_access.hpp"
#include "tests/stand_ins/referee.hpp"

namespace triptych::stand_in {
namespace {

struct Memory {
    enum class Holder : std::uint8_t { device, leaving_device, outside };

    std::size_t bytes = 0;
    cl_mem_flags flags = 0;
    unsigned gl_name = 0;       ///< if it is shared with OpenGL
    std::byte* host = nullptr;  ///< if it uses a host pointer
    /// Outside is OpenGL, or the host while it is mapped. A release is not done until its queue is finished.
    Holder holder = Holder::device;
    cl_command_queue queue = nullptr;  ///< that acquired it, or that has yet to finish unmapping it
};

struct Layer {
    /// Never destroyed, since calls may come until the process ends.
    static Layer& instance() {
        static auto* const layer = new Layer;
        return *layer;
    }

    Memory& operator[](cl_mem handle) {
        require(memory.contains(handle), "a buffer is unknown, or was released");
        return memory[handle];
    }

    cl_icd_dispatch below{};
    cl_icd_dispatch own{};
    std::map<cl_mem, Memory> memory;
    std::map<cl_context, bool> shares_with_gl;
    std::map<cl_kernel, std::map<cl_uint, cl_mem>> arguments;
    bool is_lost = false;
};

std::string role() {
    return setting("OPENCL_STAND_IN", "discrete");
}

template <typename Work>
cl_int enter(const char* function, Work work) {
    const std::scoped_lock lock(Referee::instance().mutex);
    Layer& layer = Layer::instance();
    if (const auto code = Referee::instance().interfere(function)) {
        layer.is_lost |= *code == CL_OUT_OF_RESOURCES && !layer.shares_with_gl.empty();
        return *code;
    }
    return layer.is_lost ? CL_OUT_OF_RESOURCES : work(layer);
}

/// `make(layer, status)` returns a new object, which the referee counts.
template <typename Object, typename Make>
Object create(const char* function, cl_int* status, Make make) {
    Object made = nullptr;
    const cl_int result = enter(function, [&](Layer& layer) {
        cl_int inner = CL_SUCCESS;
        made = make(layer, &inner);
        Referee::instance().live_objects += static_cast<int>(made != nullptr);
        return inner;
    });
    if (status != nullptr) *status = result;
    return made;
}

template <auto member, typename Object>
cl_int release(Object object) {
    const std::scoped_lock lock(Referee::instance().mutex);
    Layer& layer = Layer::instance();
    if constexpr (std::is_same_v<Object, cl_mem>) {
        const Memory& memory = layer[object];
        const bool is_given_back = (memory.holder == Memory::Holder::outside) == (memory.gl_name != 0);
        require(memory.host == nullptr || memory.queue == nullptr || layer.is_lost,
                "host memory may go away before its unmapping has finished");
        require(
            is_given_back || layer.is_lost || Referee::instance().has_refused("clEnqueueReleaseGLObjects"),
            "a buffer was released while it was acquired or mapped");
        require(memory.gl_name == 0 || gl_buffer_size(memory.gl_name) == memory.bytes,
                "a buffer was resized while it was shared");
        layer.memory.erase(object);
    } else if constexpr (std::is_same_v<Object, cl_kernel>) {
        layer.arguments.erase(object);
    } else if constexpr (std::is_same_v<Object, cl_context>) {
        layer.shares_with_gl.erase(object);
        layer.is_lost &= !layer.shares_with_gl.empty();
    }
    --Referee::instance().live_objects;
    return (layer.below.*member)(object);
}

cl_int answer(std::span<const std::byte> bytes, std::size_t room, void* value, std::size_t* size) {
    if (size != nullptr) *size = bytes.size();
    if (value != nullptr && room < bytes.size()) return CL_INVALID_VALUE;
    if (value != nullptr) std::ranges::copy(bytes, static_cast<std::byte*>(value));
    return CL_SUCCESS;
}

cl_int get_device_info(cl_device_id device, cl_device_info what, std::size_t room, void* value,
                       std::size_t* size) {
    const auto ask_below = Layer::instance().below.clGetDeviceInfo;
    if (what == CL_DEVICE_NAME || what == CL_DEVICE_EXTENSIONS) {
        std::string text(1 << 16, '\0');
        ask_below(device, what, text.size(), text.data(), nullptr);
        text = what == CL_DEVICE_NAME ? "simulated " + role() + " device"
                                      : text.substr(0, text.find('\0')) + " cl_khr_gl_sharing";
        return answer(std::as_bytes(std::span(text.c_str(), text.size() + 1)), room, value, size);
    }
    const cl_int status = ask_below(device, what, room, value, size);
    if (value == nullptr || role() == "processor") return status;
    if (what == CL_DEVICE_TYPE) *static_cast<cl_device_type*>(value) = CL_DEVICE_TYPE_GPU;
    if (what == CL_DEVICE_HOST_UNIFIED_MEMORY) *static_cast<cl_bool*>(value) = CL_FALSE;
    return status;
}

using Properties = std::map<cl_context_properties, cl_context_properties>;

/// Checks that they name the context that is current, through the binding that made it.
Properties read_properties(const cl_context_properties* list) {
    Properties properties;
    for (; list != nullptr && *list != 0; list += 2) properties[list[0]] = list[1];
    require(properties.contains(CL_CONTEXT_PLATFORM), "the properties name no platform");
    if (!properties.contains(CL_GL_CONTEXT_KHR)) return properties;
    const auto number = [](const void* handle) { return reinterpret_cast<cl_context_properties>(handle); };
    Properties wanted{{CL_CONTEXT_PLATFORM, properties[CL_CONTEXT_PLATFORM]}};
    if (eglGetCurrentContext() != EGL_NO_CONTEXT) {
        wanted.insert({{CL_GL_CONTEXT_KHR, number(eglGetCurrentContext())},
                       {CL_EGL_DISPLAY_KHR, number(eglGetCurrentDisplay())}});
    } else {
        void* glx = dlopen("libGLX.so.0", RTLD_LAZY);
        const auto ask = [&](const char* name) {
            return number(reinterpret_cast<void* (*)()>(dlsym(glx, name))());
        };
        wanted.insert({{CL_GL_CONTEXT_KHR, ask("glXGetCurrentContext")},
                       {CL_GLX_DISPLAY_KHR, ask("glXGetCurrentDisplay")}});
    }
    require(properties == wanted, "the properties do not describe the current OpenGL context");
    return properties;
}

cl_int get_gl_context_info(const cl_context_properties* list, cl_gl_context_info what, std::size_t room,
                           void* value, std::size_t* size) {
    require(what == CL_CURRENT_DEVICE_FOR_GL_CONTEXT_KHR, "only the current device is simulated");
    return enter("clGetGLContextInfoKHR", [&](Layer& layer) {
        cl_device_id device = nullptr;
        layer.below.clGetDeviceIDs(
            // NOLINTNEXTLINE(performance-no-int-to-ptr)
            reinterpret_cast<cl_platform_id>(read_properties(list)[CL_CONTEXT_PLATFORM]), CL_DEVICE_TYPE_ALL,
            1, &device, nullptr);
        return answer(std::as_bytes(std::span(&device, role() == "elsewhere" ? 0 : 1)), room, value, size);
    });
}

void* get_extension_function(cl_platform_id platform, const char* name) {
    if (std::string_view(name) == "clGetGLContextInfoKHR")
        return reinterpret_cast<void*>(&get_gl_context_info);
    return Layer::instance().below.clGetExtensionFunctionAddressForPlatform(platform, name);
}

cl_context create_context(const cl_context_properties* list, cl_uint count, const cl_device_id* devices,
                          void(CL_CALLBACK* notify)(const char*, const void*, std::size_t, void*), void* data,
                          cl_int* status) {
    return create<cl_context>("clCreateContext", status, [&](Layer& layer, cl_int* inner) {
        Properties properties = read_properties(list);
        require(!properties.contains(CL_GL_CONTEXT_KHR) || role() != "elsewhere",
                "the device does not drive that OpenGL context");
        const std::array<cl_context_properties, 3> plain{CL_CONTEXT_PLATFORM, properties[CL_CONTEXT_PLATFORM],
                                                         0};
        cl_context context = layer.below.clCreateContext(plain.data(), count, devices, notify, data, inner);
        layer.shares_with_gl[context] = properties.contains(CL_GL_CONTEXT_KHR);
        return context;
    });
}

/// Never in the host's memory.
cl_mem add_memory(Layer& layer, cl_context context, const Memory& memory, cl_int* status) {
    std::vector contents(memory.bytes, garbage);
    if (memory.host != nullptr) contents.assign(memory.host, memory.host + memory.bytes);
    cl_mem handle =
        layer.below.clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, memory.bytes, contents.data(), status);
    if (handle != nullptr) layer.memory[handle] = memory;
    return handle;
}

cl_mem create_buffer(cl_context context, cl_mem_flags flags, std::size_t bytes, void* host, cl_int* status) {
    require(bytes != 0 && (host != nullptr) == ((flags & CL_MEM_USE_HOST_PTR) != 0),
            "a buffer is empty, or its flags do not fit its pointer");
    return create<cl_mem>("clCreateBuffer", status, [&](Layer& layer, cl_int* inner) {
        return add_memory(layer, context, {bytes, flags, 0, static_cast<std::byte*>(host)}, inner);
    });
}

cl_mem create_from_gl_buffer(cl_context context, cl_mem_flags flags, cl_GLuint name, cl_int* status) {
    return create<cl_mem>("clCreateFromGLBuffer", status, [&](Layer& layer, cl_int* inner) {
        require(layer.shares_with_gl[context], "the context was not made from OpenGL's");
        require(flags == CL_MEM_WRITE_ONLY || flags == CL_MEM_READ_WRITE,
                "the kernels must be able to write");
        require(gl_buffer_size(name) != 0, "a buffer was shared that has no storage");
        return add_memory(layer, context,
                          {gl_buffer_size(name), flags, name, nullptr, Memory::Holder::outside}, inner);
    });
}

void require_on_device(Layer& layer, cl_mem handle) {
    require(layer[handle].holder == Memory::Holder::device,
            "the device used a buffer that is not acquired, or is mapped");
}

cl_int acquire_gl_objects(cl_command_queue queue, cl_uint count, const cl_mem* handles, cl_uint,
                          const cl_event*, cl_event*) {
    return enter("clEnqueueAcquireGLObjects", [&](Layer& layer) {
        for (cl_mem handle : std::span(handles, count)) {
            Memory& memory = layer[handle];
            require(memory.gl_name != 0 && memory.holder == Memory::Holder::outside,
                    "a buffer was acquired twice");
            memory.holder = Memory::Holder::device;
            memory.queue = queue;
            // A kernel may not read a write-only buffer, so it finds nothing there.
            const auto contents = memory.flags == CL_MEM_WRITE_ONLY ? std::vector(memory.bytes, garbage)
                                                                    : read_gl_buffer(memory.gl_name);
            layer.below.clEnqueueWriteBuffer(queue, handle, CL_TRUE, 0, memory.bytes, contents.data(), 0,
                                             nullptr, nullptr);
            spoil_gl_buffer(memory.gl_name);
        }
        return CL_SUCCESS;
    });
}

cl_int release_gl_objects(cl_command_queue queue, cl_uint count, const cl_mem* handles, cl_uint,
                          const cl_event*, cl_event*) {
    return enter("clEnqueueReleaseGLObjects", [&](Layer& layer) {
        for (cl_mem handle : std::span(handles, count)) {
            require_on_device(layer, handle);
            require(layer[handle].queue == queue, "a buffer was released by a queue that did not acquire it");
            layer[handle].holder = Memory::Holder::leaving_device;
        }
        return CL_SUCCESS;
    });
}

cl_int finish(cl_command_queue queue) {
    return enter("clFinish", [&](Layer& layer) {
        for (auto& [handle, memory] : layer.memory) {
            if (memory.host != nullptr && memory.queue == queue) memory.queue = nullptr;
            if (memory.holder != Memory::Holder::leaving_device || memory.queue != queue) continue;
            std::vector<std::byte> contents(memory.bytes);
            layer.below.clEnqueueReadBuffer(queue, handle, CL_TRUE, 0, memory.bytes, contents.data(), 0,
                                            nullptr, nullptr);
            require_untouched(memory.gl_name, memory.bytes);
            write_gl_buffer(memory.gl_name, contents);
            memory.holder = Memory::Holder::outside;
        }
        return layer.below.clFinish(queue);
    });
}

void* map_buffer(cl_command_queue queue, cl_mem handle, cl_bool blocks, cl_map_flags flags,
                 std::size_t offset, std::size_t bytes, cl_uint, const cl_event*, cl_event*, cl_int* status) {
    void* mapping = nullptr;
    *status = enter("clEnqueueMapBuffer", [&](Layer& layer) {
        Memory& memory = layer[handle];
        require(memory.host != nullptr && blocks == CL_TRUE && flags == CL_MAP_READ &&
                    offset + bytes <= memory.bytes,
                "only blocking maps that read a host pointer are simulated");
        require_on_device(layer, handle);
        memory.holder = Memory::Holder::outside;
        mapping = memory.host + offset;
        return layer.below.clEnqueueReadBuffer(queue, handle, CL_TRUE, offset, bytes, mapping, 0, nullptr,
                                               nullptr);
    });
    return mapping;
}

cl_int unmap(cl_command_queue queue, cl_mem handle, void* mapping, cl_uint, const cl_event*, cl_event*) {
    return enter("clEnqueueUnmapMemObject", [&](Layer& layer) {
        Memory& memory = layer[handle];
        require(memory.holder == Memory::Holder::outside && mapping == memory.host,
                "a buffer was unmapped that is not mapped");
        memory.holder = Memory::Holder::device;
        memory.queue = queue;
        std::fill_n(memory.host, memory.bytes, garbage);
        return CL_SUCCESS;
    });
}

cl_int set_argument(cl_kernel kernel, cl_uint index, std::size_t bytes, const void* value) {
    return enter("clSetKernelArg", [&](Layer& layer) {
        cl_mem handle = nullptr;
        if (bytes == sizeof(cl_mem)) std::memcpy(static_cast<void*>(&handle), value, bytes);
        layer.arguments[kernel][index] = layer.memory.contains(handle) ? handle : nullptr;
        return layer.below.clSetKernelArg(kernel, index, bytes, value);
    });
}

cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const std::size_t* offset,
              const std::size_t* global, const std::size_t* local, cl_uint waits, const cl_event* wait_list,
              cl_event* event) {
    return enter("clEnqueueNDRangeKernel", [&](Layer& layer) {
        require(dimensions == 1 && *local <= 256 && *global % *local == 0,
                "a launch is beyond what every GPU takes");
        for (const auto& argument : layer.arguments[kernel]) {
            if (argument.second != nullptr) require_on_device(layer, argument.second);
        }
        if (const std::string log = setting("OPENCL_STAND_IN_LAUNCHES", ""); !log.empty()) {
            std::string name(256, '\0');
            layer.below.clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, name.size(), name.data(), nullptr);
            std::ofstream(log, std::ios::app) << name.substr(0, name.find('\0')) << '\n';
        }
        return layer.below.clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local, waits,
                                                  wait_list, event);
    });
}

cl_int fill_by_writing(cl_command_queue queue, cl_mem handle, const void* pattern, std::size_t pattern_bytes,
                       std::size_t offset, std::size_t bytes, cl_uint waits, const cl_event* wait_list,
                       cl_event* event) {
    require(pattern_bytes == 1, "only fills with one byte are simulated");
    const std::vector contents(bytes, *static_cast<const std::byte*>(pattern));
    return Layer::instance().own.clEnqueueWriteBuffer(queue, handle, CL_TRUE, offset, bytes, contents.data(),
                                                      waits, wait_list, event);
}

/// A call that passes to the driver below, and that can be made to fail.
#define PASS_CREATE(name, Object)                                                      \
    own.name = [](auto... all) {                                                       \
        return create<Object>(#name, std::get<sizeof...(all) - 1>(std::tuple(all...)), \
                              [&](Layer& layer, cl_int* inner) {                       \
                                  std::tuple arguments(all...);                        \
                                  std::get<sizeof...(all) - 1>(arguments) = inner;     \
                                  return std::apply(layer.below.name, arguments);      \
                              });                                                      \
    }
#define PASS_COPY(name)                                                  \
    own.name = [](cl_command_queue queue, cl_mem handle, auto... rest) { \
        return enter(#name, [&](Layer& layer) {                          \
            require_on_device(layer, handle);                            \
            return layer.below.name(queue, handle, rest...);             \
        });                                                              \
    }

void intercept(cl_icd_dispatch& own) {
    own.clEnqueueFillBuffer = fill_by_writing;
    own.clEnqueueNDRangeKernel = launch;
    if (role() == "plain") {
        own.clReleaseMemObject = [](cl_mem) { return CL_SUCCESS; };
        return;
    }
    own.clGetDeviceInfo = get_device_info;
    own.clGetExtensionFunctionAddressForPlatform = get_extension_function;
    own.clCreateContext = create_context;
    own.clCreateBuffer = create_buffer;
    own.clCreateFromGLBuffer = create_from_gl_buffer;
    own.clEnqueueAcquireGLObjects = acquire_gl_objects;
    own.clEnqueueReleaseGLObjects = release_gl_objects;
    own.clFinish = finish;
    own.clEnqueueMapBuffer = map_buffer;
    own.clEnqueueUnmapMemObject = unmap;
    own.clSetKernelArg = set_argument;
    // NOLINTBEGIN(readability-non-const-parameter)
    PASS_CREATE(clCreateCommandQueue, cl_command_queue);
    PASS_CREATE(clCreateProgramWithSource, cl_program);
    PASS_CREATE(clCreateProgramWithBinary, cl_program);
    PASS_CREATE(clCreateKernel, cl_kernel);
    // NOLINTEND(readability-non-const-parameter)
    PASS_COPY(clEnqueueReadBuffer);
    PASS_COPY(clEnqueueWriteBuffer);
    own.clReleaseContext = release<&cl_icd_dispatch::clReleaseContext>;
    own.clReleaseCommandQueue = release<&cl_icd_dispatch::clReleaseCommandQueue>;
    own.clReleaseProgram = release<&cl_icd_dispatch::clReleaseProgram>;
    own.clReleaseKernel = release<&cl_icd_dispatch::clReleaseKernel>;
    own.clReleaseMemObject = release<&cl_icd_dispatch::clReleaseMemObject>;
}

}  // namespace
}  // namespace triptych::stand_in

cl_int clGetLayerInfo(cl_layer_info param_name, std::size_t param_value_size, void* param_value,
                      std::size_t* param_value_size_ret) {
    constexpr std::array<cl_layer_api_version, 1> version{CL_LAYER_API_VERSION_100};
    if (param_name != CL_LAYER_API_VERSION) return CL_INVALID_VALUE;
    return triptych::stand_in::answer(std::as_bytes(std::span(version)), param_value_size, param_value,
                                      param_value_size_ret);
}

cl_int clInitLayer(cl_uint num_entries, const cl_icd_dispatch* target_dispatch, cl_uint* num_entries_ret,
                   const cl_icd_dispatch** layer_dispatch_ret) {
    auto& layer = triptych::stand_in::Layer::instance();
    *num_entries_ret = std::min<cl_uint>(num_entries, sizeof(cl_icd_dispatch) / sizeof(void*));
    std::memcpy(&layer.below, target_dispatch, *num_entries_ret * sizeof(void*));
    layer.own = layer.below;
    triptych::stand_in::intercept(layer.own);
    *layer_dispatch_ret = &layer.own;
    return CL_SUCCESS;
}
