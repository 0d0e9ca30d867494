#include "compute/device/cuda/cuda_device.hpp"

#include <fmt/core.h>

#include <iterator>
#include <optional>
#include <utility>

#include "compute/device/cuda/cuda_context.hpp"
#include "compute/device/cuda/nvrtc.hpp"
#include "compute/device/kernel_cache.hpp"
#include "compute/device/kernel_device.hpp"
#include "compute/device/kernel_source.hpp"

namespace triptych {
namespace cuda {
namespace {

class CudaBuffer : public Buffer {
public:
    CudaBuffer(Address address, std::size_t bytes) : Buffer(bytes), address_(address) {}

    static const Address& of(const Buffer& buffer) {
        return dynamic_cast<const CudaBuffer&>(buffer).address_;
    }

private:
    Address address_;
};

class OwnedBuffer final : public CudaBuffer {
public:
    OwnedBuffer(const PrimaryContext& context, Address address, std::size_t bytes)
        : CudaBuffer(address, bytes), context_(context) {}
    ~OwnedBuffer() override { context_.clean_up(context_.api().free, of(*this)); }

private:
    const PrimaryContext& context_;
};

/// Graphics interop. Mapping and unmapping order OpenGL's work against the stream's.
class RegisteredGlBuffer final : public BorrowedBuffer {
public:
    RegisteredGlBuffer(const PrimaryContext& context, GraphicsResource resource)
        : context_(context), resource_(resource) {}
    ~RegisteredGlBuffer() override { context_.clean_up(context_.api().unregister, resource_); }

    Buffer& acquire() override {
        const Api& api = context_.api();
        const PrimaryContext::Scope scope(context_);
        api.check(api.map(1, &resource_, context_.stream()), "mapping an OpenGL buffer");
        Address address = 0;  // each mapping may be somewhere else
        std::size_t bytes = 0;
        const Result result = api.mapped_pointer(&address, &bytes, resource_);
        if (result != success) api.unmap(1, &resource_, context_.stream());
        api.check(result, "mapping an OpenGL buffer");
        return mapping_.emplace(address, bytes);
    }

    void release() override {
        mapping_.reset();
        context_.call("unmapping an OpenGL buffer", context_.api().unmap, 1U, &resource_, context_.stream());
    }

private:
    const PrimaryContext& context_;
    GraphicsResource resource_;
    std::optional<CudaBuffer> mapping_;
};

class CudaKernel final : public Kernel {
public:
    CudaKernel(const PrimaryContext& context, Module module, const char* name)
        : context_(context), doing_(std::string("launching ") + name) {
        context.call(std::string("looking up ") + name, context.api().module_function, &function_, module,
                     name);
        context.call("asking for a kernel's limits", context.api().function_attribute, &max_group_size_,
                     function_max_threads, function_);
    }

    [[nodiscard]] unsigned max_group_size() const override { return static_cast<unsigned>(max_group_size_); }

private:
    static std::span<const std::byte> bytes_of(const KernelArgument& argument) {
        return argument.buffer != nullptr ? std::as_bytes(std::span(&CudaBuffer::of(*argument.buffer), 1))
                                          : argument.value;
    }

    void submit(LaunchShape shape, std::span<const KernelArgument> arguments) override {
        // The driver copies the values, and reads only as many pointers as the kernel has parameters. With
        // the values end to end, and their end and a null after the last, the tests' driver can check each
        // size and the count.
        values_.clear();
        pointers_.clear();
        for (const KernelArgument& argument : arguments)
            std::ranges::copy(bytes_of(argument), std::back_inserter(values_));
        std::byte* next = values_.data();
        for (const KernelArgument& argument : arguments)
            pointers_.push_back(std::exchange(next, next + bytes_of(argument).size()));
        pointers_.insert(pointers_.end(), {next, nullptr});
        const unsigned group_size = std::min(shape.group_size, static_cast<unsigned>(max_group_size_));
        context_.call(doing_, context_.api().launch, function_, shape.groups, 1U, 1U, group_size, 1U, 1U, 0U,
                      context_.stream(), pointers_.data(), nullptr);
    }

