// A module of PTX, NVIDIA's virtual instruction set, as it is written.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace triptych::stand_in::ptx {

/// Such as `.s32` or `.f64`. `kind` is its first letter, and 0 if the name was no type.
struct Type {
    char kind = 0;
    unsigned bits = 0;

    static Type named(std::string_view name);
    [[nodiscard]] bool is_float() const { return kind == 'f'; }
    [[nodiscard]] bool is_signed() const { return kind == 's'; }
};

/// A register, a variable or a label.
struct Declaration {
    std::string name{};
    std::string
        space{};  ///< `reg`, `param`, `shared`, `local`, `global`, `const`, `label` or `branchtargets`
    Type type{};
    std::size_t bytes = 0;
    std::size_t alignment = 1;
    std::vector<std::string> values{};  ///< the initial ones, or the branch targets
};

/// A name or number, or a list of them: `{a, b}`, `(a, b)` or `a|b`.
template <typename Term>
struct OperandOf {
    std::vector<Term> terms{};
    bool is_address = false;  ///< `[a + offset]`
    bool is_negated = false;
    std::int64_t offset = 0;
};

/// An instruction, or a label if there is no opcode.
struct Statement {
    int line = 0;
    std::size_t scope = 0;
    std::string label{};
    OperandOf<std::string> guard{};
    std::string opcode{};  ///< with its modifiers, as `ld.global.u32`
    std::vector<OperandOf<std::string>> operands{};
};

struct Scope {
    std::size_t parent = 0;  ///< the outermost scope, number 0, is its own
    /// The numbered registers `%r<9>` are under `%r<`.
    std::map<std::string, Declaration, std::less<>> names{};
};

struct Function {
    bool is_kernel = false;
    std::vector<std::string> results;
    std::vector<std::string> parameters;
    std::vector<Scope> scopes{1};
    std::vector<Statement> body;
};

struct Module {
    /// Ends the process if the text is not understood.
    explicit Module(std::string_view text);

    int isa_version = 0;   ///< 81 is PTX ISA 8.1
    int architecture = 0;  ///< 89 is sm_89
    std::map<std::string, Declaration, std::less<>> variables;
    std::map<std::string, Function, std::less<>> functions;  ///< those that have a body
};

/// The bits of a number in any of PTX's notations, as a value of `type`.
std::uint64_t literal_bits(const std::string& text, Type type);
bool is_literal(std::string_view text);

}  // namespace triptych::stand_in::ptx
