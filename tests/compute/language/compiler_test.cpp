// Errors, the optimiser, the verifier, and the forms that are emitted.
#include <fmt/core.h>

#include "compute/device/cuda/nvrtc.hpp"
#include "compute/language/backend/c_writer.hpp"
#include "compute/language/backend/spirv_tools.hpp"
#include "compute/language/backend/spirv_writer.hpp"
#include "compute/language/front/entry.hpp"
#include "compute/language/ir/verifier.hpp"
#include "tests/compute/language/random_program.hpp"
#include "tests/compute/language/support.hpp"

namespace triptych::test {
namespace {

using namespace language;
using testing::HasSubstr;
using testing::Not;

Module module_of(const std::string& text, std::string_view entry = "f") {
    const CheckedProgram program(source(text));
    return compile_entry(program, *program.find(entry), {});
}

std::string repeated(std::string_view text, int count) {
    std::string all;
    for (int i = 0; i < count; ++i) all += text;
    return all;
}

TEST(CompileErrors, ShowThePlaceTheLineACaretAndAHint) {
    EXPECT_THAT([] { module_of("fn f(count: u32) {\n\t/* \xC3\xA9 */ cuont\n}"); },
                testing::ThrowsMessage<CompileError>(testing::StrEq("input:2:10: unknown name 'cuont'\n"
                                                                    "    2 | \t/* \xC3\xA9 */ cuont\n"
                                                                    "      | \t        ^\n"
                                                                    " hint: did you mean 'count'?")));
}

/// `@` marks the place, and is no part of the program.
TEST(CompileErrors, NameTheirCause) {
    for (auto [text, cause] : std::vector<std::pair<std::string, std::string>>{
             {"@let x = 1;", "inside a function"},
             {"fn f() { let x = 1@\n x }", "expected ';'"},
             {"fn f() { if true { 1 }@", "never closed"},
             {"fn f() { @/* }", "never ends"},
             {"fn f() { 1 @# 2 }", "unexpected character"},
             {"fn f(n: i32) { @match n { } }", "no 'match'"},
             {"fn f() { let @(a, b) = 1; }", "no tuples"},
             {"fn f() { loop { break @3; } }", "takes no value"},
             {"fn f() { for i in (0@..3).rev() { } }", "no methods"},
             {"fn f() { @2x }", "needs its '*'"},
             {"fn f() { @1e999 }", "not a number"},
             {"fn f() { @3000000000 }", "does not fit in i32"},
             {"fn f() -> u32 { @-1 }", "does not fit in u32"},
             {"fn f(x: f64) { if x @= 1 { } }", "'=='"},
             {"fn f(x: f64) { 0 < x @< 1 }", "chained"},
             {"fn f(x: f64) { @x ^ 2 }", "pow(x, y)"},
             {"fn f(x: f64) { if @x { } }", "expected bool"},
             {"fn f(v: Vec<f32>) { atomic_add(@v, 0, 1) }", "a Vec<u32> or a Vec<i32>"},
             {"fn f(a: u32, b: i32) { a + @b }", "'as u32'"},
             {"fn f(a: f64, b: f32) { a + @b }", "'as f64'"},
             {"fn f() { let s = 0; s += @0.5; }", "start it as 0.0"},
             {"fn f(z: complex) { @z < 1 }", "abs(z)"},
             {"fn f(z: complex) { z.@real }", "no field"},
             {"fn f() { @sine(1) }", "'sin'"},
             {"fn f() { @_exp(1, 0) }", "unknown function"},
             {"fn f() { @atan2(1) }", "takes 2 arguments"},
             {"fn f() { g() } fn g() { @f() }", "recursion"},
             {"struct A { a: [@A; 2] }", "depends on itself"},
             {"const A = B; const B = @A;", "depends on itself"},
             {"fn f() {} fn @f() {}", "twice"},
             {"fn f(x: @F64) {}", "'f64'"},
             {"fn @f(x: f64) -> f64 { x; }", "without a value"},
             {"fn @f(x: f64) { if x > 0 { return 1; } }", "without a value"},
             {"fn f() { @break; }", "outside a loop"},
             {"fn f() { @PI = 3; }", "cannot be assigned"},
             {"fn f() { [1, 2][@2] }", "outside"},
             {"fn f(n: u32) { [0; @n] }", "sees no variables"},
             {"fn f() { [0; @5000] }", "at most 4096"},
             {"fn f(a: Vec<u32>, b: Vec<u32>) { @a = b; }", "Vec"},
             {"fn f(a: @Vec<bool>) {}", "numbers of one type"},
             {"struct P { a: f64 } fn f() { @P {} }", "missing"},
             {"struct P { @a: f64 = 1 in 2..1 }", "range"},
             {"const N = @spirv_local();", "invocation"},
             {"fn f() { { let x = 1; } @x }", "unknown name"}}) {
        const std::size_t at = text.find('@');
        text.erase(at, 1);
        EXPECT_THAT([&code = text] { module_of(code); }, refuses(fmt::format("input:1:{}: ", at + 1), cause))
            << text;
    }
}

TEST(CompileErrors, NoProgramExhaustsTheStackOrTheMemory) {
    std::string chain = "fn g0() { 1 }";
    std::string doubling = "fn g0(x: f64) { x * x }";
    std::string structs = "struct S0 { a: f64 }";
    for (int i = 1; i < 2000; ++i) chain += fmt::format("fn g{}() {{ g{}() }}", i, i - 1);
    for (int i = 1; i < 60; ++i) doubling += fmt::format("fn g{0}(x: f64) {{ g{1}(g{1}(x)) }}", i, i - 1);
    for (int i = 1; i < 2000; ++i) structs += fmt::format("struct S{} {{ a: S{} }}", i, i - 1);
    for (const std::string& text :
         {"fn f() { " + repeated("(", 100'000), "fn f() { " + repeated("{", 100'000),
          "fn f() { " + repeated("-", 100'000), "fn f() { 1" + repeated("+1", 100'000),
          "fn f(a: " + repeated("[", 100'000), "fn f() { a" + repeated(".b", 100'000),
          "fn f() { " + repeated("if true { } else ", 100'000), chain + "fn f() { g1999() }",
          "fn f() { g1999() }" + chain, "fn f() { let a = 1;" + repeated("let a = [a];", 5000) + "}",
          structs})
        EXPECT_THAT([&] { module_of(text); }, refuses("input:1:", "nested too deeply")) << text.substr(0, 40);
    EXPECT_THAT([&] { module_of(doubling + "fn f(x: f64) { g59(x) }"); }, refuses("input:1:", "too large"));
}

TEST(CompileErrors, FaultsInACallAreNamedToo) {
    const CheckedProgram program(source("struct P { x: u32 } fn f(p: P, b: Vec<f32>) {}"));
    for (const auto& [call, cause] :
         std::vector<std::pair<std::string, std::string>>{{"g()", "no function 'g'"},
                                                          {"f({x: 1})", "takes 2"},
                                                          {"f({x: -1}, [0])", "0 to 4294967295"},
                                                          {"f({x: 1.5}, [0])", "whole number"},
                                                          {"f({y: 1}, [0])", "no field 'y'"},
                                                          {"f({}, [0])", "missing"},
                                                          {"f({x: 1}, 0)", "[value; length]"},
                                                          {"f({x: 1}, [0; 4e9])", "2 GiB"}})
        EXPECT_THAT(([&, &text = call] { parse_invocation(program, {text, SourceLocation("call")}); }),
                    refuses("call:1:", cause));
}

TEST(Optimiser, FoldsConstantsAndRemovesWhatIsDead) {
    const std::string listing = to_text(module_of(R"(fn f(x: f64, out: Vec<f64>) {
        let k = 2;
        let unused = [x; 4];
        let wasted = 0.0;
        for i in 0..out.len() { if k > 2 { k = k; wasted = 1 / x; } wasted += sqrt(x); unused[i] = x; out[i] = exp2(k) + 0.5; }
    })"));
    EXPECT_THAT(listing, HasSubstr(", 4.5\n"));
    for (const char* gone : {"sqrt", "divide", "multiply", "unused", "f64 = phi"})
        EXPECT_THAT(listing, Not(HasSubstr(gone))) << listing;
    EXPECT_THAT(listing, HasSubstr("u32 = phi [b0: 0], ["));
}

TEST(Optimiser, LeavesFloatsAsTheyAreWritten) {
    EXPECT_EQ(interpret("fn f(x: f64, y: f64) { [x * 0, x - x, y + 0, 0.1 * 10 - 1] }", "f(inf, -0.0)"),
              "[nan, nan, 0, 0]");
}

TEST(Verifier, FindsEachKindOfFault) {
    const Module sound =
        module_of("fn f(n: u32) { let s = 1.0; for i in 0..n { if i > 2 { s = s * s; } s += 1; } s }");
    const auto first = [](Module& module, Op op) -> Instruction& {
        for (const Label label : module.layout) {
            for (const Value value : module.blocks[label].code) {
                if (module.values[value].op == op) return module.values[value];
            }
        }
        throw std::runtime_error("there is no such instruction");
    };
    const auto expect_fault = [&](const char* fault, const std::function<void(Module&)>& harm) {
        Module module = sound;
        harm(module);
        EXPECT_THAT([&] { verify(module); }, testing::ThrowsMessage<std::logic_error>(HasSubstr(fault)));
    };
    expect_fault("each predecessor", [&](Module& module) { first(module, Op::phi).operands.pop_back(); });
    expect_fault("dominate", [&](Module& module) { std::ranges::reverse(first(module, Op::phi).operands); });
    expect_fault("dominate", [&](Module& module) {
        const auto square = static_cast<Value>(&first(module, Op::multiply) - module.values.data());
        first(module, Op::add).operands[0] = square;
    });
    expect_fault("wrong types", [&](Module& module) { first(module, Op::multiply).op = Op::bit_and; });
    expect_fault("number of operands",
                 [&](Module& module) { first(module, Op::multiply).operands.pop_back(); });
    expect_fault("twice", [](Module& module) { module.blocks[0].code.push_back(module.blocks[0].code[0]); });
    expect_fault("wrong exit", [](Module& module) { module.blocks[module.layout[1]].latch.reset(); });
    expect_fault("list the block",
                 [](Module& module) { module.blocks[module.layout[1]].predecessors.pop_back(); });
}

TEST(Spirv, HasPhiNodesAndNoContractionAndOnlyWhatOpenGlAllows) {
    std::vector<std::uint32_t> words =
        write_spirv(module_of("fn f(x: f64, n: u32) { for i in 0..n { x = log(x) * x + 1; } x }"));
    validate_spirv(words);
    const std::string text = disassemble_spirv(words);
    for (const char* wanted :
         {"OpPhi %double", "OpLoopMerge", "NoContraction", "BufferBlock", "DescriptorSet 0"})
        EXPECT_THAT(text, HasSubstr(wanted));
    for (const char* unwanted : {"PushConstant", "Int64", " Log ", "Fma"})
        EXPECT_THAT(text, Not(HasSubstr(unwanted)));
    words.pop_back();
    EXPECT_THROW(validate_spirv(words), std::logic_error);
}

TEST(Nvrtc, CompilesTheCudaFormWithoutFusing) {
    constexpr int driver = 12'090;
    std::string text =
        "fn f(x: f64, out: Vec<f64>) { let n = global_id()[0]; out[n] = x * x + sin(x as f32 * 2) as f64 + "
        "INFINITY";
    for (std::uint64_t seed = 0; seed < 10; ++seed)
        text.insert(0, random_program(seed, true)) += fmt::format(" + p{}(n)", seed);
    try {
        // A GPU of the future gets PTX, which can be read.
        const std::string ptx =
            cuda::Nvrtc(999, driver).compile(write_c(module_of(text + "; }"), Dialect::cuda), "a.cu");
        EXPECT_THAT(ptx, testing::AllOf(HasSubstr(".entry triptych_main"), HasSubstr("mul.rn.f64"),
                                        Not(HasSubstr("fma."))));
        EXPECT_THAT(
            cuda::Nvrtc(86, driver).compile(write_c(module_of("fn f(x: f32) { x }"), Dialect::cuda), "a.cu"),
            testing::StartsWith("\177ELF"));
    } catch (const UnsupportedError& error) {
        GTEST_SKIP() << error.what();
    }
    EXPECT_THAT([] { return cuda::Nvrtc(86, driver).compile("nonsense", "a.cu"); },
                testing::ThrowsMessage<DeviceError>(HasSubstr("a.cu")));
}

}  // namespace
}  // namespace triptych::test