    const PrimaryContext& context_;
    std::string doing_;
    Function function_ = nullptr;
    int max_group_size_ = 1;
    std::vector<std::byte> values_;
    std::vector<void*> pointers_;
};

class CudaProgram final : public Program {
public:
    CudaProgram(const PrimaryContext& context, std::span<const char> image) : context_(context) {
        context.call("loading the kernels", context.api().module_load, &module_, image.data());
    }
    ~CudaProgram() override { context_.clean_up(context_.api().module_unload, module_); }

    std::unique_ptr<Kernel> kernel(const char* name) override {
        return std::make_unique<CudaKernel>(context_, module_, name);
    }

private:
    const PrimaryContext& context_;
    Module module_ = nullptr;
};

int attribute_of(const Api& api, Ordinal device, int which) {
    int value = 0;
    api.check(api.device_attribute(&value, which, device), "asking about a GPU");
    return value;
}

int capability_of(const Api& api, Ordinal device) {
    return 10 * attribute_of(api, device, attribute_capability_major) +
           attribute_of(api, device, attribute_capability_minor);
}

int version_of(const Api& api) {
    int version = 0;
    api.check(api.driver_version(&version), "asking about the driver");
    return version;
}

/// Whether the GPU drives the current OpenGL context. On a hybrid laptop, the other GPU may do that.
bool drives_gl(const Api& api, Ordinal device) {
    std::array<Ordinal, 16> devices{};
    unsigned count = 0;
    if (api.gl_devices(&count, devices.data(), devices.size(), gl_device_list_all) != success) return false;
    const auto drawing = std::span(devices).first(std::min<std::size_t>(count, devices.size()));
    return std::ranges::find(drawing, device) != drawing.end();
}

class CudaDevice final : public KernelDevice {
public:
    CudaDevice(const Api& api, Ordinal device, DeviceInfo info, CompileReporter report)
        : KernelDevice(std::move(info)),
          compiler_(capability_of(api, device), version_of(api)),
          context_(api, device),
          report_(std::move(report)) {}

    std::unique_ptr<Program> load(std::string_view source) override {
        const std::string text = assemble_source(source);
        const CacheEntry entry("cuda", compiler_.identity() + text);
        if (const std::optional<std::string> image = entry.read())
            return std::make_unique<CudaProgram>(context_, *image);
        // The notice covers loading too, which is when the driver compiles PTX.
        const CompileNotice notice(report_, source, info());
        const std::string image = compiler_.compile(text, source);
        entry.write(image);
        return std::make_unique<CudaProgram>(context_, image);
    }

    std::unique_ptr<Program> compile(const std::string& code) override {
        return std::make_unique<CudaProgram>(context_, compiler_.compile(code, "formula.cu"));
    }

    std::unique_ptr<Buffer> allocate(std::size_t bytes) override {
        bytes = std::max<std::size_t>(bytes, 16);  // CUDA has no empty buffers
        Address address = 0;
        context_.call(fmt::format("allocating {} bytes", bytes), api().allocate, &address, bytes);
        return std::make_unique<OwnedBuffer>(context_, address, bytes);
    }

    void fill(Buffer& buffer, std::uint8_t value) override {
        context_.call("filling a buffer", api().fill, CudaBuffer::of(buffer), value, buffer.bytes(),
                      context_.stream());
    }

    void finish() override { context_.call("running kernels", api().stream_synchronize, context_.stream()); }

    std::unique_ptr<BorrowedBuffer> borrow_host_memory(std::span<std::byte> /*memory*/) override {
        return nullptr;
    }

    std::unique_ptr<BorrowedBuffer> borrow_gl_buffer(unsigned name, std::size_t /*bytes*/) override {
        const PrimaryContext::Scope scope(context_);
        GraphicsResource resource = nullptr;
        if (!drives_gl(api(), context_.device())) return nullptr;
        api().check(api().gl_register_buffer(&resource, name, register_write_discard),
                    "registering an OpenGL buffer");
        return std::make_unique<RegisteredGlBuffer>(context_, resource);
    }

private:
    [[nodiscard]] const Api& api() const { return context_.api(); }

    void copy_in(Buffer& buffer, std::size_t offset, std::span<const std::byte> bytes) override {
        context_.call("copying to the device", api().copy_to_device, CudaBuffer::of(buffer) + offset,
                      bytes.data(), bytes.size(), context_.stream());
        finish();
    }

