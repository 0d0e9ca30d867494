#pragma once

#include "compute/language/front/program.hpp"
#include "compute/language/ir/ssa.hpp"

namespace triptych::language {

/// What is built around a function, so that a device can run it.
///
/// The inputs are the scalars of its parameters in order, with a u32 length in the place of each Vec. The
/// buffers are its Vecs in order, and then, if it is hosted or returns a value, a report of u32 words.
struct Harness {
    Extent local{1, 1, 1};
    /// For `Executable`, which launches slices of a line of invocations. Ids are worked out from the place in
    /// that line, so no device's limits on groups matter. Loops end when the invocation has used up its
    /// turns, and the report says so. Otherwise the ids are the device's own.
    bool is_hosted = false;
    /// The report says whether the driver ended a loop by itself.
    bool detects_cuts = false;
};

/// The further inputs of a hosted module.
enum class LaunchInput : std::uint8_t { first, count, groups_x, groups_y, turns, probe };
constexpr std::size_t launch_inputs = 6;
/// The value of the input `probe`.
constexpr Bits probe_start = 4;
constexpr std::uint32_t hosted_group_size = 64;

/// The words of the report. Invocation 0 puts its result at the end, with the low word of 64 bits first.
enum class ReportWord : std::uint8_t { endless_line, was_cut, result };

/// Sound SSA, not yet optimised. Throws CompileError if it is too large.
Module lower_entry(const CheckedProgram& program, const Function& function, const Harness& harness);

/// The same, optimised and verified.
Module compile_entry(const CheckedProgram& program, const Function& function, const Harness& harness);

}  // namespace triptych::language
