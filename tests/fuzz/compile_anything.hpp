#pragma once

#include "compute/common/text.hpp"
#include "compute/language/c_writer.hpp"
#include "compute/language/entry.hpp"
#include "compute/language/invocation.hpp"
#include "compute/language/spirv_tools.hpp"
#include "compute/language/spirv_writer.hpp"

namespace triptych::test {

/// Takes any bytes through the whole compiler, and reads their last comment as a call. Bad input is no fault.
/// Any other exception is, such as the verifier's or the validator's.
inline void compile_anything(std::string bytes) {
    using namespace language;
    try {
        const std::string text = decode_text(std::move(bytes), {});
        const CheckedProgram program({text, {}});
        for (const std::string_view name : program.function_names()) {
            const bool is_hosted = text.size() % 2 == 0;
            const Module module =
                compile_entry(program, *program.find(name), {{2, 1, 1}, is_hosted, is_hosted});
            validate_spirv(write_spirv(
                module, is_hosted ? std::optional<std::uint32_t>(module.inputs.size() - 1) : std::nullopt));
            write_c(module, Dialect::opencl);
            to_text(module);
        }
        if (const std::size_t comment = text.rfind("//"); comment != std::string::npos)
            parse_invocation(program, {text.substr(comment + 2), {}});
    } catch (const InputError&) {
        return;
    }
}

}  // namespace triptych::test
