// The kernel language's part of `triptych bench` and `triptych selftest`.

#include <fmt/core.h>

#include <complex>

#include "compute/common/assets.hpp"
#include "compute/device/kernel_device.hpp"
#include "compute/fractal/checks.hpp"
#include "compute/language/backend/c_writer.hpp"
#include "compute/language/backend/spirv_tools.hpp"
#include "compute/language/backend/spirv_writer.hpp"
#include "compute/language/executable.hpp"

namespace triptych::fractal {
namespace {

using language::to_bits;

constexpr language::Extent square_group{32, 32, 1};

/// `Params` of square.kernel and of its handwritten versions.
struct Square {
    double x = -0.745;
    double y = 0.11;
    double step = 0.001;
    std::uint32_t max_iter = 1200;
    std::uint32_t side = 1024;

    [[nodiscard]] std::size_t pixels() const { return std::size_t{side} * side; }

    [[nodiscard]] language::KernelLaunch launch(Buffer& counts) const {
        return {{to_bits(x), to_bits(y), to_bits(step), max_iter, side, pixels()},
                {&counts},
                {side / 32, side / 32, 1}};
    }

    [[nodiscard]] std::uint32_t plain_count(std::size_t column, std::size_t row) const {
        const double c_re = x + (static_cast<double>(column) + 0.5 - 0.5 * side) * step;
        const double c_im = y + (0.5 * side - static_cast<double>(row) - 0.5) * step;
        std::uint32_t count = 0;
        for (std::complex<double> z; count < max_iter && z.real() * z.real() + z.imag() * z.imag() <= 4;
             ++count)
            z = {z.real() * z.real() - z.imag() * z.imag() + c_re, 2 * z.real() * z.imag() + c_im};
        return count;
    }
};

language::CheckedProgram square_program() {
    return language::CheckedProgram(
        {std::string(asset("assets/kernels/square.kernel")), SourceLocation("square.kernel")});
}

std::function<double()> compiling(Device& device) {
    if (device.info().kind != DeviceKind::cpu)
        throw UnsupportedError("it uses no device, and is listed under cpu");
    return [] {
        const language::CheckedProgram program = square_program();
        language::validate_spirv(write_spirv(compile_entry(program, *program.find("main"), {square_group})));
        return 1.0;
    };
}

std::function<double()> running_generated(Device& device) {
    const Square square;
    const language::CheckedProgram program = square_program();
    return [square,
            executable =
                std::make_shared<language::Executable>(program, *program.find("main"), device, square_group),
            counts = std::shared_ptr(device.allocate(4 * square.pixels()))] {
        executable->run(square.launch(*counts));
        return static_cast<double>(square.pixels());
    };
}

std::function<double()> running_by_hand(Device& device) {
    auto* driver = dynamic_cast<KernelDevice*>(&device);
    if (driver == nullptr) throw UnsupportedError("cpu has no hand-written kernel");
    driver->require_doubles("this kernel");
    const DeviceKind kind = device.info().kind;
    std::string code(
        asset(kind == DeviceKind::gl ? "assets/kernels/square.glsl" : "assets/kernels/square.inc"));
    if (kind != DeviceKind::gl)
        code.insert(
            0, c_prelude(kind == DeviceKind::cuda ? language::Dialect::cuda : language::Dialect::opencl));
    struct Work {
        std::unique_ptr<Program> program;
        std::unique_ptr<Kernel> kernel = program->kernel(language::c_kernel_name);
        std::unique_ptr<Buffer> counts{};
    };
    const auto work = std::make_shared<Work>(driver->compile(code));
    work->counts = device.allocate(4 * Square().pixels());
    return [work] {
        const Square square;
        const unsigned size = work->kernel->max_group_size() >= 64 ? 64 : 1;
        work->kernel->launch({static_cast<unsigned>(square.pixels() / size), size}, square, work->counts);
        return static_cast<double>(square.pixels());
    };
}

}  // namespace

std::vector<Benchmark> formula_benchmarks() {
    return {{"formula-compile", "programs", compiling, DeviceCode::language},
            {"formula-generated", "pixels", running_generated, DeviceCode::language},
            {"formula-handwritten", "pixels", running_by_hand, DeviceCode::language}};
}

void check_formula_answers(Device& device) {
    const Square square{.step = 0.016, .max_iter = 300, .side = 64};
    const language::CheckedProgram program = square_program();
    const std::unique_ptr<Buffer> buffer = device.allocate_filled(4 * square.pixels());
    language::Executable(program, *program.find("main"), device, square_group).run(square.launch(*buffer));
    const std::vector<std::uint32_t> counts = device.download<std::uint32_t>(*buffer, square.pixels());
    std::size_t wrong = 0;
    for (std::size_t pixel = 0; pixel < counts.size(); ++pixel)
        wrong += counts[pixel] != square.plain_count(pixel % square.side, pixel / square.side) ? 1U : 0U;
    // OpenGL does not promise how doubles are rounded, and chaotic pixels show that.
    if (wrong > (device.info().kind == DeviceKind::gl ? counts.size() / 500 : 0))
        throw std::runtime_error(
            fmt::format("a formula gives the wrong count for {} of {} pixels", wrong, counts.size()));
}

}  // namespace triptych::fractal
