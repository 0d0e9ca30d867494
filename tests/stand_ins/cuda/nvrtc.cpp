// libnvrtc for tests. The simulated GPU cannot run machine code, so its "machine code" is the source. The
// real NVRTC has a test of its own.
#pragma GCC visibility push(default)
#include <nvrtc.h>
#pragma GCC visibility pop

#include <algorithm>
#include <array>
#include <cstring>
#include <string>

namespace {

constexpr std::array known_architectures{75, 80, 86, 90};

std::string& source_in(nvrtcProgram program) {
    return *reinterpret_cast<std::string*>(program);
}

}  // namespace

nvrtcResult nvrtcGetNumSupportedArchs(int* numArchs) {
    *numArchs = known_architectures.size();
    return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetSupportedArchs(int* supportedArchs) {
    std::ranges::copy(known_architectures, supportedArchs);
    return NVRTC_SUCCESS;
}

nvrtcResult nvrtcCreateProgram(nvrtcProgram* prog, const char* src, const char* /*name*/, int /*numHeaders*/,
                               const char* const* /*headers*/, const char* const* /*includeNames*/) {
    *prog = reinterpret_cast<nvrtcProgram>(new std::string(src));
    return NVRTC_SUCCESS;
}

nvrtcResult nvrtcDestroyProgram(nvrtcProgram* prog) {
    delete &source_in(*prog);
    return NVRTC_SUCCESS;
}

nvrtcResult nvrtcCompileProgram(nvrtcProgram /*prog*/, int /*numOptions*/, const char* const* /*options*/) {
    return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetProgramLogSize(nvrtcProgram /*prog*/, std::size_t* logSizeRet) {
    *logSizeRet = 1;
    return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetProgramLog(nvrtcProgram /*prog*/, char* log) {
    *log = '\0';
    return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetCUBINSize(nvrtcProgram prog, std::size_t* cubinSizeRet) {
    *cubinSizeRet = source_in(prog).size() + 1;
    return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetCUBIN(nvrtcProgram prog, char* cubin) {
    std::memcpy(cubin, source_in(prog).c_str(), source_in(prog).size() + 1);
    return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetPTXSize(nvrtcProgram prog, std::size_t* ptxSizeRet) {
    return nvrtcGetCUBINSize(prog, ptxSizeRet);
}

nvrtcResult nvrtcGetPTX(nvrtcProgram prog, char* ptx) {
    return nvrtcGetCUBIN(prog, ptx);
}
