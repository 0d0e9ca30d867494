// A libGL.so.1 to preload, which makes Mesa's software OpenGL answer as a GPU's driver does. Like NVIDIA's,
// it gives exactly the version that was asked for; like Wayland, it has no config for pbuffers. Its settings:
//   GL_STAND_IN_VENDOR, GL_STAND_IN_RENDERER   its names
//   GL_STAND_IN_DOUBLES   `emulated` makes compute shaders with doubles very slow
//   GL_STAND_IN_GPUS      EGL lists so many GPUs, which CUDA numbers in reverse. Their displays are 1, 2 ...
#define EGL_NO_X11
#pragma GCC visibility push(default)
#include <EGL/egl.h>
#include <EGL/eglext.h>
#pragma GCC visibility pop
#include <GL/glcorearb.h>
#include <dlfcn.h>
#include <fmt/core.h>

#include <bit>
#include <set>
#include <thread>

#include "tests/stand_ins/referee.hpp"

namespace triptych::stand_in {
namespace {

using Version = std::pair<int, int>;

struct State {
    std::mutex mutex;
    std::map<void*, Version> versions;  // of contexts
    std::set<GLuint> shaders_with_doubles, programs_with_doubles;
};

/// Never destroyed, since calls may come until the process ends.
State& state() {
    static auto* const one = new State;
    return *one;
}

template <typename Function>
Function* below(const char* name) {
    return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

template <typename Function>
Function gl_below(const char* name) {
    return reinterpret_cast<Function>(below<decltype(eglGetProcAddress)>("eglGetProcAddress")(name));
}

/// EGL and GLX give these two attributes other numbers.
void* note_version(void* context, const int* attributes, int major_key, int minor_key, int end) {
    Version version{1, 0};
    for (; *attributes != end; attributes += 2) {
        if (attributes[0] == major_key) version.first = attributes[1];
        if (attributes[0] == minor_key) version.second = attributes[1];
    }
    const std::scoped_lock lock(state().mutex);
    state().versions[context] = version;
    return context;
}

Version current_version() {
    void* context = eglGetCurrentContext();
    if (context == nullptr) context = below<void*()>("glXGetCurrentContext")();
    const std::scoped_lock lock(state().mutex);
    const auto found = state().versions.find(context);
    return found != state().versions.end() ? found->second : Version{4, 5};
}

const GLubyte* get_string(GLenum name) {
    thread_local std::map<GLenum, std::string> answers;
    const auto [major, minor] = current_version();
    if (name == GL_VERSION) answers[name] = fmt::format("{}.{}.0 simulated", major, minor);
    if (name == GL_VENDOR) answers[name] = setting("GL_STAND_IN_VENDOR", "NVIDIA Corporation");
    if (name == GL_RENDERER) answers[name] = setting("GL_STAND_IN_RENDERER", "simulated GPU");
    return answers.contains(name) ? reinterpret_cast<const GLubyte*>(answers[name].c_str())
                                  : gl_below<PFNGLGETSTRINGPROC>("glGetString")(name);
}

template <typename Integer>
void get_integer(GLenum name, Integer* value) {
    gl_below<void (*)(GLenum, Integer*)>(sizeof(Integer) == 4 ? "glGetIntegerv" : "glGetInteger64v")(name,
                                                                                                     value);
    if (name == GL_MAJOR_VERSION) *value = current_version().first;
    if (name == GL_MINOR_VERSION) *value = current_version().second;
}

void shader_source(GLuint shader, GLsizei count, const GLchar* const* texts, const GLint* lengths) {
    gl_below<PFNGLSHADERSOURCEPROC>("glShaderSource")(shader, count, texts, lengths);
    const std::scoped_lock lock(state().mutex);
    state().shaders_with_doubles.erase(shader);
    if (lengths == nullptr && std::string_view(texts[0]).find(" double\n") != std::string_view::npos)
        state().shaders_with_doubles.insert(shader);
}

void attach_shader(GLuint program, GLuint shader) {
    gl_below<PFNGLATTACHSHADERPROC>("glAttachShader")(program, shader);
    const std::scoped_lock lock(state().mutex);
    state().programs_with_doubles.erase(program);
    if (state().shaders_with_doubles.contains(shader)) state().programs_with_doubles.insert(program);
}

void dispatch_compute(GLuint x, GLuint y, GLuint z) {
    require(current_version() >= Version{4, 3}, "compute shaders need a context of version 4.3");
    gl_below<PFNGLDISPATCHCOMPUTEPROC>("glDispatchCompute")(x, y, z);
    GLint program = 0;
    get_integer(GL_CURRENT_PROGRAM, &program);
    const std::scoped_lock lock(state().mutex);
    if (setting("GL_STAND_IN_DOUBLES", "") == "emulated" &&
        state().programs_with_doubles.contains(static_cast<GLuint>(program)))
        std::this_thread::sleep_for(std::chrono::milliseconds(500));
}

using GlxFinder = void*(const char*);

void* create_glx_context(void* display, void* config, void* share, int is_direct, const int* attributes) {
    const auto create = reinterpret_cast<decltype(&create_glx_context)>(
        below<GlxFinder>("glXGetProcAddressARB")("glXCreateContextAttribsARB"));
    return note_version(create(display, config, share, is_direct, attributes), attributes, 0x2091, 0x2092, 0);
}

std::intptr_t gpu_count() {
    return std::stol(setting("GL_STAND_IN_GPUS", "0"));
}

EGLBoolean query_devices(EGLint room, EGLDeviceEXT* devices, EGLint* count) {
    for (*count = 0; *count < std::min<std::intptr_t>(room, gpu_count()); ++*count)
        devices[*count] = std::bit_cast<EGLDeviceEXT>(std::intptr_t{*count} + 1);
    return EGL_TRUE;
}

const char* query_device_text(EGLDeviceEXT /*device*/, EGLint /*name*/) {
    return "EGL_NV_device_cuda";
}

EGLBoolean query_device_attribute(EGLDeviceEXT device, EGLint name, EGLAttrib* value) {
    *value = gpu_count() - std::bit_cast<std::intptr_t>(device);
    return name == EGL_CUDA_DEVICE_NV ? EGL_TRUE : EGL_FALSE;
}

/// Null for a function that is Mesa's own.
void* replacement(std::string_view name) {
    const auto entry = [](std::string_view key, auto* function) {
        return std::pair(key, reinterpret_cast<void*>(function));
    };
    std::map<std::string_view, void*> functions{entry("glGetString", get_string),
                                                entry("glGetIntegerv", get_integer<GLint>),
                                                entry("glGetInteger64v", get_integer<GLint64>),
                                                entry("glShaderSource", shader_source),
                                                entry("glAttachShader", attach_shader),
                                                entry("glDispatchCompute", dispatch_compute),
                                                entry("glXCreateContextAttribsARB", create_glx_context)};
    if (gpu_count() != 0) {
        functions.insert({entry("eglQueryDevicesEXT", query_devices),
                          entry("eglQueryDeviceStringEXT", query_device_text),
                          entry("eglQueryDeviceAttribEXT", query_device_attribute)});
    }
    return functions[name];
}

}  // namespace
}  // namespace triptych::stand_in

using namespace triptych::stand_in;

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)

