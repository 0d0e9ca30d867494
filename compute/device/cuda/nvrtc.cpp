#include "compute/device/cuda/nvrtc.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <vector>

#include "compute/common/shared_library.hpp"

namespace triptych::cuda {
namespace {

/// The part of NVRTC that is used, declared here so that the program builds without the toolkit. 0 is
/// success.
struct Nvrtc {
    using Handle = void*;

    /// What a program holds, which is asked for in two calls.
    struct Product {
        int (*size)(Handle, std::size_t*) = nullptr;
        int (*get)(Handle, char*) = nullptr;

        [[nodiscard]] std::string of(Handle program) const {
            std::size_t bytes = 0;
            std::string text(size(program, &bytes) == 0 ? bytes : 0, '\0');
            return !text.empty() && get(program, text.data()) == 0 ? text : "";
        }
    };

    explicit Nvrtc(const SharedLibrary& library) {
        library.bind(count_architectures, "nvrtcGetNumSupportedArchs");
        library.bind(list_architectures, "nvrtcGetSupportedArchs");
        library.bind(create, "nvrtcCreateProgram");
        library.bind(destroy, "nvrtcDestroyProgram");
        library.bind(compile, "nvrtcCompileProgram");
        library.bind(log.size, "nvrtcGetProgramLogSize");
        library.bind(log.get, "nvrtcGetProgramLog");
        library.bind(cubin.size, "nvrtcGetCUBINSize");
        library.bind(cubin.get, "nvrtcGetCUBIN");
        library.bind(ptx.size, "nvrtcGetPTXSize");
        library.bind(ptx.get, "nvrtcGetPTX");
    }

    /// The newest that it knows and that the GPU runs, or 0.
    [[nodiscard]] int architecture_for(int capability) const {
        int count = 0;
        count_architectures(&count);
        std::vector<int> known(static_cast<std::size_t>(count));
        list_architectures(known.data());
        std::erase_if(known, [&](int architecture) { return architecture > capability; });
        return known.empty() ? 0 : std::ranges::max(known);
    }

    int (*count_architectures)(int*) = nullptr;
    int (*list_architectures)(int*) = nullptr;
    int (*create)(Handle*, const char*, const char*, int, const char* const*, const char* const*) = nullptr;
    int (*destroy)(Handle*) = nullptr;
    int (*compile)(Handle, int, const char* const*) = nullptr;
    Product log;
    Product cubin;
    Product ptx;
};

/// A driver runs what an NVRTC of its own major version makes, or of an older one.
Nvrtc open_nvrtc(int driver_version) {
    for (int major = driver_version / 1000; major >= 12; --major) {
        for (const char* folder : {"", "/usr/local/cuda/lib64/"}) {
            const SharedLibrary library(fmt::format("{}libnvrtc.so.{}", folder, major).c_str());
            if (library.is_open()) return Nvrtc(library);
        }
    }
    throw UnsupportedError(
        fmt::format("CUDA compiles formulas with NVRTC, and libnvrtc.so.{} was not found; install it "
                    "from the CUDA toolkit, or use --device opencl or gl",
                    driver_version / 1000));
}

}  // namespace

std::string compile_with_nvrtc(const std::string& source, int capability, int driver_version) {
    const Nvrtc nvrtc = open_nvrtc(driver_version);
    const int architecture = nvrtc.architecture_for(capability);
    if (architecture == 0)
        throw UnsupportedError(
            fmt::format("NVRTC no longer compiles for sm_{}; use --device opencl or gl", capability));
    const bool is_known = architecture == capability;
    const std::string target =
        fmt::format("--gpu-architecture={}_{}", is_known ? "sm" : "compute", architecture);
    const std::array options{target.c_str(), "--fmad=false", "--disable-warnings"};

    Nvrtc::Handle program = nullptr;
    if (nvrtc.create(&program, source.c_str(), "formula.cu", 0, nullptr, nullptr) != 0)
        throw DeviceError("NVRTC did not start");
    const std::unique_ptr<Nvrtc::Handle, int (*)(Nvrtc::Handle*)> owner(&program, nvrtc.destroy);
    const bool is_sound = nvrtc.compile(program, options.size(), options.data()) == 0;
    std::string image = is_sound ? (is_known ? nvrtc.cubin : nvrtc.ptx).of(program) : "";
    if (image.empty()) throw DeviceError("NVRTC could not compile the kernel:\n" + nvrtc.log.of(program));
    return image;
}

}  // namespace triptych::cuda
