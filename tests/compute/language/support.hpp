#pragma once

#include "compute/language/executable.hpp"
#include "compute/language/invocation.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/input.hpp"

namespace triptych::test {

struct CallResult {
    std::string text;                  ///< the function's result, printed
    std::vector<language::Bits> last;  ///< what the last Vec holds afterwards
};

inline CallResult call_with(language::CpuBackend backend, Device& device,
                            const language::CheckedProgram& program, const std::string& call,
                            const language::Extent& groups, const language::Extent& local) {
    const language::Invocation invocation = parse_invocation(program, {call, SourceLocation("call")});
    language::KernelLaunch launch{invocation.arguments, {}, groups, 1'000'000};
    std::vector<std::unique_ptr<Buffer>> buffers;
    for (const language::BufferContents& contents : invocation.buffers)
        launch.buffers.push_back(buffers.emplace_back(device.upload(contents.bytes())).get());
    const auto result =
        language::Executable(program, *invocation.function, device, local, backend).run(launch);
    return {result->empty() ? "" : invocation.function->result->format(*result),
            buffers.empty() ? std::vector<language::Bits>()
                            : invocation.buffers.back().read(device, *buffers.back())};
}

/// Runs a call as `triptych kernel --call` does. On `cpu`, all other back ends must agree with the result.
inline CallResult call_kernel(Device& device, const std::string& text, const std::string& call,
                              const language::Extent& groups = {1, 1, 1},
                              const language::Extent& local = {1, 1, 1}) {
    const language::CheckedProgram program(source(text));
    std::vector<language::CpuBackend> others = language::cpu_backends();
    CallResult result = call_with(others.back(), device, program, call, groups, local);
    others.resize(device.info().kind == DeviceKind::cpu ? others.size() - 1 : 0);
    for (const language::CpuBackend backend : others) {
        const CallResult other = call_with(backend, device, program, call, groups, local);
        EXPECT_EQ(other.text, result.text) << "back end " << static_cast<int>(backend) << ":\n" << text;
        const auto wrong = std::ranges::mismatch(other.last, result.last).in1;
        EXPECT_TRUE(wrong == other.last.end())
            << "back end " << static_cast<int>(backend) << ", element " << wrong - other.last.begin() << ":\n"
            << text;
    }
    return result;
}

inline std::string interpret(const std::string& text, const std::string& call = "f()") {
    return call_kernel(*open_device("cpu"), text, call).text;
}

}  // namespace triptych::test
