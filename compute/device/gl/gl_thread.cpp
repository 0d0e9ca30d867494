#include "compute/device/gl/gl_thread.hpp"

#include <fmt/core.h>

#include "compute/common/error.hpp"

namespace triptych::gl {

Api::Api(const ComputeContext& context){
#define TRIPTYCH_BIND_GL(name, capitals) name = reinterpret_cast<decltype(name)>(context.find("gl" #name));
    TRIPTYCH_GL_FUNCTIONS(TRIPTYCH_BIND_GL)
#undef TRIPTYCH_BIND_GL
}

std::int64_t Api::integer(GLenum what) const {
    GLint64 value = 0;
    GetInteger64v(what, &value);
    return value;
}

std::string Api::text(GLenum what) const {
    const GLubyte* characters = GetString(what);
    return characters != nullptr ? reinterpret_cast<const char*>(characters) : "";
}

bool Api::has_extension(std::string_view name) const {
    for (auto i = static_cast<GLuint>(integer(GL_NUM_EXTENSIONS)); i-- > 0;) {
        if (name == reinterpret_cast<const char*>(GetStringi(GL_EXTENSIONS, i))) return true;
    }
    return false;
}

GlThread::GlThread(const GlBinding& drawing) {
    run([&] { api_.emplace(context_.emplace(drawing)); });
}

GlThread::~GlThread() {
    run([&] { context_.reset(); });
}

void GlThread::run(std::function<void()> job) {
    const std::scoped_lock lock(mutex_);
    worker_.start(std::move(job));
    worker_.collect();
}

void GlThread::call(std::string_view doing, const std::function<void(const Api&)>& calls) {
    run([&] {
        calls(*api_);
        const GLenum error = api_->GetError();
        if (error == GL_NO_ERROR) return;
        throw DeviceError(fmt::format("OpenGL failed while {} (error {:#x}): {}", doing, error,
                                      error == GL_OUT_OF_MEMORY
                                          ? "it is out of memory; use a smaller size or another device"
                                          : "try another device, or a newer driver"));
    });
}

void GlThread::clean_up(const std::function<void(const Api&)>& calls) {
    run([&] {
        calls(*api_);
        api_->GetError();
    });
}

}  // namespace triptych::gl
