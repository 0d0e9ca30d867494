#pragma once

#include <optional>

#include "tests/stand_ins/ptx/syntax.hpp"

namespace triptych::stand_in::ptx {

struct Term {
    enum class Kind : std::uint8_t { text, reg, variable, label };
    Kind kind = Kind::text;
    std::string text{};      ///< a number, a special register or `_`
    std::size_t index = 0;   ///< of the register, of the variable's region, or of the label's basic block
    std::size_t offset = 0;  ///< of the variable in its region
    std::size_t bytes = 0;
};
using Operand = OperandOf<Term>;

struct Instruction {
    int line = 0;
    Operand guard{};
    std::string opcode{};
    std::vector<Operand> operands{};

    /// The opcode without its modifiers.
    [[nodiscard]] std::string_view name() const {
        return std::string_view(opcode).substr(0, opcode.find('.'));
    }
    /// Whether it waits for other threads.
    [[nodiscard]] bool waits() const;
};

/// Only its first instruction may wait, and only its last may branch.
struct BasicBlock {
    std::vector<Instruction> instructions;
    std::vector<std::size_t> successors;

    [[nodiscard]] bool waits() const { return !instructions.empty() && instructions[0].waits(); }
};

/// A kernel with its calls inlined, its names resolved and its variables placed. The last block is empty, and
/// is where threads end.
struct Routine {
    Routine(const Module& module, const Function& kernel);

    std::vector<BasicBlock> blocks;
    std::vector<Type> registers;
    std::vector<Term> parameters;
    std::map<std::size_t, std::size_t> region_bytes;
};

/// The initial bytes of the region that holds the module's global and constant variables.
std::vector<std::byte> initial_variables(const Module& module);

}  // namespace triptych::stand_in::ptx