    void copy_out(const Buffer& buffer, std::size_t offset, std::span<std::byte> bytes) override {
        context_.call("copying from the device", api().copy_to_host, bytes.data(),
                      CudaBuffer::of(buffer) + offset, bytes.size(), context_.stream());
        finish();
    }

    Nvrtc compiler_;
    PrimaryContext context_;
    CompileReporter report_;
};

Ordinal ordinal_of(const Api& api, int index) {
    Ordinal device = 0;
    api.check(api.device_get(&device, index), "listing the GPUs");
    return device;
}

Speed reported_speed(const Api& api, Ordinal device) {
    // The driver does not report a multiprocessor's lanes, which follow from its compute capability.
    const int capability = capability_of(api, device);
    const int lanes = capability == 60 || (capability >= 70 && capability <= 80) ? 64 : 128;
    const double floats = 1e3 * attribute_of(api, device, attribute_kilohertz) * lanes *
                          attribute_of(api, device, attribute_multiprocessors);
    return {floats, floats / std::max(1, attribute_of(api, device, attribute_floats_per_double))};
}

DeviceInfo describe(const Api& api, int index, const DeviceOptions& options) {
    constexpr std::string_view doing = "asking about a GPU";
    const Ordinal device = ordinal_of(api, index);
    const auto attribute = [&](int which) { return attribute_of(api, device, which); };
    std::array<char, 256> name{};
    std::size_t memory = 0;
    api.check(api.device_name(name.data(), name.size() - 1, device), doing);
    api.check(api.device_memory(&memory, device), doing);
    const int driver = version_of(api);
    const int capability = capability_of(api, device);

    DeviceInfo info{.kind = DeviceKind::cuda,
                    .id = fmt::format("cuda:{}", index),
                    .name = name.data(),
                    .vendor = "NVIDIA",
                    .driver = fmt::format("CUDA {}.{}, sm_{}", driver / 1000, driver % 1000 / 10, capability),
                    .is_gpu = true,
                    .is_integrated = attribute(attribute_integrated) != 0,
                    .draws = options.gl.api != GlBinding::Api::none && drives_gl(api, device),
                    .compute_units = static_cast<unsigned>(attribute(attribute_multiprocessors)),
                    .memory_bytes = memory,
                    .speed = reported_speed(api, device)};
    try {
        info.driver += ", " + Nvrtc(capability, driver).name();
    } catch (const NoCompilerError& error) {
        info.reason = error.what();
        info.remedy = error.remedy;
    }
    info.available = info.reason.empty();
    return info;
}

}  // namespace
}  // namespace cuda

std::vector<DeviceInfo> list_cuda_devices(const DeviceOptions& options) {
    try {
        const cuda::Api api;
        int count = 0;
        api.check(api.device_count(&count), "counting the GPUs");
        if (count == 0) throw UnsupportedError("the NVIDIA driver finds no GPU");
        std::vector<DeviceInfo> devices(static_cast<std::size_t>(count));
        for (int index = 0; DeviceInfo & info : devices) info = cuda::describe(api, index++, options);
        return devices;
    } catch (const DeviceError& error) {
        std::string remedy =
            "CUDA needs an NVIDIA GPU and its driver (on Debian: nvidia-driver and libcuda1). nvidia-smi "
            "shows whether that sees the GPU.";
        // A driver that is there but fails most likely has a GPU, and `auto` should say why it does not use
        // that.
        const bool has_driver = dynamic_cast<const UnsupportedError*>(&error) == nullptr;
        if (has_driver)
            remedy = "Restart the machine if its NVIDIA driver was updated, or install a current one.";
        return {{.kind = DeviceKind::cuda,
                 .id = "cuda",
                 .name = "CUDA",
                 .vendor = "NVIDIA",
                 .reason = error.what(),
                 .remedy = remedy,
                 .is_gpu = has_driver}};
    }
}

std::shared_ptr<Device> open_cuda_device(std::size_t index, const DeviceOptions& options) {
    const cuda::Api api;
    const int number = static_cast<int>(index);
    return std::make_shared<cuda::CudaDevice>(api, cuda::ordinal_of(api, number),
                                              cuda::describe(api, number, options), options.report_compiling);
}

}  // namespace triptych
