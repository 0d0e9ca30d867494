// Random programs give the same answers everywhere. The reference is their SSA before any optimisation,
// interpreted.
#include <fmt/core.h>

#include "compute/language/backend/interpreter.hpp"
#include "compute/language/backend/spirv_tools.hpp"
#include "compute/language/backend/spirv_writer.hpp"
#include "compute/language/ir/verifier.hpp"
#include "tests/compute/language/random_program.hpp"
#include "tests/compute/language/support.hpp"

namespace triptych::test {
namespace {

using namespace language;

constexpr std::uint32_t inputs_per_program = 32;
/// Drivers take long over each module, and longer than in proportion over a large one.
constexpr std::uint64_t programs_per_module = 5;

/// Each group runs one program, on small and on scattered inputs.
std::string module_text(std::uint64_t first, bool has_doubles) {
    std::string text;
    std::string calls;
    for (std::uint64_t i = 0; i < programs_per_module; ++i) {
        text += random_program(first + i, has_doubles);
        calls +=
            fmt::format("if spirv_group()[0] == {} {{ out[global_id()[0]] = p{}(input); }}\n", i, first + i);
    }
    return text +
           "fn main(out: Vec<u32>) {\nlet n = spirv_local()[0];\nlet input = if n < 16 { n } else { n * "
           "0x9E3779B9 };\n" +
           calls + "}";
}

std::vector<Bits> reference_answers(const std::string& text) {
    const CheckedProgram program(source(text));
    const Module module = lower_entry(program, *program.find("main"), {{inputs_per_program, 1, 1}, true});
    verify(module);
    constexpr std::uint32_t total = programs_per_module * inputs_per_program;
    std::vector<std::uint32_t> out(total);
    std::array<std::uint32_t, 2> report{};
    const std::array buffers{std::as_writable_bytes(std::span(out)).data(),
                             std::as_writable_bytes(std::span(report)).data()};
    const std::array<std::uint32_t, 1 + launch_inputs> inputs{total, 0,         total, programs_per_module,
                                                              1,     UINT32_MAX};
    const Interpreter interpreter(module);
    Interpreter::Scratch scratch;
    for (std::uint32_t invocation = 0; invocation < total; ++invocation)
        interpreter.run(std::as_bytes(std::span(inputs)), buffers, invocation, 1, scratch, {});
    return {out.begin(), out.end()};
}

using RandomPrograms = DeviceTest;
ON_EVERY_FORMULA_DEVICE(RandomPrograms);

TEST_P(RandomPrograms, GiveTheAnswersOfTheirPlainSsa) {
    // OpenCL drivers take a third of a second over each program, and the simulated ones only repeat PoCL's
    // work.
    const std::uint64_t for_opencl = std::getenv("TRIPTYCH_TEST_DEVICES") != nullptr ? 5 : 20;
    const bool is_quick = device_->info().kind == DeviceKind::cpu || device_->info().kind == DeviceKind::gl;
    const std::uint64_t count = seeds(is_quick ? 200 : for_opencl);
    for (std::uint64_t first = 0; first < count; first += programs_per_module) {
        const std::string text = module_text(first, device_->info().has_doubles);
        const std::vector<Bits> wanted = reference_answers(text);
        const std::vector<Bits> found =
            call_kernel(*device_, text, fmt::format("main([0; {}])", wanted.size()),
                        {programs_per_module, 1, 1}, {inputs_per_program, 1, 1})
                .last;
        const auto wrong = static_cast<std::size_t>(std::ranges::mismatch(found, wanted).in1 - found.begin());
        EXPECT_EQ(wrong, found.size())
            << "seed " << first + wrong / inputs_per_program << ", invocation " << wrong % inputs_per_program
            << "\n"
            << random_program(first + wrong / inputs_per_program, device_->info().has_doubles);
    }
}

TEST(RandomProgramsAlone, PassTheVerifierAndTheValidatorInEveryHarness) {
    std::size_t phi_nodes = 0;
    for (std::uint64_t seed = 0; seed < seeds(200); ++seed) {
        const CheckedProgram program(source(random_program(seed, true)));
        const EntryOptions options{.is_hosted = seed % 3 != 0, .detects_cuts = seed % 3 == 2};
        const Module module = compile_entry(program, *program.find(fmt::format("p{}", seed)), options);
        ASSERT_NO_THROW(validate_spirv(write_spirv(module))) << "seed " << seed;
        for (const Label label : module.layout) {
            for (const Value value : module.blocks[label].code)
                phi_nodes += module.values[value].op == Op::phi ? 1U : 0U;
        }
    }
    EXPECT_GT(phi_nodes, 5 * seeds(200)) << "the programs fold away, and test little";
}

}  // namespace
}  // namespace triptych::test
