// What programs mean, against values that were worked out from the reference page.
#include <fmt/core.h>

#include <cmath>
#include <complex>

#include "tests/compute/language/support.hpp"
#include "tests/support/dice.hpp"

namespace triptych::test {
namespace {

using language::Bits;
using testing::ElementsAre;
using testing::HasSubstr;

struct Case {
    std::string_view code;
    std::string_view wanted;
};

TEST(Language, BodiesHaveTheirValues) {
    for (const auto& [body, wanted] : std::initializer_list<Case>{
             {"1 + 2 * 3 - 8 / 4 % 3", "5"},
             {"1 << 2 + 1 | 1 ^ 3 & 2", "11"},
             {"0xFF + 0b11 + 0o7 + 1_000", "1265"},
             {"1 / 2 + 0.5", "0.5"},
             {"let n = 3; n / 2.0", "1.5"},
             {"let x = 0.1; let y: f32 = x; y", "0.1"},
             {"0.1f32 as f64", "0.10000000149011612"},
             {"5_000_000_000 * 2.0", "10000000000"},
             {"-1 as u32", "4294967295"},
             {"18446744073709551615 as u64", "18446744073709551615"},
             {"-2147483648", "-2147483648"},
             {"let n = 0; let m: u32 = 1; n - m", "4294967295"},
             {"let x = 1; let x = x + 0.5; { let x = 9; } x", "1.5"},
             {"let x = 7; x += 1; x *= 3; x -= 4; x /= 2; x %= 7; x <<= 3; x >>= 1; x |= 1; x &= 7; x ^= 2; "
              "x",
              "7"},
             {"let x = if false { 1 } else if true { 2.5 } else { 3 }; x", "2.5"},
             {"let n = 0; false && { n += 1; true }; true || { n += 1; true }; true && { n += 10; true }; n",
              "10"},
             {"let n = 0; for i in 0..10 { if i == 2 { continue; } if i == 5 { break; } n += i; } n", "8"},
             {"let n = 0; for i in 4294967294u32..=4294967295 { n += 1; } for i in 3..=2 { n += 9; } n", "2"},
             {"let n = 3; let sum = 0; for i in 0..n { n = 0; i += 5; sum += i; } sum", "18"},
             {"for i in 0..9 { for j in 0..9 { if i * j == 12 { return 10 * i + j; } } } -1", "26"},
             {"let n = 1; loop { n *= 2; if n > 9 { return n; } }", "16"},
             {"let x = 1 + if true { return 7; } else { 2 }; x", "7"},
             {"let a = 1; let b = 2; for i in 0..3 { let t = a; a = b; b = t; } [a, b]", "[2, 1]"},
             {"let a = [1, 2, 3]; let b = a; b[0] = 9; for i in 0..3 { a[i] += b[i]; } a", "[10, 4, 6]"},
             {"let a = [[0.5; 2]; 2]; let i = 1; a[i][0] = 2; a[0][i + 1] = 7; a", "[[0.5, 0.5], [2, 0.5]]"},
             {"let a: [f64; 2] = [1, 2]; a.len() + a[1]", "4"},
             {"(1 + 2i) * (3 - 1i)", "{re: 5, im: 5}"},
             {"(5 + 5i) / (3 - 1i) - 1", "{re: 0, im: 2}"},
             {"complex(1e300, 1e300) / complex(1e300, 0)", "{re: 1, im: 1}"},
             {"let z = 2 * I; z *= 2; z += 1; z /= 2; z.im = -z.im; conj(-z)", "{re: -0.5, im: -2}"},
             {"[abs(3 + 4i), norm(3 + 4i), sqrt(-4 + 0i).im, pow(1 + 1i, 16).re, pow(2i, -2).re]",
              "[5, 25, 2, 256, -0.25]"},
             {"[1i == I, [1, 2] != [1, 2], NAN == NAN, NAN != NAN, NAN >= 0]",
              "[true, false, false, true, false]"},
             {"[round(2.5), round(-0.49999999999999994), trunc(-1.5), ceil(1.25), fract(-1.25), -7.5 % 2]",
              "[3, -0, -1, 2, -0.25, -1.5]"},
             {"[min(NAN, 1), max(2, NAN), clamp(9, 0, 3), 2.0.sqrt() * 0, fma(0.1, 10, -1)]",
              "[1, 2, 3, 0, 5.551115123125783e-17]"},
             {"[pow(2.0, 10.0), pow(-3, 3.0), pow(0.0, 0.0), pow(-8.0, 0.5), pow(2, 40), exp2(-3), log2(8), "
              "log10(1000)]",
              "[1024, -27, 1, nan, 1099511627776, 0.125, 3, 3]"},
             {"[log(0), log(-1), exp(1000), exp(-1000), exp(NAN), sin(INFINITY), atan2(0.0, -1) - PI, "
              "cbrt(-27), tanh(1e9)]",
              "[-inf, nan, inf, 0, nan, nan, 0, -3, 1]"},
             {"sin(1f32)", "0.84147096"},
             {"/* a /* nested */ comment */ 1. + 1e+1 // and another\n", "11"}}) {
        EXPECT_EQ(interpret(fmt::format("fn f() {{ {} }}", body)), wanted) << body;
    }
}

TEST(Language, ItemsMayComeInAnyOrder) {
    EXPECT_EQ(interpret(R"(
        pub fn f(p: Pair) { let q = Pair { b: TABLE[p.a], a: twice(N) }; q.c.re += sin(0); q }
        const TABLE = [1.5, twice(N), HALF];
        struct Pair { a: u32, b: f64, c: complex = 1i, d: [bool; N] = [true; N] }
        const N = 2;
        const HALF: f64 = sin(1) / 2;
        fn sin(x: f64) { x }
        fn twice(n: u32) -> u32 { 2 * n })",
                        "f({a: 2, b: -1e3})"),
              "{a: 4, b: 0.5, c: {re: 0, im: 1}, d: [true, true]}");
}

using Everywhere = DeviceTest;
ON_EVERY_FORMULA_DEVICE(Everywhere);

/// The operands come in as arguments, so that the device computes, and not the compiler.
TEST_P(Everywhere, CasesThatCLeavesUndefinedHaveOneResult) {
    const std::vector<Case> cases{
        {"seven / zero", "0"},
        {"seven % zero", "7"},
        {"least / minus", "-2147483648"},
        {"least % minus", "0"},
        {"-seven / 2", "-3"},
        {"-seven % (zero + 2)", "-1"},
        {"seven as u64 / zero as u64", "0"},
        {"(least as i64 << 32) / minus as i64", "-9223372036854775808"},
        {"least + minus", "2147483647"},
        {"abs(least)", "-2147483648"},
        {"seven << (zero + 33)", "14"},
        {"least >> minus", "-1"},
        {"seven as i64 << (zero + 65)", "14"},
        {"huge as i32", "2147483647"},
        {"-huge as i32", "-2147483648"},
        {"-huge as u32", "0"},
        {"huge as i64", "9223372036854775807"},
        {"(huge * huge - huge * huge) as i32", "0"},
        {"(seven * -0.5f32) as i32", "-3"},
        {"minus as u32", "4294967295"},
        {"minus as i64 >= 0", "0"},
        {"[1, 2][seven]", "0"},
        {"{ let a = [1, 2]; a[minus] = 9; a[seven as i64 << 32] = 9; a[0] + a[1] }", "3"},
        {"{ b[minus] = 9; b[seven - 5] = 9; b[1] += 1; b[seven - 5] + b[least] + b[0] }", "5"}};
    std::string items;
    std::string wanted;
    for (const Case& one : cases) {
        items += fmt::format("({}) as i64,\n", one.code);
        wanted += (wanted.empty() ? "" : ", ") + std::string(one.wanted);
    }
    const CallResult result = call_kernel(
        *device_,
        fmt::format("fn f(zero: i32, minus: i32, seven: i32, least: i32, huge: f32, b: Vec<i32>) {{ [{}] }}",
                    items),
        "f(0, -1, 7, -2147483648, 1e30, [5; 2])");
    EXPECT_EQ(result.text, "[" + wanted + "]");
    EXPECT_THAT(result.last, ElementsAre(5, 6));
}

TEST_P(Everywhere, ConstantZerosKeepInfinityAndNan) {
    if (!device_->info().has_doubles) GTEST_SKIP() << "the device has no double precision";
    EXPECT_EQ(
        call_kernel(*device_,
                    "fn f(x: f64, zero: f64, big: f64) { [x / 0, 0 / zero, big * 0, big - big, x * 0] }",
                    "f(-1, 0, inf)")
            .text,
        "[-inf, nan, nan, nan, -0]");
}

TEST_P(Everywhere, ZerosThatADriverCanWorkOutKeepInfinityAndNan) {
    if (!device_->info().has_doubles) GTEST_SKIP() << "the device has no double precision";
    EXPECT_EQ(call_kernel(*device_, R"(const TABLE: [f64; 2] = [0.0, 0.0];
fn f(n: u32, big: f64) {
    let counted = 2.0;
    for i in 0..2 { counted -= 1.0; }
    [(n as f64) / (min(0.0, n as f64) * 4e9), 1.0 / (n >> 20 >> 20) as f64, big * counted, big * TABLE[n & 1],
     (big as f32 * (n as u64 >> 40) as f32) as f64]
})",
                          "f(0, inf)")
                  .text,
              "[nan, inf, nan, nan, nan]");
}

