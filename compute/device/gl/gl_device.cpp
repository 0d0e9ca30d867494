#include "compute/device/gl/gl_device.hpp"

#include <fmt/core.h>

#include "compute/device/gl/gl_thread.hpp"
#include "compute/device/kernel_device.hpp"

namespace triptych {
namespace gl {
namespace {

constexpr GLenum copy_target = GL_COPY_WRITE_BUFFER;

class NamedBuffer : public Buffer {
public:
    NamedBuffer(GLuint name, std::size_t bytes) : Buffer(bytes), name_(name) {}

    static GLuint of(const Buffer& buffer) { return dynamic_cast<const NamedBuffer&>(buffer).name_; }

private:
    GLuint name_;
};

GLuint generate_buffer(GlThread& thread) {
    GLuint name = 0;
    thread.call("making a buffer", [&](const Api& api) { api.GenBuffers(1, &name); });
    return name;
}

class GeneratedBuffer final : public NamedBuffer {
public:
    GeneratedBuffer(GlThread& thread, std::size_t bytes)
        : NamedBuffer(generate_buffer(thread), bytes), thread_(thread) {}
    ~GeneratedBuffer() override {
        thread_.clean_up([name = of(*this)](const Api& api) { api.DeleteBuffers(1, &name); });
    }

private:
    GlThread& thread_;
};

/// A buffer of the context that draws. The caller finishes that context's work before `acquire`.
class DrawingBuffer final : public BorrowedBuffer {
public:
    DrawingBuffer(Device& device, GLuint name, std::size_t bytes) : device_(device), buffer_(name, bytes) {}

    Buffer& acquire() override { return buffer_; }
    void release() override { device_.finish(); }

private:
    Device& device_;
    NamedBuffer buffer_;
};

/// A compute shader. Its first argument is a value, which becomes the uniform block at binding 0. The others
/// are buffers, at the bindings from 1 on. The shader has fixed the size of its groups.
class ComputeKernel final : public Kernel {
public:
    ComputeKernel(GlThread& thread, GLuint program)
        : thread_(thread), program_(program), inputs_(thread, 0) {}

    [[nodiscard]] unsigned max_group_size() const override { return 1024; }

    void submit(LaunchShape shape, std::span<const KernelArgument> arguments) override {
        // A block's size is a multiple of 16.
        std::vector<std::byte> inputs(arguments[0].value.begin(), arguments[0].value.end());
        inputs.resize((inputs.size() + 15) / 16 * 16);
        thread_.call("launching a kernel", [&](const Api& api) {
            api.UseProgram(program_);
            api.BindBufferBase(GL_UNIFORM_BUFFER, 0, NamedBuffer::of(inputs_));
            api.BufferData(GL_UNIFORM_BUFFER, std::ssize(inputs), inputs.data(), GL_STREAM_DRAW);
            for (GLuint i = 1; i < arguments.size(); ++i)
                api.BindBufferBase(GL_SHADER_STORAGE_BUFFER, i, NamedBuffer::of(*arguments[i].buffer));
            api.DispatchCompute(shape.groups, 1, 1);
            api.MemoryBarrier(GL_ALL_BARRIER_BITS);
            // A binding would keep a buffer alive that the drawing context deletes.
            for (GLuint i = 1; i < arguments.size(); ++i) api.BindBufferBase(GL_SHADER_STORAGE_BUFFER, i, 0);
        });
    }

private:
    GlThread& thread_;
    GLuint program_;
    GeneratedBuffer inputs_;
};

class ComputeProgram final : public Program {
public:
    ComputeProgram(GlThread& thread, const std::string& code) : thread_(thread) {
        thread.call("compiling a kernel", [&](const Api& api) { build(api, code); });
    }
    ~ComputeProgram() override {
        thread_.clean_up([&](const Api& api) { api.DeleteProgram(program_); });
    }

    std::unique_ptr<Kernel> kernel(const char* /*name*/) override {
        return std::make_unique<ComputeKernel>(thread_, program_);
    }

private:
    void build(const Api& api, const std::string& code) {
        const GLuint shader = api.CreateShader(GL_COMPUTE_SHADER);
        const char* start = code.c_str();
        if (code.starts_with("#version")) {
            api.ShaderSource(shader, 1, &start, nullptr);
            api.CompileShader(shader);
        } else {
            api.ShaderBinary(1, &shader, GL_SHADER_BINARY_FORMAT_SPIR_V_ARB, start,
                             static_cast<GLsizei>(code.size()));
            api.SpecializeShaderARB(shader, "main", 0, nullptr, nullptr);
        }
        std::array<char, 2048> log{};
        GLint status = GL_FALSE;
        api.GetShaderiv(shader, GL_COMPILE_STATUS, &status);
        api.GetShaderInfoLog(shader, log.size(), nullptr, log.data());
        if (status == GL_TRUE) {
            program_ = api.CreateProgram();
            api.AttachShader(program_, shader);
            api.LinkProgram(program_);
            api.GetProgramiv(program_, GL_LINK_STATUS, &status);
            api.GetProgramInfoLog(program_, log.size(), nullptr, log.data());
        }
        api.DeleteShader(shader);
        if (status == GL_TRUE) return;
        api.DeleteProgram(program_);
        api.GetError();
        throw DeviceError(fmt::format("the OpenGL driver could not compile the kernel: {}", log.data()));
    }

    GlThread& thread_;
    GLuint program_ = 0;
};

class GlDevice final : public KernelDevice {
public:
    GlDevice(std::unique_ptr<GlThread> thread, DeviceInfo info)
        : KernelDevice(std::move(info)), thread_(std::move(thread)) {}

