#include "compute/device/opencl/program_builder.hpp"

#include <fmt/core.h>

#include <cstdlib>
#include <set>

#include "compute/common/assets.hpp"
#include "compute/common/file.hpp"
#include "compute/common/lines.hpp"
#include "compute/common/text.hpp"

namespace triptych::opencl {
namespace {

constexpr const char* build_options = "-cl-std=CL1.2 -w";

void append_file(std::string_view path, std::set<std::string_view>& seen, std::string& out) {
    if (!seen.insert(path).second) return;
    constexpr std::string_view directive = "#include \"";
    for (std::string_view rest = asset(path); !rest.empty();) {
        const std::string_view line = take_line(rest);
        if (line.starts_with(directive)) {
            append_file(line.substr(directive.size(), line.rfind('"') - directive.size()), seen, out);
        } else {
            out.append(line) += '\n';
        }
    }
}

/// 64-bit FNV-1a, in hexadecimal.
std::string digest(std::string_view bytes) {
    std::uint64_t hash = 0xCBF29CE484222325;
    for (const char byte : bytes) hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001B3;
    return fmt::format("{:016x}", hash);
}

/// A cache file starts with its format and a digest of the rest: drivers crash on damaged binaries.
std::string header_for(std::string_view binary) {
    return "triptych-opencl 1 " + digest(binary) + "\n";
}

Handle<cl_program> load_cached(const Api& api, cl_context context, cl_device_id device,
                               const std::filesystem::path& path) {
    Handle<cl_program> program(nullptr, api.clReleaseProgram);
    std::string bytes;
    try {
        bytes = read_bytes(path, {});
    } catch (const InputError&) {
        return program;
    }
    const std::string_view binary = std::string_view(bytes).substr(bytes.find('\n') + 1);
    if (!bytes.starts_with(header_for(binary))) return program;

    const std::size_t size = binary.size();
    const auto* data = reinterpret_cast<const unsigned char*>(binary.data());
    program.reset(api.clCreateProgramWithBinary(context, 1, &device, &size, &data, nullptr, nullptr));
    if (program &&
        api.clBuildProgram(program.get(), 1, &device, build_options, nullptr, nullptr) != CL_SUCCESS) {
        program.reset();
    }
    return program;
}

void store(const Api& api, cl_program program, const std::filesystem::path& path) {
    std::size_t size = 0;
    api.clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, nullptr);
    std::string binary(size, '\0');
    char* data = binary.data();
    if (size == 0 || api.clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof data,
                                          static_cast<void*>(&data), nullptr) != CL_SUCCESS) {
        return;
    }
    try {
        std::filesystem::create_directories(path.parent_path());
        OutputFile file(path);
        file.write(header_for(binary));
        file.write(binary);
        file.commit();
    } catch (const std::runtime_error&) {
        return;  // without a cache the next start is slower, and nothing worse
    }
}

std::string build_log(const Api& api, cl_program program, cl_device_id device) {
    std::size_t size = 0;
    api.clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, 0, nullptr, &size);
    std::string log(size, '\0');
    api.clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, size, log.data(), nullptr);
    return log;
}

}  // namespace

std::string assemble_source(std::string_view path) {
    std::set<std::string_view> seen;
    std::string source;
    append_file(path, seen, source);
    return source;
}

std::filesystem::path cache_folder() {
    const char* cache = std::getenv("XDG_CACHE_HOME");
    if (cache != nullptr && cache[0] == '/') return std::filesystem::path(cache) / "triptych/opencl";
    const char* home = std::getenv("HOME");
    return home != nullptr ? std::filesystem::path(home) / ".cache/triptych/opencl" : "";
}

Handle<cl_program> build_program(const Api& api, cl_context context, cl_device_id device,
                                 const std::string& source) {
    const char* text = source.c_str();
    cl_int status = CL_SUCCESS;
    Handle<cl_program> program(api.clCreateProgramWithSource(context, 1, &text, nullptr, &status),
                               api.clReleaseProgram);
    check(status, "creating a program");
    status = api.clBuildProgram(program.get(), 1, &device, build_options, nullptr, nullptr);
    if (status == CL_BUILD_PROGRAM_FAILURE) {
        throw DeviceError("the OpenCL driver could not compile the kernels:\n" +
                          build_log(api, program.get(), device));
    }
    check(status, "compiling the kernels");
    return program;
}

Handle<cl_program> build_cached_program(const Api& api, cl_context context, cl_device_id device,
                                        const std::string& source) {
    const std::string identity = api.device_text(device, CL_DEVICE_NAME) +
                                 api.device_text(device, CL_DEVICE_VERSION) +
                                 api.device_text(device, CL_DRIVER_VERSION) + build_options + source;
    // PoCL keeps the kernels that it has run in a cache of its own. Asking it for a binary would compile
    // every kernel once more, for any group size, which takes three times as long as all the rest.
    const bool caches_itself =
        lower_case(api.device_text(device, CL_DEVICE_VERSION)).find("pocl") != std::string::npos;
    const std::filesystem::path folder = caches_itself ? "" : cache_folder();
    const std::filesystem::path path = folder / (digest(identity) + ".bin");
    if (!folder.empty()) {
        if (Handle<cl_program> cached = load_cached(api, context, device, path)) return cached;
    }

    Handle<cl_program> program = build_program(api, context, device, source);
    if (!folder.empty()) store(api, program.get(), path);
    return program;
}

}  // namespace triptych::opencl
