#include "compute/device/opencl/opencl_device.hpp"

#include <utility>

#include "compute/common/text.hpp"
#include "compute/device/kernel_cache.hpp"
#include "compute/device/kernel_device.hpp"
#include "compute/device/kernel_source.hpp"
#include "compute/device/opencl/discovery.hpp"
#include "compute/device/opencl/program_builder.hpp"

namespace triptych {
namespace opencl {
namespace {

/// What buffers and kernels need of their device.
struct Queue {
    const Api& api;
    cl_device_id device;
    cl_command_queue commands;
};

class ClBuffer final : public Buffer {
public:
    ClBuffer(const Api& api, cl_mem memory, std::size_t bytes)
        : Buffer(bytes), memory_(memory, api.clReleaseMemObject) {}

    static cl_mem of(const Buffer& buffer) { return dynamic_cast<const ClBuffer&>(buffer).memory_.get(); }

private:
    Handle<cl_mem> memory_;
};

/// `cl_khr_gl_sharing`. The caller finishes OpenGL's work before `acquire`.
class SharedGlBuffer final : public BorrowedBuffer {
public:
    SharedGlBuffer(const Queue& queue, cl_mem memory, std::size_t bytes)
        : queue_(queue), buffer_(queue.api, memory, bytes) {}

    Buffer& acquire() override {
        cl_mem memory = ClBuffer::of(buffer_);
        check(queue_.api.clEnqueueAcquireGLObjects(queue_.commands, 1, &memory, 0, nullptr, nullptr),
              "acquiring an OpenGL buffer");
        return buffer_;
    }

    void release() override {
        cl_mem memory = ClBuffer::of(buffer_);
        check(queue_.api.clEnqueueReleaseGLObjects(queue_.commands, 1, &memory, 0, nullptr, nullptr),
              "releasing an OpenGL buffer");
        check(queue_.api.clFinish(queue_.commands), "releasing an OpenGL buffer");
    }

private:
    Queue queue_;
    ClBuffer buffer_;
};

/// `CL_MEM_USE_HOST_PTR`. OpenCL promises the host current contents only while the buffer is mapped, so it
/// stays mapped for as long as OpenGL has it.
class HostPointerBuffer final : public BorrowedBuffer {
public:
    HostPointerBuffer(const Queue& queue, cl_mem memory, std::size_t bytes)
        : queue_(queue), buffer_(queue.api, memory, bytes) {}
    ~HostPointerBuffer() override {
        unmap();
        queue_.api.clFinish(queue_.commands);  // the memory goes away next
    }

    Buffer& acquire() override {
        check(unmap(), "unmapping a buffer");
        return buffer_;
    }

    void release() override {
        cl_int status = CL_SUCCESS;
        mapping_ = queue_.api.clEnqueueMapBuffer(queue_.commands, ClBuffer::of(buffer_), CL_TRUE, CL_MAP_READ,
                                                 0, buffer_.bytes(), 0, nullptr, nullptr, &status);
        check(status, "mapping a buffer");
    }

private:
    cl_int unmap() {
        if (mapping_ == nullptr) return CL_SUCCESS;
        return queue_.api.clEnqueueUnmapMemObject(queue_.commands, ClBuffer::of(buffer_),
                                                  std::exchange(mapping_, nullptr), 0, nullptr, nullptr);
    }

    Queue queue_;
    ClBuffer buffer_;
    void* mapping_ = nullptr;
};

class ClKernel final : public Kernel {
public:
    ClKernel(const Queue& queue, cl_program program, const char* name)
        : queue_(queue),
          kernel_(nullptr, queue.api.clReleaseKernel),
          doing_(std::string("launching ") + name) {
        cl_int status = CL_SUCCESS;
        kernel_.reset(queue.api.clCreateKernel(program, name, &status));
        check(status, std::string("looking up ") + name);
        check(queue.api.clGetKernelWorkGroupInfo(kernel_.get(), queue.device, CL_KERNEL_WORK_GROUP_SIZE,
                                                 sizeof max_group_size_, &max_group_size_, nullptr),
              "asking for a kernel's limits");
    }

