#include "tests/stand_ins/ptx/routine.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

#include "tests/stand_ins/ptx/thread.h"
#include "tests/stand_ins/referee.hpp"

namespace triptych::stand_in::ptx {
namespace {

using Terms = std::map<std::string, Term, std::less<>>;

Term place(const Declaration& variable, std::size_t region, std::size_t& used) {
    const std::size_t offset = (used + variable.alignment - 1) / variable.alignment * variable.alignment;
    used = offset + variable.bytes;
    return {Term::Kind::variable, "", region, offset, variable.bytes};
}

Terms place_module_variables(const Module& module, std::size_t& used) {
    Terms placed;
    for (const auto& [name, variable] : module.variables) {
        if (variable.space != "shared") placed[name] = place(variable, PTX_MODULE, used);
    }
    return placed;
}

class Inliner {
public:
    Inliner(const Module& module, Routine& routine)
        : module_(module),
          routine_(routine),
          variables_(place_module_variables(module, routine.region_bytes[PTX_MODULE])) {}

    void add_kernel(const Function& kernel) {
        Call call{kernel, new_label()};
        for (const std::string& name : kernel.parameters) {
            routine_.parameters.push_back(call.terms[0][name] =
                                              place_in(PTX_PARAMETERS, kernel.scopes[0].names.at(name)));
        }
        routine_.blocks.emplace_back();
        add_body(call);
        link_blocks();
    }

private:
    struct Call {
        const Function& function;
        Term end;
        const Call* caller = nullptr;
        std::vector<Terms> terms{function.scopes.size()};  ///< of each scope
    };

    Term place_in(std::size_t region, const Declaration& variable) {
        return place(variable, region, routine_.region_bytes[region]);
    }

    /// Until the blocks are linked, a label's index is its own number.
    Term new_label() {
        block_of_label_.push_back(0);
        return {Term::Kind::label, "", block_of_label_.size() - 1};
    }

    void start_block() {
        if (!routine_.blocks.back().instructions.empty()) routine_.blocks.emplace_back();
    }

    void put_label(const Term& label) {
        start_block();
        block_of_label_[label.index] = routine_.blocks.size() - 1;
    }

    void put(Instruction instruction) {
        const bool branches = instruction.name() == "bra" || instruction.name() == "brx";
        if (instruction.waits()) start_block();
        routine_.blocks.back().instructions.push_back(std::move(instruction));
        if (branches) start_block();
    }

    Term define(const Declaration& declared) {
        if (declared.space == "label") return new_label();
        if (declared.space == "shared") {  // one for all calls of its function
            if (!shared_.contains(&declared)) shared_[&declared] = place_in(PTX_SHARED, declared);
            return shared_[&declared];
        }
        if (declared.space == "local" || declared.space == "param") return place_in(PTX_LOCAL, declared);
        require(declared.space == "reg",
                declared.name + " is in a space that is not simulated in a function");
        routine_.registers.push_back(declared.type);
        return {Term::Kind::reg, "", routine_.registers.size() - 1};
    }

    void resolve(Call& call, std::size_t scope, const std::string& name, std::vector<Term>& terms) {
        const std::string family = name.substr(0, name.find_last_not_of("0123456789") + 1) + '<';
        for (std::size_t at = scope; !is_literal(name); at = call.function.scopes[at].parent) {
            const auto& names = call.function.scopes[at].names;
            const auto found = names.find(names.contains(name) ? name : family);
            if (found != names.end() && found->second.space == "branchtargets") {
                for (const std::string& target : found->second.values) resolve(call, scope, target, terms);
                return;
            }
            if (found != names.end()) {
                if (!call.terms[at].contains(name)) call.terms[at][name] = define(found->second);
                terms.push_back(call.terms[at][name]);
                return;
            }
            if (at == 0) break;
        }
        const auto global = module_.variables.find(name);
        if (global == module_.variables.end())
            terms.push_back({Term::Kind::text, name});
        else
            terms.push_back(variables_.contains(name) ? variables_[name] : define(global->second));
    }

    Operand resolve(Call& call, std::size_t scope, const OperandOf<std::string>& written) {
        Operand operand{{}, written.is_address, written.is_negated, written.offset};
        for (const std::string& name : written.terms) resolve(call, scope, name, operand.terms);
        return operand;
    }

