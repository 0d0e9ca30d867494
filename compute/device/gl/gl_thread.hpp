// The thread that makes all of the `gl` device's OpenGL calls.
#pragma once

#include <GL/glcorearb.h>

#include <optional>
#include <string_view>

#include "compute/common/worker.hpp"
#include "compute/device/gl/gl_context.hpp"

namespace triptych::gl {

// clang-format off
#define TRIPTYCH_GL_FUNCTIONS(X) \
    X(AttachShader, ATTACHSHADER) X(BindBuffer, BINDBUFFER) X(BindBufferBase, BINDBUFFERBASE) \
    X(BufferData, BUFFERDATA) X(BufferSubData, BUFFERSUBDATA) X(ClearBufferData, CLEARBUFFERDATA) \
    X(CompileShader, COMPILESHADER) X(CreateProgram, CREATEPROGRAM) X(CreateShader, CREATESHADER) \
    X(DeleteBuffers, DELETEBUFFERS) X(DeleteProgram, DELETEPROGRAM) X(DeleteShader, DELETESHADER) \
    X(DispatchCompute, DISPATCHCOMPUTE) X(Finish, FINISH) X(GenBuffers, GENBUFFERS) \
    X(GetBufferSubData, GETBUFFERSUBDATA) X(GetError, GETERROR) X(GetInteger64v, GETINTEGER64V) \
    X(GetProgramInfoLog, GETPROGRAMINFOLOG) X(GetProgramiv, GETPROGRAMIV) \
    X(GetShaderInfoLog, GETSHADERINFOLOG) X(GetShaderiv, GETSHADERIV) X(GetString, GETSTRING) \
    X(GetStringi, GETSTRINGI) X(LinkProgram, LINKPROGRAM) X(MemoryBarrier, MEMORYBARRIER) \
    X(ShaderBinary, SHADERBINARY) X(ShaderSource, SHADERSOURCE) \
    X(SpecializeShaderARB, SPECIALIZESHADERARB) X(UseProgram, USEPROGRAM)
// clang-format on

/// The entry points of one context. They are not the renderer's, which may belong to another driver.
struct Api {
    explicit Api(const ComputeContext& context);

#define TRIPTYCH_DECLARE_GL(name, capitals) PFNGL##capitals##PROC name = nullptr;
    TRIPTYCH_GL_FUNCTIONS(TRIPTYCH_DECLARE_GL)
#undef TRIPTYCH_DECLARE_GL

    [[nodiscard]] std::int64_t integer(GLenum what) const;
    [[nodiscard]] std::string text(GLenum what) const;
    [[nodiscard]] bool has_extension(std::string_view name) const;
};

/// A thread with a context of its own, so that any thread can use the device, and none loses its current
/// context.
class GlThread {
public:
    /// Throws DeviceError if there is no context to be had.
    explicit GlThread(const GlBinding& drawing);
    GlThread(const GlThread&) = delete;
    GlThread& operator=(const GlThread&) = delete;
    ~GlThread();

    [[nodiscard]] bool shares_with_drawing() const { return context_->is_shared(); }

    /// Runs `calls` on the thread and waits, and throws DeviceError if one failed. `doing` completes "OpenGL
    /// failed while
    /// ...".
    void call(std::string_view doing, const std::function<void(const Api&)>& calls);
    /// Runs `calls` on the thread and ignores failures, for use in destructors.
    void clean_up(const std::function<void(const Api&)>& calls);

private:
    void run(std::function<void()> job);

    std::optional<ComputeContext> context_;
    std::optional<Api> api_;
    std::mutex mutex_;
    Worker worker_{nullptr};
};

}  // namespace triptych::gl
