#include "compute/device/opencl/program_builder.hpp"

#include "compute/common/error.hpp"

namespace triptych::opencl {
namespace {

std::string build_log(const Api& api, cl_program program, cl_device_id device) {
    std::size_t size = 0;
    api.clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, 0, nullptr, &size);
    std::string log(size, '\0');
    api.clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, size, log.data(), nullptr);
    return log;
}

}  // namespace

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

std::string binary_of(const Api& api, cl_program program) {
    std::size_t size = 0;
    api.clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, nullptr);
    std::string binary(size, '\0');
    char* data = binary.data();
    const bool has_one = size != 0 && api.clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof data,
                                                           static_cast<void*>(&data), nullptr) == CL_SUCCESS;
    return has_one ? binary : "";
}

Handle<cl_program> load_binary(const Api& api, cl_context context, cl_device_id device,
                               std::string_view binary) {
    Handle<cl_program> program(nullptr, api.clReleaseProgram);
    if (binary.empty()) return program;
    const std::size_t size = binary.size();
    const auto* data = reinterpret_cast<const unsigned char*>(binary.data());
    program.reset(api.clCreateProgramWithBinary(context, 1, &device, &size, &data, nullptr, nullptr));
    if (program &&
        api.clBuildProgram(program.get(), 1, &device, build_options, nullptr, nullptr) != CL_SUCCESS)
        program.reset();
    return program;
}

}  // namespace triptych::opencl