    std::unique_ptr<Program> load(std::string_view source) override {
        throw UnsupportedError(fmt::format("gl runs only formulas in the kernel language, not {}", source));
    }

    std::unique_ptr<Program> compile(const std::string& code) override {
        return std::make_unique<ComputeProgram>(*thread_, code);
    }

    std::unique_ptr<Buffer> allocate(std::size_t bytes) override {
        require_room(bytes);
        auto buffer = std::make_unique<GeneratedBuffer>(*thread_, std::max<std::size_t>(bytes, 16));
        with_bound(*buffer, "allocating a buffer", [&](const Api& api) {
            api.BufferData(copy_target, static_cast<GLsizeiptr>(buffer->bytes()), nullptr, GL_DYNAMIC_COPY);
        });
        return buffer;
    }

    void fill(Buffer& buffer, std::uint8_t value) override {
        with_bound(buffer, "filling a buffer", [&](const Api& api) {
            api.ClearBufferData(copy_target, GL_R8UI, GL_RED_INTEGER, GL_UNSIGNED_BYTE, &value);
        });
    }

    void finish() override {
        thread_->call("running kernels", [](const Api& api) { api.Finish(); });
    }

    std::unique_ptr<BorrowedBuffer> borrow_host_memory(std::span<std::byte> /*memory*/) override {
        return nullptr;
    }

    std::unique_ptr<BorrowedBuffer> borrow_gl_buffer(unsigned name, std::size_t bytes) override {
        require_room(bytes);
        return thread_->shares_with_drawing() ? std::make_unique<DrawingBuffer>(*this, name, bytes) : nullptr;
    }

private:
    /// Refuses a buffer beyond the driver's limit, since a shader would not see all of it.
    void require_room(std::size_t bytes) const {
        if (bytes <= info().memory_bytes) return;
        throw UnsupportedError(
            fmt::format("gl takes buffers of at most {} MiB; use a smaller size or another device",
                        info().memory_bytes >> 20));
    }

    void with_bound(const Buffer& buffer, std::string_view doing,
                    const std::function<void(const Api&)>& calls) {
        thread_->call(doing, [&](const Api& api) {
            api.BindBuffer(copy_target, NamedBuffer::of(buffer));
            calls(api);
            api.BindBuffer(copy_target, 0);
        });
    }

    void copy_in(Buffer& buffer, std::size_t offset, std::span<const std::byte> bytes) override {
        with_bound(buffer, "copying to the device", [&](const Api& api) {
            api.BufferSubData(copy_target, static_cast<GLintptr>(offset), std::ssize(bytes), bytes.data());
        });
    }

    void copy_out(const Buffer& buffer, std::size_t offset, std::span<std::byte> bytes) override {
        with_bound(buffer, "copying from the device", [&](const Api& api) {
            api.GetBufferSubData(copy_target, static_cast<GLintptr>(offset), std::ssize(bytes), bytes.data());
        });
    }

    std::unique_ptr<GlThread> thread_;
};

constexpr std::string_view driver_remedy =
    "Install a current graphics driver, or libegl-mesa0 and libgl1-mesa-dri to run on the processor.";

DeviceInfo describe(GlThread& thread) {
    DeviceInfo info{.kind = DeviceKind::gl, .id = "gl"};
    thread.call("asking about the driver", [&](const Api& api) {
        info.name = api.text(GL_RENDERER);
        info.driver = "OpenGL " + api.text(GL_VERSION);
        info.cuts_loops = info.name.find("llvmpipe") != std::string::npos;
        info.vendor = api.text(GL_VENDOR);
        info.is_gpu = !draws_in_software(info.name);
        info.draws = thread.shares_with_drawing();
        info.has_long_integers = api.has_extension("GL_ARB_gpu_shader_int64");
        info.available = 10 * api.integer(GL_MAJOR_VERSION) + api.integer(GL_MINOR_VERSION) >= 43 &&
                         api.has_extension("GL_ARB_gl_spirv");
        if (info.available)
            info.memory_bytes = static_cast<std::uint64_t>(api.integer(GL_MAX_SHADER_STORAGE_BLOCK_SIZE));
    });
    if (info.available) return info;
    info.reason =
        fmt::format("it needs OpenGL 4.3 with GL_ARB_gl_spirv, and its driver offers {}", info.driver);
    info.remedy = driver_remedy;
    return info;
}

}  // namespace
}  // namespace gl

std::vector<DeviceInfo> list_gl_devices(const DeviceOptions& options) {
    try {
        gl::GlThread thread(options.gl);
        return {gl::describe(thread)};
    } catch (const DeviceError& error) {
        return {{.kind = DeviceKind::gl,
                 .id = "gl",
                 .name = "OpenGL",
                 .reason = error.what(),
                 .remedy = std::string(gl::driver_remedy)}};
    }
}

std::shared_ptr<Device> open_gl_device(std::size_t /*index*/, const DeviceOptions& options) {
    auto thread = std::make_unique<gl::GlThread>(options.gl);
    DeviceInfo info = gl::describe(*thread);
    return std::make_shared<gl::GlDevice>(std::move(thread), std::move(info));
}

bool draws_in_software(std::string_view renderer) {
    return std::ranges::any_of(std::array{"llvmpipe", "softpipe", "swrast"}, [&](const char* name) {
        return renderer.find(name) != std::string_view::npos;
    });
}

}  // namespace triptych