    [[nodiscard]] unsigned max_group_size() const override { return static_cast<unsigned>(max_group_size_); }

private:
    void submit(LaunchShape shape, std::span<const KernelArgument> arguments) override {
        const Api& api = queue_.api;
        cl_uint index = 0;
        for (const KernelArgument& argument : arguments) {
            if (argument.buffer != nullptr) {
                cl_mem memory = ClBuffer::of(*argument.buffer);
                check(api.clSetKernelArg(kernel_.get(), index++, sizeof(cl_mem),
                                         static_cast<const void*>(&memory)),
                      doing_);
            } else {
                check(
                    api.clSetKernelArg(kernel_.get(), index++, argument.value.size(), argument.value.data()),
                    doing_);
            }
        }
        const std::size_t local = std::min<std::size_t>(shape.group_size, max_group_size_);
        const std::size_t global = local * shape.groups;
        check(api.clEnqueueNDRangeKernel(queue_.commands, kernel_.get(), 1, nullptr, &global, &local, 0,
                                         nullptr, nullptr),
              doing_);
    }

    Queue queue_;
    Handle<cl_kernel> kernel_;
    std::string doing_;
    std::size_t max_group_size_ = 1;
};

class ClProgram final : public Program {
public:
    ClProgram(const Queue& queue, Handle<cl_program> program) : queue_(queue), program_(std::move(program)) {}

    std::unique_ptr<Kernel> kernel(const char* name) override {
        return std::make_unique<ClKernel>(queue_, program_.get(), name);
    }

private:
    Queue queue_;
    Handle<cl_program> program_;
};

class ClDevice final : public KernelDevice {
public:
    ClDevice(const Api& api, const FoundDevice& found, const DeviceOptions& options)
        : KernelDevice(found.info),
          api_(api),
          id_(found.id),
          context_(create_sharing_context(api, found, options.gl, sharing_status_)),
          shares_with_gl_(context_ != nullptr),
          commands_(nullptr, api.clReleaseCommandQueue),
          report_(options.report_compiling) {
        cl_int status = CL_SUCCESS;
        if (!context_) {
            const std::array<cl_context_properties, 3> properties{
                CL_CONTEXT_PLATFORM, reinterpret_cast<cl_context_properties>(found.platform), 0};
            context_.reset(api.clCreateContext(properties.data(), 1, &id_, nullptr, nullptr, &status));
            check(status, "creating a context");
        }
        commands_.reset(api.clCreateCommandQueue(context_.get(), id_, 0, &status));
        check(status, "creating a command queue");
    }
    ~ClDevice() override { api_.clFinish(commands_.get()); }

    std::unique_ptr<Program> load(std::string_view source) override {
        const std::string text = assemble_source(source);
        // PoCL has a cache of its own. Asking it for a binary would compile every kernel once more, for any
        // group size, which takes three times as long as all the rest.
        if (lower_case(info().driver).find("pocl") != std::string::npos) return compile(text);

        const CacheEntry entry("opencl", info().name + info().driver + build_options + text);
        const std::optional<std::string> binary = entry.read();
        if (auto cached = load_binary(api_, context_.get(), id_, binary.value_or("")))
            return std::make_unique<ClProgram>(queue(), std::move(cached));
        const CompileNotice notice(report_, source, info());
        Handle<cl_program> built = build_program(api_, context_.get(), id_, text);
        entry.write(binary_of(api_, built.get()));
        return std::make_unique<ClProgram>(queue(), std::move(built));
    }

    /// Compiles without the cache. An editor makes a program at every pause, which would flood the cache.
    std::unique_ptr<Program> compile(const std::string& code) override {
        return std::make_unique<ClProgram>(queue(), build_program(api_, context_.get(), id_, code));
    }

