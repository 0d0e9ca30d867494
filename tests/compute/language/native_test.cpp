// Machine code gives the interpreter's bits. `call_kernel` compares the two, for each instruction set.
#include <fmt/format.h>

#include <thread>

#include "tests/compute/language/random_program.hpp"
#include "tests/compute/language/support.hpp"
#include "tests/support/dice.hpp"

namespace triptych::test {
namespace {

/// The number of different results of a function for 70 invocations, which leave a batch partly empty.
std::size_t distinct_results(const std::string& text, const std::string& call) {
    std::vector<language::Bits> results =
        call_kernel(*open_device("cpu"), text, call, {1, 1, 1}, {70, 1, 1}).last;
    std::ranges::sort(results);
    return results.size() - std::ranges::unique(results).size();
}

TEST(NativeCode, RunsRandomProgramsOnUniformAndVaryingValues) {
    std::size_t distinct = 0;
    for (std::uint64_t seed = 1000; seed < 1000 + seeds(20); ++seed) {
        const std::string text = random_program(seed, true) + fmt::format(R"(fn f(same: u32, out: Vec<u32>) {{
            let n = global_id()[0];
            for k in 0..1 + n / 40 {{ out[n] = out[n] * 3 + p{0}(same + k); }}
            if n % 5 != 0 {{ out[n] ^= p{0}(n / 8 * 0x9E3779B9); }}
        }})",
                                                                          seed);
        distinct += distinct_results(text, fmt::format("f({}, [0; 70])", seed % 7 * 5));
    }
    EXPECT_GT(distinct, 5 * seeds(20));
}

TEST(NativeCode, ComputesEachOperationOnExtremeValues) {
    const std::vector<std::string_view> types{"i32", "u32", "i64", "u64", "f32", "f64"};
    for (const std::string_view type : types) {
        const bool is_real = type[0] == 'f';
        std::vector<std::string> expressions{"a + b",  "a - b",     "a * b",  "a / b",  "a % b", "-a",
                                             "abs(a)", "min(a, b)", "a == b", "a != b", "a < b", "a <= b"};
        for (const char* more :
             is_real ? std::vector{"floor(a)", "sqrt(a)", "fma(a, b, a)", "sin(a)", "exp(a)", "pow(a, b)"}
                     : std::vector{"a << b", "a >> b", "!a", "a & b | a ^ b"})
            expressions.emplace_back(more);
        for (const std::string_view to : types) expressions.push_back(fmt::format("a as {}", to));
        std::string text = fmt::format(
            "fn pick(k: u32) {{ {0}[k % 16] as {1} }}\nfn all(a: {1}, b: {1}) {{ let hash = 0u64;\n",
            is_real ? "[0.0, -0.0, 1.0, -2.5, 0.1, 1e-310, 1e-42, 2147483647.5, -2147483649.0, 4294967295.5, "
                      "1e19, -9e18, 1e300, INFINITY, -INFINITY, NAN]"
                    : "[0i64, 1, -1, 2, -7, 31, 33, 63, 0x7FFFFFFF, 0x80000000, -2147483647, 0xFFFFFFFE, "
                      "0x20000020000001, 0x123456789ABCDEF, 0x7FFFFFFFFFFFFFFF, -9223372036854775808]",
            type);
        for (const std::string& expression : expressions) {
            const bool is_float = expression.starts_with("a as")
                                      ? expression[5] == 'f'
                                      : is_real && expression.find_first_of("=<") == std::string::npos;
            text += fmt::format("let r = {}; hash = (hash ^ hash >> 29) * 31 + ({}) as u64;\n", expression,
                                is_float ? "if r == r { to_bits(r) } else { 7 }" : "r");
        }
        text += R"(hash }
            fn f(out: Vec<u64>) {
                let n = global_id()[0];
                for k in 0..256 { out[n] = out[n] * 3 + (all(pick(k), pick(k / 16)) ^ all(pick(n), pick(k + n / 16))); }
            })";
        EXPECT_GT(distinct_results(text, "f([0; 70])"), 60U) << type;
    }
}

TEST(NativeCode, ReadsMemoryAtEqualAndAtDifferentIndices) {
    Dice dice(3);
    std::vector<std::uint32_t> numbers(48);
    for (std::uint32_t& number : numbers) number = dice.below(50);
    const std::string text = R"(
        fn f(orbit: Vec<[f64; 3]>, next: Vec<u32>, small: Vec<f32>, flat: Vec<f64>, out: Vec<f64>) {
            let n = global_id()[0];
            let seen = [false; 6];
            let m = 0u32;
            let sum = 0.0;
            for k in 0..20 + n % 9 {
                sum = 0.9 * sum + orbit[m][0] - orbit[m][1] * orbit[m + 1][2] + small[2 * m + k] as f64 + [1.5, 2.5, 4.0][m % 4];
                sum += flat[m - 1] - 2 * flat[m] + 3 * flat[m + 1] + 5 * flat[m + 2];
                if seen[m % 7] && [true, false, true][k % 3] { sum += 1; }
                seen[k % 6] = !seen[k % 6] || m > 4;
                m = if k == n / 3 { next[n % 50] } else { m + 1 };
                if m > 17 { m = 0; continue; }
                out[n] += sum;
            }
        })";
    std::string orbit;
    for (std::size_t i = 0; i < numbers.size(); i += 3)
        orbit += fmt::format("[{}],", fmt::join(std::span(numbers).subspan(i, 3), ","));
    EXPECT_GT(distinct_results(text, fmt::format("f([{0}], [{1}], [{1}], [{1}], [0; 70])", orbit,
                                                 fmt::join(numbers, ","))),
              50U);
}

TEST(NativeCode, HandsValuesOnBetweenIterations) {
    EXPECT_EQ(distinct_results(R"(fn f(out: Vec<u32>) {
        let n = global_id()[0];
        let a = n; let b = n + 1; let c = 2 * n; let d = 5 * n;
        for k in 0..n % 6 { out[n] += d * k; d = c; c = 3; let kept = a; a = b; b = kept; }
        out[n] += (n << 24) + 7 * a + 11 * b + 13 * c + d;
    })",
                               "f([0; 70])"),
              70U);
}

TEST(NativeCode, HearsAStopWithinALoop) {
    const auto device = open_device("cpu");
    const language::CheckedProgram program(source("fn f(out: Vec<u32>) { loop { out[0] += 1; } }"));
    for (const language::CpuBackend backend : language::cpu_backends()) {
        const std::unique_ptr<Buffer> buffer = device->allocate_filled(4);
        std::stop_source stop;
        language::Executable executable(program, *program.find("f"), *device, {1, 1, 1}, backend);
        const std::jthread stopper([&] {
            std::this_thread::sleep_for(std::chrono::milliseconds(20));
            stop.request_stop();
        });
        EXPECT_EQ(
            executable.run({{1}, {buffer.get()}, {1, 1, 1}, language::greatest_loop_limit, stop.get_token()}),
            std::nullopt);
    }
}

}  // namespace
}  // namespace triptych::test
