#include "compute/language/backend/spirv_tools.hpp"

#include <spirv-tools/libspirv.hpp>

#include <stdexcept>

namespace triptych::language {

void validate_spirv(std::span<const std::uint32_t> words) {
    for (const spv_target_env target : {SPV_ENV_OPENGL_4_5, SPV_ENV_VULKAN_1_1}) {
        std::string complaints;
        spvtools::SpirvTools tools(target);
        tools.SetMessageConsumer([&](spv_message_level_t, const char*, const spv_position_t&,
                                     const char* message) { complaints += message; });
        spvtools::ValidatorOptions options;
        options.SetFriendlyNames(false);  // they take as long as all the checks
        if (!tools.Validate(words.data(), words.size(), options))
            throw std::logic_error("the compiler made faulty SPIR-V: " + complaints);
    }
}

std::string disassemble_spirv(std::span<const std::uint32_t> words) {
    std::string text;
    spvtools::SpirvTools(SPV_ENV_UNIVERSAL_1_0)
        .Disassemble(words.data(), words.size(), &text, SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES);
    return text;
}

}  // namespace triptych::language
