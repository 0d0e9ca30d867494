#include "tests/stand_ins/cuda/formula.hpp"

#include <sstream>

#include "compute/language/c_writer.hpp"

namespace triptych::stand_in {
namespace {

/// As a compiler lays out `Inputs`, whose members each have a line.
std::size_t bytes_of_inputs(std::string_view body) {
    const std::size_t start = body.find('{') + 1;
    std::istringstream members{std::string(body.substr(start, body.find("} Inputs") - start))};
    std::size_t bytes = 0;
    for (std::string type, rest; members >> type && std::getline(members, rest);) {
        const std::size_t width = type.ends_with("64") ? 8 : 4;
        bytes = (bytes + width - 1) / width * width + width;
    }
    return (bytes + 7) / 8 * 8;
}

}  // namespace

std::optional<CUmod_st> load_formula(const void* image, KernelDevice& worker) {
    const std::string_view prelude = c_prelude(language::Dialect::cuda);
    const std::string_view text(static_cast<const char*>(image));
    if (!text.starts_with(prelude)) return std::nullopt;
    const std::string_view body = text.substr(prelude.size());
    CUmod_st module{{}, "", worker.compile(std::string(c_prelude(language::Dialect::opencl)) += body), {}};
    std::vector<std::size_t>& parameters = module.fatbin.kernels[language::c_kernel_name];
    parameters.push_back(bytes_of_inputs(body));
    for (std::size_t at = 0; (at = body.find(", GLOBAL ", at + 1)) != std::string_view::npos;)
        parameters.push_back(sizeof(CUdeviceptr));
    return module;
}

std::vector<bool> formula_pointers(std::size_t parameters) {
    std::vector<bool> are_pointers(parameters, true);
    are_pointers[0] = false;
    return are_pointers;
}

}  // namespace triptych::stand_in