    void add_body(Call& call) {
        for (const Statement& statement : call.function.body) {
            if (statement.opcode.empty()) {
                put_label(resolve(call, statement.scope, {{statement.label}}).terms[0]);
                continue;
            }
            Instruction instruction{statement.line, resolve(call, statement.scope, statement.guard),
                                    statement.opcode};
            for (const auto& operand : statement.operands)
                instruction.operands.push_back(resolve(call, statement.scope, operand));
            if (instruction.name() == "call") {
                add_call(call, instruction);
            } else if (instruction.name() == "ret" || instruction.name() == "exit") {
                const Term end = instruction.name() == "ret" ? call.end : Term{Term::Kind::label, "", 0};
                put({instruction.line, instruction.guard, "bra", {{{end}}}});
            } else {
                put(std::move(instruction));
            }
        }
        put_label(call.end);
    }

    /// The operands are the results if there are any, the function, and the arguments if there are any.
    void add_call(const Call& caller, Instruction instruction) {
        std::vector<Operand>& operands = instruction.operands;
        if (operands.at(0).terms.at(0).kind == Term::Kind::text) operands.emplace(operands.begin());
        operands.resize(3);
        const auto found = module_.functions.find(operands[1].terms.at(0).text);
        require(found != module_.functions.end(),
                fmt::format("PTX line {}: only direct calls of the module's functions are simulated",
                            instruction.line));
        for (const Call* outer = &caller; outer != nullptr; outer = outer->caller)
            require(&outer->function != &found->second,
                    found->first + " is recursive, which is not simulated");

        Call call{found->second, new_label(), &caller};
        for (std::size_t i = 0; const std::string& name : call.function.results)
            call.terms[0][name] = operands[0].terms.at(i++);
        for (std::size_t i = 0; const std::string& name : call.function.parameters)
            call.terms[0][name] = operands[2].terms.at(i++);
        instruction.guard.is_negated = !instruction.guard.is_negated;
        put(instruction.guard.terms.empty()
                ? Instruction{instruction.line, {}, "call"}
                : Instruction{instruction.line, instruction.guard, "bra", {{{call.end}}}});
        add_body(call);
    }

    void link_blocks() {
        for (std::size_t index = 0; index + 1 < routine_.blocks.size(); ++index) {
            BasicBlock& block = routine_.blocks[index];
            Instruction& last = block.instructions.back();
            for (Operand& operand : last.operands) {
                for (Term& term : operand.terms) {
                    if (term.kind != Term::Kind::label) continue;
                    term.index = block_of_label_[term.index];
                    block.successors.push_back(term.index);
                }
            }
            if (block.successors.empty() || !last.guard.terms.empty()) block.successors.push_back(index + 1);
        }
    }

    const Module& module_;
    Routine& routine_;
    Terms variables_;
    std::map<const Declaration*, Term> shared_;
    std::vector<std::size_t> block_of_label_;  // the first label is the kernel's end
};

}  // namespace

bool Instruction::waits() const {
    constexpr std::array<std::string_view, 7> waiting{"bar",   "barrier", "shfl",      "vote",
                                                      "match", "redux",   "activemask"};
    return std::ranges::find(waiting, name()) != waiting.end();
}

Routine::Routine(const Module& module, const Function& kernel)
    : region_bytes{{PTX_SHARED, 0}, {PTX_LOCAL, 0}, {PTX_PARAMETERS, 0}} {
    Inliner(module, *this).add_kernel(kernel);
}

std::vector<std::byte> initial_variables(const Module& module) {
    std::size_t used = 0;
    const Terms placed = place_module_variables(module, used);
    std::vector<std::byte> bytes(used);
    for (const auto& [name, term] : placed) {
        const Declaration& variable = module.variables.at(name);
        const std::size_t width = variable.type.bits / 8;
        for (std::size_t i = 0; const std::string& value : variable.values) {
            require(is_literal(value) || placed.contains(value),
                    "the first value of " + name + " is not simulated");
            const std::uint64_t bits =
                is_literal(value) ? literal_bits(value, variable.type)
                                  : (std::uint64_t{PTX_MODULE} << PTX_OFFSET_BITS) + placed.at(value).offset;
            std::memcpy(&bytes[term.offset + width * i++], &bits, width);
        }
    }
    return bytes;
}

}  // namespace triptych::stand_in::ptx
