#include "tests/stand_ins/cuda/image.hpp"

#include <elf.h>

#include <algorithm>
#include <cstring>

namespace triptych::stand_in {
namespace {

template <typename Record>
Record record_at(const char* bytes) {
    Record record{};
    std::memcpy(&record, bytes, sizeof record);
    return record;
}

std::string ptx_in(const char* cubin) {
    const auto header = record_at<Elf64_Ehdr>(cubin);
    const auto section = [&](std::size_t index) {
        return record_at<Elf64_Shdr>(cubin + header.e_shoff + index * header.e_shentsize);
    };
    const char* names = cubin + section(header.e_shstrndx).sh_offset;
    for (std::size_t index = 0; index < header.e_shnum; ++index) {
        if (!std::string_view(names + section(index).sh_name).starts_with(".nv_debug_ptx_txt")) continue;
        std::string text(cubin + section(index).sh_offset, section(index).sh_size);
        std::ranges::replace(text, '\0', '\n');
        return text;
    }
    stop("the cubin holds no PTX; compile it with --generate-line-info");
}

/// CUDA 12.2 has PTX ISA 8.2. 12.6 brought no new version, so later ones of 12 are one behind.
int newest_isa_of(int driver) {
    const int minor = driver % 1000 / 10;
    return 10 * (driver / 1000 - 4) + (driver / 1000 == 12 && minor >= 6 ? minor - 1 : minor);
}

}  // namespace

ptx::Kernel* Code::kernel(const std::string& name) {
    if (!module.functions.contains(name) || !module.functions.at(name).is_kernel) return nullptr;
    return &kernels_.try_emplace(name, module, name).first->second;
}

Image::Image(const void* bytes) {
    static auto* const known = new std::map<std::string, Code>;
    const auto* start = static_cast<const char*>(bytes);
    const bool is_cubin = std::strncmp(start, ELFMAG, SELFMAG) == 0;
    if (is_cubin) {
        const auto header = record_at<Elf64_Ehdr>(start);
        require(header.e_machine == EM_CUDA, "the image is not for a GPU");
        machine_code_ =
            static_cast<int>(header.e_flags >> (header.e_ident[EI_ABIVERSION] >= 8 ? 8 : 0) & 0xFF);
    }
    const std::string text = is_cubin ? ptx_in(start) : start;
    code_ = &known->try_emplace(text, text).first->second;
}

CUresult Image::refusal(int driver, int architecture) const {
    const ptx::Module& module = code_->module;
    if (machine_code_ != 0) {  // it runs on later minor architectures, and on any driver of its major version
        if (module.isa_version / 10 > newest_isa_of(driver) / 10) return CUDA_ERROR_INVALID_IMAGE;
        const bool fits = machine_code_ / 10 == architecture / 10 && machine_code_ <= architecture;
        return fits ? CUDA_SUCCESS : CUDA_ERROR_NO_BINARY_FOR_GPU;
    }
    if (module.isa_version > newest_isa_of(driver)) return CUDA_ERROR_UNSUPPORTED_PTX_VERSION;
    return module.architecture <= architecture ? CUDA_SUCCESS : CUDA_ERROR_INVALID_PTX;
}

}  // namespace triptych::stand_in
