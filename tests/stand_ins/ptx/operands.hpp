#pragma once

#include <initializer_list>

#include "tests/stand_ins/ptx/routine.hpp"

namespace triptych::stand_in::ptx {

constexpr Type predicate{'p', 8};
constexpr Type word{'u', 32};
constexpr Type long_word{'u', 64};

/// The name that runtime.h has for a type.
std::string c_type(Type type);

/// One instruction's modifiers, and its operands as C. Register i is the variable `r<i>`.
class Operands {
public:
    Operands(const Routine& routine, const Instruction& instruction);

    [[nodiscard]] const Instruction& instruction() const { return instruction_; }
    [[nodiscard]] std::string_view name() const { return instruction_.name(); }
    [[nodiscard]] std::size_t size() const { return instruction_.operands.size(); }
    [[nodiscard]] const std::vector<Term>& terms(std::size_t operand) const;
    /// The nth type among the modifiers.
    [[nodiscard]] Type type(std::size_t nth = 0) const;

    /// Removes the first modifier that is one of these, and returns it. Empty if there is none.
    std::string take(std::initializer_list<std::string_view> choices);
    bool take(std::string_view modifier) { return !take({modifier}).empty(); }
    /// Removes the modifiers for caching, ordering and scope. With one thread at a time they change nothing.
    void take_memory_hints();
    /// Refuses the instruction if a modifier is left.
    void finish() const;
    [[noreturn]] void refuse() const;

    [[nodiscard]] std::string read(const Term& term, Type type) const;
    [[nodiscard]] std::string read(const Operand& operand, Type type) const;
    [[nodiscard]] std::string read(std::size_t operand, Type type) const;
    /// A statement.
    [[nodiscard]] std::string write(const Term& term, Type type, const std::string& value) const;
    /// To the first operand.
    [[nodiscard]] std::string write(Type type, const std::string& value) const {
        return write(terms(0)[0], type, value);
    }
    /// A pointer to `count` values at an address. It takes the modifier for the state space.
    std::string pointer(std::size_t operand, Type type, std::size_t count);

private:
    const Routine& routine_;
    const Instruction& instruction_;
    std::vector<std::string> modifiers_;
    std::vector<Type> types_;
};

}  // namespace triptych::stand_in::ptx