extern "C" [[gnu::visibility("default")]] void* glXGetProcAddressARB(const char* name) {
    void* own = replacement(name);
    return own != nullptr ? own : below<GlxFinder>(__func__)(name);
}

__eglMustCastToProperFunctionPointerType eglGetProcAddress(const char* name) {
    void* own = replacement(name);
    return own != nullptr ? reinterpret_cast<void (*)()>(own)
                          : below<decltype(eglGetProcAddress)>(__func__)(name);
}

EGLDisplay eglGetPlatformDisplay(EGLenum platform, void* native, const EGLAttrib* attributes) {
    if (platform == EGL_PLATFORM_DEVICE_EXT && gpu_count() != 0) return native;
    return below<decltype(eglGetPlatformDisplay)>(__func__)(platform, native, attributes);
}

EGLBoolean eglChooseConfig(EGLDisplay display, const EGLint* wanted, EGLConfig* configs, EGLint room,
                           EGLint* count) {
    const EGLBoolean result =
        below<decltype(eglChooseConfig)>(__func__)(display, wanted, configs, room, count);
    for (; *wanted != EGL_NONE; wanted += 2) {
        if (wanted[0] == EGL_SURFACE_TYPE && (wanted[1] & EGL_PBUFFER_BIT) != 0) *count = 0;
    }
    return result;
}

EGLContext eglCreateContext(EGLDisplay display, EGLConfig config, EGLContext share,
                            const EGLint* attributes) {
    return note_version(below<decltype(eglCreateContext)>(__func__)(display, config, share, attributes),
                        attributes, EGL_CONTEXT_MAJOR_VERSION, EGL_CONTEXT_MINOR_VERSION, EGL_NONE);
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