TEST_P(Everywhere, IdsCoverGroupsThatNoDeviceAllows) {
    const std::vector<Bits> found = call_kernel(*device_, R"(fn f(out: Vec<[u32; 2]>) {
        let at = global_id(); let group = spirv_group(); let own = spirv_local();
        out[(at[2] * 90 + at[1]) * 100 + at[0]] = [group[2] * 100 + group[1] * 10 + group[0], own[2] * 10000 + own[1] * 100 + own[0]];
    })",
                                                "f([[9, 9]; 36000])", {2, 3, 2}, {50, 30, 2})
                                        .last;
    std::vector<Bits> wanted;
    for (Bits i = 0; i < 36'000; ++i) {
        const std::array at{i % 100, i / 100 % 90, i / 9000};
        wanted.insert(wanted.end(), {at[2] / 2 * 100 + at[1] / 30 * 10 + at[0] / 50,
                                     at[2] % 2 * 10'000 + at[1] % 30 * 100 + at[0] % 50});
    }
    EXPECT_TRUE(found == wanted);
}

TEST_P(Everywhere, AdditionsToAVecLoseNothing) {
    const std::string text = R"(fn f(out: Vec<i32>) {
        let n = global_id()[0];
        out[n % 3] += 2;
        out[3] -= 1;
        out[5 + atomic_add(out, 4, 1)] += 1;  // each invocation draws another ticket
        out[0] += out.atomic_add(n + 5000, 7);
    })";
    std::vector<Bits> wanted{2000, 2000, 2000, language::to_bits(-3000), 3000};
    wanted.resize(3005, 1);
    EXPECT_EQ(call_kernel(*device_, text, "f([0; 3005])", {30, 1, 1}, {100, 1, 1}).last, wanted);
}

