#include "tests/stand_ins/ptx/operands.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <sstream>

#include "tests/stand_ins/ptx/thread.h"
#include "tests/stand_ins/referee.hpp"

namespace triptych::stand_in::ptx {
namespace {

/// A `value` of one type as another. Integers are cut or extended, and floats keep their bits.
std::string reinterpret(const std::string& value, Type from, Type to) {
    if (from.is_float() && to.is_float()) return value;
    if (to.is_float()) return fmt::format("CAST_BITS(u{0}, f{0}, {1})", to.bits, value);
    if (from.is_float())
        return fmt::format("(({0})CAST_BITS(f{1}, u{1}, {2}))", c_type(to), from.bits, value);
    return c_type(from) == c_type(to) ? value : fmt::format("(({}){})", c_type(to), value);
}

std::string c_literal(const std::string& text, Type type) {
    const std::uint64_t bits = literal_bits(text, type);
    if (type.kind == 'p') return bits != 0 ? "1" : "0";
    const double value = type.bits == 32 ? std::bit_cast<float>(static_cast<std::uint32_t>(bits))
                                         : std::bit_cast<double>(bits);
    if (type.is_float() && std::isfinite(value)) return fmt::format("(({}){:a})", c_type(type), value);
    return reinterpret(fmt::format("{:#x}ULL", bits), long_word, type);
}

/// Launches have one dimension. Empty if the register is not known.
std::string_view special_register(const std::string& name) {
    static const std::map<std::string, std::string_view> known = [] {
        std::map<std::string, std::string_view> names{{"%tid.x", "t->index"},
                                                      {"%ntid.x", "t->block_size"},
                                                      {"%ctaid.x", "t->block"},
                                                      {"%nctaid.x", "t->blocks"},
                                                      {"%laneid", "LANE"},
                                                      {"%warpid", "(t->index / PTX_WARP_SIZE)"},
                                                      {"%lanemask_eq", "(1U << LANE)"},
                                                      {"%lanemask_lt", "((1U << LANE) - 1)"},
                                                      {"%lanemask_le", "((2U << LANE) - 1)"},
                                                      {"%lanemask_ge", "(~0U << LANE)"},
                                                      {"%lanemask_gt", "(~1U << LANE)"},
                                                      {"WARP_SZ", "PTX_WARP_SIZE"}};
        for (const std::string axis : {".y", ".z"}) {
            names["%tid" + axis] = names["%ctaid" + axis] = "0U";
            names["%ntid" + axis] = names["%nctaid" + axis] = "1U";
        }
        return names;
    }();
    return known.contains(name) ? known.at(name) : "";
}

}  // namespace

std::string c_type(Type type) {
    return (type.is_float() || type.is_signed() ? type.kind : 'u') + std::to_string(type.bits);
}

Operands::Operands(const Routine& routine, const Instruction& instruction)
    : routine_(routine), instruction_(instruction) {
    std::istringstream parts(instruction.opcode);
    std::string part;
    std::getline(parts, part, '.');
    while (std::getline(parts, part, '.')) {
        if (Type::named(part).kind != 0)
            types_.push_back(Type::named(part));
        else
            modifiers_.push_back(part);
    }
}

const std::vector<Term>& Operands::terms(std::size_t operand) const {
    if (operand >= size() || instruction_.operands[operand].terms.empty()) refuse();
    return instruction_.operands[operand].terms;
}

Type Operands::type(std::size_t nth) const {
    if (nth >= types_.size()) refuse();
    return types_[nth];
}

std::string Operands::take(std::initializer_list<std::string_view> choices) {
    const auto found = std::ranges::find_first_of(modifiers_, choices);
    if (found == modifiers_.end()) return "";
    std::string taken = *found;
    modifiers_.erase(found);
    return taken;
}

void Operands::take_memory_hints() {
    while (!take({"volatile", "weak", "relaxed", "acquire", "release", "acq_rel", "sc", "cta", "gpu", "gl",
                  "sys", "nc", "ca", "cg", "cs", "lu", "cv", "wb", "wt"})
                .empty()) {
    }
    std::erase_if(modifiers_,
                  [](const std::string& hint) { return hint.starts_with("L1") || hint.starts_with("L2"); });
}

void Operands::finish() const {
    if (!modifiers_.empty()) refuse();
}

void Operands::refuse() const {
    stop(fmt::format("PTX line {}: the instruction {} is unknown to the translator", instruction_.line,
                     instruction_.opcode));
}

std::string Operands::read(const Term& term, Type type) const {
    if (term.kind == Term::Kind::reg)
        return reinterpret(fmt::format("r{}", term.index), routine_.registers[term.index], type);
    if (term.kind == Term::Kind::variable) {  // shared addresses have 32 bits, and all others are generic
        return fmt::format("(({})(WINDOW({}) + {}))", c_type(type), term.index == PTX_SHARED ? 0 : term.index,
                           term.offset);
    }
    if (is_literal(term.text)) return c_literal(term.text, type);
    const std::string special(special_register(term.text));
    if (special.empty())
        stop(fmt::format("PTX line {}: {} is unknown to the translator", instruction_.line, term.text));
    return reinterpret(special, word, type);
}

std::string Operands::read(const Operand& operand, Type type) const {
    const std::string value = read(operand.terms[0], type);
    if (operand.offset != 0) return fmt::format("({} + {}LL)", value, operand.offset);
    return operand.is_negated ? "(!" + value + ")" : value;
}

std::string Operands::read(std::size_t operand, Type type) const {
    if (terms(operand).size() != 1) refuse();
    return read(instruction_.operands[operand], type);
}

std::string Operands::write(const Term& term, Type type, const std::string& value) const {
    if (term.text == "_") return "";
    if (term.kind != Term::Kind::reg) refuse();
    return fmt::format(
        "r{} = {};", term.index,
        reinterpret(fmt::format("({})({})", c_type(type), value), type, routine_.registers[term.index]));
}

std::string Operands::pointer(std::size_t operand, Type type, std::size_t count) {
    const bool is_shared =
        take({"global", "shared", "shared::cta", "local", "const", "param", "param::entry", "param::func"})
            .starts_with("shared");
    const std::size_t bytes = count * type.bits / 8;
    const Term& base = terms(operand)[0];
    const auto offset = static_cast<std::size_t>(instruction_.operands[operand].offset);
    const bool is_variable = base.kind == Term::Kind::variable;
    if (is_variable && offset < base.bytes && offset + bytes <= base.bytes &&
        (base.offset + offset) % bytes == 0)
        return fmt::format("(({}*)(region{} + {}))", c_type(type), base.index, base.offset + offset);
    std::string address = read(operand, long_word);
    if (is_shared || (is_variable && base.index == PTX_SHARED))
        address = "WINDOW(PTX_SHARED) + (u32)" + address;
    return fmt::format("(({}*)at(t, {}, {}, {}))", c_type(type), address, bytes, instruction_.line);
}

}  // namespace triptych::stand_in::ptx
