#include "compute/device/cuda/nvrtc.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <vector>

#include "compute/common/shared_library.hpp"

namespace triptych::cuda {
namespace {

constexpr int oldest_major = 12;
/// Line information costs no speed. It lets NVIDIA's profilers show the source, and keeps the PTX beside the
/// machine code, where the tests' driver finds it.
constexpr std::array common_options{"--fmad=false", "--generate-line-info", "--disable-warnings"};

}  // namespace

/// The part of NVRTC that is used, declared here so that the program builds without the toolkit. 0 is
/// success.
struct Nvrtc::Library {
    using Handle = void*;

    /// One output of a compiled program. NVRTC gives its size and its bytes in two calls.
    struct Output {
        int (*size)(Handle, std::size_t*) = nullptr;
        int (*get)(Handle, char*) = nullptr;

        [[nodiscard]] std::string of(Handle program) const {
            std::size_t bytes = 0;
            std::string text(size(program, &bytes) == 0 ? bytes : 0, '\0');
            return !text.empty() && get(program, text.data()) == 0 ? text : "";
        }
    };

    explicit Library(const SharedLibrary& library) {
        int (*ask_version)(int*, int*) = nullptr;
        library.bind(ask_version, "nvrtcVersion");
        ask_version(&major, &minor);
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

    /// The newest architecture that NVRTC knows and that the GPU runs, or 0.
    [[nodiscard]] int architecture_for(int capability) const {
        int count = 0;
        count_architectures(&count);
        std::vector<int> known(static_cast<std::size_t>(count));
        list_architectures(known.data());
        std::erase_if(known, [&](int architecture) { return architecture > capability; });
        return known.empty() ? 0 : std::ranges::max(known);
    }

    int major = 0;
    int minor = 0;
    int (*count_architectures)(int*) = nullptr;
    int (*list_architectures)(int*) = nullptr;
    int (*create)(Handle*, const char*, const char*, int, const char* const*, const char* const*) = nullptr;
    int (*destroy)(Handle*) = nullptr;
    int (*compile)(Handle, int, const char* const*) = nullptr;
    Output log;
    Output cubin;
    Output ptx;
};

Nvrtc::Nvrtc(int capability, int driver_version) {
    if (driver_version / 1000 < oldest_major) {
        throw NoCompilerError(fmt::format("the driver runs CUDA {}, and {} or newer is needed",
                                          driver_version / 1000, oldest_major),
                              "Update the NVIDIA driver to 525 or newer, or install nvidia-opencl-icd.");
    }
    bool has_found_one = false;
    // A driver runs machine code from any NVRTC of its own major version or an older one, but no newer PTX.
    for (int major = driver_version / 1000; major >= oldest_major; --major) {
        for (const char* folder : {"", "/usr/local/cuda/lib64/"}) {
            const SharedLibrary file(fmt::format("{}libnvrtc.so.{}", folder, major).c_str());
            if (!file.is_open()) continue;
            has_found_one = true;
            library_ = std::make_shared<Library>(file);
            const int architecture = library_->architecture_for(capability);
            makes_machine_code_ = architecture == capability;
            target_ =
                fmt::format("--gpu-architecture={}_{}", makes_machine_code_ ? "sm" : "compute", architecture);
            const bool driver_takes_ptx = 1000 * library_->major + 10 * library_->minor <= driver_version;
            if (makes_machine_code_ || (architecture != 0 && driver_takes_ptx)) return;
        }
    }
    if (has_found_one) {
        throw NoCompilerError(
            fmt::format("the installed NVRTC does not compile for sm_{} on this driver", capability),
            "Install nvidia-opencl-icd, which runs the same kernels.");
    }
    throw NoCompilerError("NVIDIA's compiler library, NVRTC (libnvrtc.so.12), was not found",
                          "Run ./start.sh, which fetches it, or install a CUDA 12 toolkit.");
}

std::string Nvrtc::name() const {
    return fmt::format("NVRTC {}.{}", library_->major, library_->minor);
}

std::string Nvrtc::identity() const {
    return fmt::format("{} {} {}\n", name(), target_, fmt::join(common_options, " "));
}

std::string Nvrtc::compile(const std::string& source, std::string_view file) const {
    const Library& nvrtc = *library_;
    std::vector<const char*> options(common_options.begin(), common_options.end());
    options.push_back(target_.c_str());

    Library::Handle program = nullptr;
    if (nvrtc.create(&program, source.c_str(), std::string(file).c_str(), 0, nullptr, nullptr) != 0)
        throw DeviceError("NVRTC did not start");
    const std::unique_ptr<Library::Handle, int (*)(Library::Handle*)> owner(&program, nvrtc.destroy);
    const bool succeeded = nvrtc.compile(program, static_cast<int>(options.size()), options.data()) == 0;
    std::string image = succeeded ? (makes_machine_code_ ? nvrtc.cubin : nvrtc.ptx).of(program) : "";
    if (image.empty()) throw DeviceError("NVRTC could not compile the kernel:\n" + nvrtc.log.of(program));
    return image;
}

}  // namespace triptych::cuda