TEST_P(Everywhere, LongLoopsGiveTheRightAnswerOrAnError) {
    // Neighbouring invocations iterate in different loops, and llvmpipe counts their iterations together.
    const std::string text = R"(fn f(n: u32, m: u32) {
        let h = 1u32;
        let is_odd = global_id()[0] & 1 == 1;
        for i in 0..if is_odd { m } else { 0 } { h = h * h + i; }
        for i in 0..if is_odd { 0 } else { n } { h = h * 1664525 + i; }
        h })";
    const language::CheckedProgram program(source(text));
    language::Executable executable(program, *program.find("f"), *device_, {8, 1, 1});
    const auto run = [&](Bits n, Bits m) {
        return executable.run({.arguments = {n, m}, .loop_limit = 100'000})->at(0);
    };
    for (const auto& [n, m] :
         {std::pair<Bits, Bits>{60'000, 0}, {40'000, 40'000}, {65'534, 0}, {100'000, 0}}) {
        std::uint32_t wanted = 1;
        for (std::uint32_t i = 0; i < n; ++i) wanted = wanted * 1'664'525 + i;
        try {
            EXPECT_EQ(run(n, m), wanted) << n;
        } catch (const UnsupportedError& error) {
            EXPECT_TRUE(device_->info().cuts_loops && n + m > 60'000) << error.what();
        }
    }
    EXPECT_THAT([&] { run(100'001, 0); },
                testing::ThrowsMessage<std::runtime_error>(
                    HasSubstr(device_->info().cuts_loops ? "cut a loop" : "input:5: this loop")));
    EXPECT_EQ(run(1, 0), 1'664'525) << "a failure must not outlast its launch";
}

TEST_P(Everywhere, AnEndlessLoopIsAnErrorThoughItChangesNothing) {
    EXPECT_THAT([&] { call_kernel(*device_, "fn f(n: u32) { while n > 0 { } 7 }", "f(1)"); },
                testing::ThrowsMessage<std::runtime_error>(HasSubstr("loop")));
}

TEST(Language, AnEndlessLoopEndsTheWholeLaunchAndAStopIsHeard) {
    const auto device = open_device("cpu");
    const language::CheckedProgram program(source("fn f() {\n loop { }\n}"));
    language::Executable executable(program, *program.find("f"), *device);
    EXPECT_THROW(executable.run({.groups = {1 << 24, 1, 1}, .loop_limit = 70'000}), language::LoopLimitError);
    const std::stop_source stop;
    stop.request_stop();
    EXPECT_EQ(executable.run({.loop_limit = language::greatest_loop_limit, .stop = stop.get_token()}),
              std::nullopt);
}

struct MathsCase {
    std::string_view code;
    long double (*exact)(long double x, long double y);
    double low;
    double high;
    double ulps;
};

std::vector<MathsCase> maths_cases() {
    using L = long double;
    using C = std::complex<L>;
    return {{"exp(x)", [](L x, L) { return std::exp(x); }, -700, 700, 1},
            {"exp2(x)", [](L x, L) { return std::exp2(x); }, -1000, 1000, 1},
            {"expm1(x)", [](L x, L) { return std::expm1(x); }, -1, 1, 4},
            {"log(x)", [](L x, L) { return std::log(x); }, 0, 4, 2},
            {"log2(x)", [](L x, L) { return std::log2(x); }, 0, 1e250, 2},
            {"log10(x)", [](L x, L) { return std::log10(x); }, 0, 4, 1},
            {"log1p(x)", [](L x, L) { return std::log1p(x); }, -0.01, 0.01, 2},
            {"pow(x, y)", [](L x, L y) { return std::pow(x, y); }, 0, 30, 2},
            {"cbrt(x)", [](L x, L) { return std::cbrt(x); }, -1e9, 1e9, 2},
            {"hypot(x, y)", [](L x, L y) { return std::hypot(x, y); }, 0, 1e250, 2},
            {"sin(x)", [](L x, L) { return std::sin(x); }, -1e13, 1e13, 4},
            {"cos(x)", [](L x, L) { return std::cos(x); }, -10, 10, 2},
            {"tan(x)", [](L x, L) { return std::tan(x); }, -10, 10, 4},
            {"atan2(x, y)", [](L x, L y) { return std::atan2(x, y); }, -1, 1, 4},
            {"asin(x)", [](L x, L) { return std::asin(x); }, -1, 1, 4},
            {"acos(x)", [](L x, L) { return std::acos(x); }, -1, 1, 4},
            {"sinh(x)", [](L x, L) { return std::sinh(x); }, -3, 30, 4},
            {"cosh(x)", [](L x, L) { return std::cosh(x); }, -710, 710, 4},
            {"tanh(x)", [](L x, L) { return std::tanh(x); }, -3, 3, 4},
            {"asinh(x)", [](L x, L) { return std::asinh(x); }, -3, 3, 4},
            {"acosh(x)", [](L x, L) { return std::acosh(x); }, 1, 3, 4},
            {"atanh(x)", [](L x, L) { return std::atanh(x); }, -1, 1, 4},
            {"sqrt(complex(x, y)).im", [](L x, L y) { return std::sqrt(C(x, y)).imag(); }, -3, 3, 4},
            {"sin(complex(x, y)).im", [](L x, L y) { return std::sin(C(x, y)).imag(); }, -3, 3, 8},
            {"cos(complex(x, y)).im", [](L x, L y) { return std::cos(C(x, y)).imag(); }, -3, 3, 8},
            {"tan(complex(x, y)).im", [](L x, L y) { return std::tan(C(x, y)).imag(); }, 0.1, 0.7, 16},
            {"pow(complex(x, y), 0.5 + 0.25i).re",
             [](L x, L y) { return std::pow(C(x, y), C(0.5, 0.25)).real(); }, 0.5, 2, 16}};
}

TEST_P(Everywhere, TheMathsFunctionsAreWithinAFewUlps) {
    if (!device_->info().has_doubles) GTEST_SKIP() << "the device has no double precision";
    const std::vector<MathsCase> cases = maths_cases();
    constexpr std::uint32_t samples = 2000;
    std::string text =
        "fn f(all: Vec<[f64; 2]>) { let i = global_id()[0]; let x = all[i][0]; let y = all[i][1];\n";
    std::vector<double> given;
    Dice dice(1);
    for (const MathsCase& one : cases) {
        text +=
            fmt::format("if spirv_group()[0] == {} {{ all[i][0] = {}; }}\n", &one - cases.data(), one.code);
        for (std::uint32_t i = 0; i < 2 * samples; ++i) given.push_back(dice.between(one.low, one.high));
    }
    const language::CheckedProgram program(source(text + "}"));
    const auto results_on = [&](Device& device, language::CpuBackend backend) {
        const auto buffer = device.upload(given);
        language::Executable(program, *program.find("f"), device, {samples, 1, 1}, backend)
            .run({{given.size() / 2}, {buffer.get()}, {static_cast<std::uint32_t>(cases.size()), 1, 1}});
        return device.download<double>(*buffer, given.size());
    };
    const std::vector<double> found = results_on(*device_, language::cpu_backends().back());
    for (std::size_t index = 0; const MathsCase& one : cases) {
        long double worst = 0;
        for (std::uint32_t i = 0; i < samples; ++i, index += 2) {
            const long double exact = one.exact(given[index], given[index + 1]);
            const long double error =
                std::abs(found[index] - exact) / std::ldexp(1.0L, std::ilogb(exact) - 52);
            worst = std::max(worst, std::isnan(error) ? HUGE_VALL : error);
        }
        EXPECT_LE(worst, one.ulps) << one.code;
    }
    if (device_->info().kind != DeviceKind::gl || !device_->info().is_gpu) {
        EXPECT_TRUE(found == results_on(*open_device("cpu"), language::CpuBackend::interpreter))
            << "the bits differ from the interpreter's";
    }
}

}  // namespace
}  // namespace triptych::test
