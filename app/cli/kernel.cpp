#include <fmt/core.h>

#include <algorithm>

#include "app/cli/commands.hpp"
#include "app/cli/kernel_output.hpp"
#include "app/session/console.hpp"
#include "compute/common/stopwatch.hpp"
#include "compute/common/text.hpp"
#include "compute/device/ranking.hpp"
#include "compute/language/backend/c_writer.hpp"
#include "compute/language/backend/spirv_tools.hpp"
#include "compute/language/backend/spirv_writer.hpp"
#include "compute/language/executable.hpp"

namespace triptych {
namespace {

using language::Extent;

std::uint64_t volume_of(const Extent& extent) {
    return std::uint64_t{extent[0]} * extent[1] * extent[2];
}

Extent parse_extent(const std::optional<std::string>& given, const char* option,
                    const Extent& default_value) {
    if (!given) return default_value;
    Extent extent{1, 1, 1};
    std::uint64_t volume = 1;
    std::size_t axis = 0;
    for (std::size_t start = 0, end = 0; end != std::string::npos; start = end + 1) {
        end = given->find_first_of(",x", start);
        const auto side =
            static_cast<std::uint64_t>(parse_integer(trim(given->substr(start, end - start))).value_or(0));
        if (axis == extent.size() || side == 0 || side > language::max_invocations / volume) {
            throw InputError(
                SourceLocation(option),
                fmt::format("expected X,Y[,Z], each from 1 and with a product of at most {}, not {}",
                            language::max_invocations, quote(*given)));
        }
        volume *= extent.at(axis++) = static_cast<std::uint32_t>(side);
    }
    return extent;
}

std::string translate(const language::Module& module, std::string_view form) {
    if (form == "ssa") return to_text(module);
    if (form == "opencl" || form == "cuda")
        return write_c(module, form == "cuda" ? language::Dialect::cuda : language::Dialect::opencl);
    const std::vector<std::uint32_t> words = write_spirv(module);
    language::validate_spirv(words);
    if (form == "spirv-text") return language::disassemble_spirv(words);
    return {reinterpret_cast<const char*>(words.data()), words.size() * sizeof words[0]};
}

void emit(const language::CheckedProgram& program, const Options& options, const Stopwatch& watch) {
    const KernelOptions& kernel = options.kernel;
    const std::string form = lower_case(*kernel.emit);
    constexpr std::array<std::string_view, 5> forms{"ssa", "spirv", "spirv-text", "opencl", "cuda"};
    if (std::ranges::find(forms, form) == forms.end())
        throw InputError(SourceLocation("--emit"),
                         "unknown form " + quote(form) + "; " + suggest(form, forms));
    if (form == "spirv" && options.output.empty())
        throw InputError(SourceLocation("--emit"),
                         "SPIR-V is binary; name a file with -o, or ask for spirv-text");
    const language::Function* entry = program.find(kernel.entry);
    if (entry == nullptr && kernel.entry == "main") entry = program.find("escape");
    if (entry == nullptr) {
        throw InputError(program.source().place,
                         fmt::format("there is no function {} for --entry; {}", quote(kernel.entry),
                                     suggest(kernel.entry, program.function_names())));
    }
    const std::string text =
        translate(compile_entry(program, *entry, {parse_extent(kernel.local, "--local", {32, 32, 1})}), form);
    if (options.output.empty()) {
        fmt::print("{}", text);
        return;
    }
    const double seconds = watch.seconds();
    if (std::error_code ignored; std::filesystem::equivalent(options.output, options.file, ignored))
        throw InputError(SourceLocation(options.output),
                         "the translation would replace its source; choose another -o");
    write_file(options.output, text);
    fmt::print(stderr, "{}: compiled in {:.2f} ms\n", options.output, 1000 * seconds);
}

/// Without -o, a function that returns nothing shows its last Vec instead, if that is short.
void print_result(const language::Invocation& invocation, std::span<const language::Bits> result,
                  Device& device, const language::KernelLaunch& launch, bool saves_buffer) {
    constexpr std::size_t most_shown = 256;
    if (!result.empty()) {
        fmt::print("{}\n", invocation.function->result->format(result));
    } else if (!saves_buffer && !invocation.buffers.empty()) {
        const language::BufferContents& last = invocation.buffers.back();
        const language::Type array{
            .kind = language::Type::Kind::array, .element = last.element, .length = last.length};
        if (last.length > most_shown) {
            warn_on_stderr("the Vec is too long to print; -o OUT.npy or -o OUT.png saves it");
        } else {
            fmt::print("{}\n", array.format(last.read(device, *launch.buffers.back())));
        }
    }
}

void call(const language::CheckedProgram& program, const Options& options) {
    const KernelOptions& kernel = options.kernel;
    const SourceText text{*kernel.call, SourceLocation("--call")};
    const language::Invocation invocation = parse_invocation(program, text);
    const Extent groups = parse_extent(kernel.groups, "--groups", {1, 1, 1});
    const Extent local = parse_extent(kernel.local, "--local", {1, 1, 1});
    if (volume_of(groups) * volume_of(local) > language::max_invocations)
        throw InputError(SourceLocation("--groups"),
                         fmt::format("a launch has at most {} invocations", language::max_invocations));
    std::optional<KernelOutput> output;
    if (!options.output.empty()) output.emplace(options.output, invocation, groups, local);

    const auto estimate = [&](unsigned workers) {
        // How long an invocation runs cannot be known, so it is taken to be a short loop.
        constexpr double each = 3000;
        const double all = each * static_cast<double>(volume_of(groups) * volume_of(local));
        const bool uses_doubles =
            language::compile_entry(program, *invocation.function, {.local = local, .is_hosted = true})
                .uses(language::Scalar::f64);
        return Workload{.steps = 1,
                        .cpu_seconds = 1e-9 * all / workers,
                        .operations = all,
                        .doubles = uses_doubles ? all : 0,
                        .chain = each};
    };
    DeviceOptions device_options = options.device_options();
    device_options.for_formulas = true;
    device_options.estimate = estimate;
    work_on_device(
        options.device.value_or("auto"), device_options, [&](const std::shared_ptr<Device>& device) {
            // This refuses too many Vecs, so it comes before their memory is taken.
            Stopwatch watch;
            language::Executable executable(program, *invocation.function, *device, local);
            double compiling = watch.seconds();

            language::KernelLaunch launch{
                invocation.arguments, {}, groups, kernel.loop_limit.value_or(language::default_loop_limit)};
            std::vector<std::unique_ptr<Buffer>> buffers;
            for (const language::BufferContents& contents : invocation.buffers)
                launch.buffers.push_back(buffers.emplace_back(device->upload(contents.bytes())).get());

            watch.restart();
            executable.warm_up(launch);
            compiling += watch.seconds();
            watch.restart();
            const std::vector<language::Bits> result = executable.run(launch).value();
            if (kernel.groups || kernel.local) {
                fmt::print(stderr, "{} on {}: dispatched in {:.3f} ms, after {:.1f} ms of compiling\n",
                           counted(volume_of(groups) * volume_of(local), "invocation"), device->info().id,
                           1000 * watch.seconds(), 1000 * compiling);
            }
            if (output) output->save(*device, *buffers.back());
            print_result(invocation, result, *device, launch, output.has_value());
        });
}

}  // namespace

bool kernel_command(const Options& options) {
    const KernelOptions& kernel = options.kernel;
    if (!options.settings.empty())
        throw InputError(SourceLocation("--set"), "a kernel has no scene keys; give its values in --call");
    if (!kernel.call && !kernel.emit && (kernel.local || !options.output.empty()))
        throw InputError(SourceLocation(kernel.local ? "--local" : "--out"), "this needs --call or --emit");
    if (kernel.loop_limit.value_or(language::least_loop_limit) < language::least_loop_limit)
        throw InputError(SourceLocation("--loop-limit"),
                         fmt::format("the value must be at least {}", language::least_loop_limit));
    std::error_code ignored;
    if (!options.output.empty()) require_folder_of(options.output);
    if (std::filesystem::equivalent(options.file, options.output, ignored))
        throw InputError(SourceLocation("--out"), "that is the kernel's own file; name another");

    SourceText source = read_text(options.file, SourceLocation(options.file));
    const Stopwatch watch;
    const language::CheckedProgram program(std::move(source));
    if (kernel.emit) {
        emit(program, options, watch);
    } else if (kernel.call) {
        call(program, options);
    } else {
        fmt::print("{}: no errors in {}\n", options.file,
                   counted(program.function_names().size(), "function"));
    }
    return true;
}

}  // namespace triptych