    std::unique_ptr<Buffer> allocate(std::size_t bytes) override {
        bytes = std::max<std::size_t>(bytes, 16);  // OpenCL has no empty buffers
        cl_int status = CL_SUCCESS;
        cl_mem memory = api_.clCreateBuffer(context_.get(), CL_MEM_READ_WRITE, bytes, nullptr, &status);
        check(status, "allocating " + std::to_string(bytes) + " bytes");
        return std::make_unique<ClBuffer>(api_, memory, bytes);
    }

    void fill(Buffer& buffer, std::uint8_t value) override {
        check(api_.clEnqueueFillBuffer(commands_.get(), ClBuffer::of(buffer), &value, 1, 0, buffer.bytes(), 0,
                                       nullptr, nullptr),
              "filling a buffer");
    }

    void finish() override { check(api_.clFinish(commands_.get()), "running kernels"); }

    std::unique_ptr<BorrowedBuffer> borrow_host_memory(std::span<std::byte> memory) override {
        // A GPU's driver may be unable to pin another driver's mapping, so only processors take this path.
        if (info().is_gpu || !info().is_integrated) return nullptr;
        cl_mem wrapped = api_.clCreateBuffer(context_.get(), CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR,
                                             memory.size(), memory.data(), nullptr);
        return wrapped != nullptr ? std::make_unique<HostPointerBuffer>(queue(), wrapped, memory.size())
                                  : nullptr;
    }

    std::unique_ptr<BorrowedBuffer> borrow_gl_buffer(unsigned name, std::size_t bytes) override {
        check(sharing_status_, "creating a context that shares with OpenGL");
        if (!shares_with_gl_) return nullptr;
        cl_int status = CL_SUCCESS;
        cl_mem wrapped = api_.clCreateFromGLBuffer(context_.get(), CL_MEM_WRITE_ONLY, name, &status);
        check(status, "wrapping an OpenGL buffer");
        return std::make_unique<SharedGlBuffer>(queue(), wrapped, bytes);
    }

private:
    [[nodiscard]] Queue queue() const { return {api_, id_, commands_.get()}; }

    void copy_in(Buffer& buffer, std::size_t offset, std::span<const std::byte> bytes) override {
        check(api_.clEnqueueWriteBuffer(commands_.get(), ClBuffer::of(buffer), CL_TRUE, offset, bytes.size(),
                                        bytes.data(), 0, nullptr, nullptr),
              "copying to the device");
    }

    void copy_out(const Buffer& buffer, std::size_t offset, std::span<std::byte> bytes) override {
        check(api_.clEnqueueReadBuffer(commands_.get(), ClBuffer::of(buffer), CL_TRUE, offset, bytes.size(),
                                       bytes.data(), 0, nullptr, nullptr),
              "copying from the device");
    }

    Api api_;
    cl_device_id id_;
    cl_int sharing_status_ = CL_SUCCESS;
    Handle<cl_context> context_;
    bool shares_with_gl_;
    Handle<cl_command_queue> commands_;
    CompileReporter report_;
};

}  // namespace
}  // namespace opencl

std::vector<DeviceInfo> list_opencl_devices(const DeviceOptions& /*options*/) {
    try {
        std::vector<DeviceInfo> devices;
        for (const auto& found : opencl::find_devices(opencl::Api())) devices.push_back(found.info);
        return devices;
    } catch (const DeviceError& error) {
        return {{.kind = DeviceKind::opencl,
                 .id = "opencl",
                 .name = "OpenCL",
                 .reason = error.what(),
                 .remedy = "Install ocl-icd-libopencl1 and a driver: your GPU vendor's (nvidia-opencl-icd, "
                           "intel-opencl-icd, mesa-opencl-icd), or pocl-opencl-icd for the processor."}};
    }
}

std::shared_ptr<Device> open_opencl_device(std::size_t index, const DeviceOptions& options) {
    const opencl::Api api;
    return std::make_shared<opencl::ClDevice>(api, opencl::find_devices(api).at(index), options);
}

}  // namespace triptych
