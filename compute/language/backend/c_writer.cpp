#include "compute/language/backend/c_writer.hpp"

#include <fmt/format.h>

#include <cmath>

#include "compute/common/assets.hpp"

namespace triptych::language {
namespace {

/// The unsigned type of the same width. Signed arithmetic goes through it, since its overflow is undefined in
/// C.
std::string_view unsigned_name(Scalar type) {
    return bytes_of(type) == 8 ? "u64" : "u32";
}

std::string literal(Scalar type, Bits bits) {
    if (type == Scalar::boolean) return to_text(type, bits);
    if (type == Scalar::u32) return fmt::format("{}U", bits);
    if (type == Scalar::i32 && bits <= largest(type)) return std::to_string(bits);
    if (is_integer(type)) return fmt::format("(({})U64({:#x}))", name_of(type), bits);
    const double value = to_double(type, bits);
    if (!std::isfinite(value))
        return type == Scalar::f32 ? fmt::format("f32_of_bits({:#x}U)", bits)
                                   : fmt::format("f64_of_bits(U64({:#x}))", bits);
    std::string text = to_text(type, bits);
    if (text.find_first_of(".e") == std::string::npos) text += ".0";
    if (type == Scalar::f32) text += 'f';
    return std::signbit(value) ? "(" + text + ")" : text;
}

/// The format string of an operation's C expression. {0}, {1} and {2} are the operands, {3} is the result's
/// type, {4} the unsigned one of its width, and {5} the operands' type.
std::string_view pattern_for(Op op, Scalar type) {
    const bool wraps = is_signed(type);
    switch (op) {
        case Op::add: return wraps ? "({3})(({4}){0} + ({4}){1})" : "{0} + {1}";
        case Op::subtract: return wraps ? "({3})(({4}){0} - ({4}){1})" : "{0} - {1}";
        case Op::multiply:
            if (is_float(type)) return "multiply_{3}({0}, {1})";
            return wraps ? "({3})(({4}){0} * ({4}){1})" : "{0} * {1}";
        case Op::divide: return type == Scalar::f32 ? "divide_f32({0}, {1})" : "{0} / {1}";
        case Op::remainder: return "{0} % {1}";
        case Op::bit_and: return "{0} & {1}";
        case Op::bit_or: return "{0} | {1}";
        case Op::bit_xor: return "{0} ^ {1}";
        case Op::bit_not: return type == Scalar::boolean ? "!{0}" : "~{0}";
        case Op::shift_left: return "({3})(({4}){0} << {1})";
        case Op::shift_right: return "{0} >> {1}";
        case Op::equal: return "{0} == {1}";
        case Op::not_equal: return "{0} != {1}";
        case Op::less: return "{0} < {1}";
        case Op::less_equal: return "{0} <= {1}";
        case Op::negate: return is_float(type) ? "-{0}" : "({3})(0 - ({4}){0})";
        case Op::abs: return "fabs({0})";
        case Op::floor: return "floor({0})";
        case Op::sqrt: return type == Scalar::f32 ? "sqrt_f32({0})" : "sqrt({0})";
        case Op::fma: return "fma({0}, {1}, {2})";
        case Op::select: return "{0} ? {1} : {2}";
        case Op::bitcast: return is_float(type) ? "{3}_of_bits({0})" : "bits_of_{5}({0})";
        case Op::high_word: return "(u32)(bits_of_f64({0}) >> 32)";
        case Op::low_word: return "(u32)bits_of_f64({0})";
        case Op::join_words: return "f64_of_bits((u64){0} << 32 | {1})";
        default: return "({3}){0}";
    }
}

class CWriter {
public:
    explicit CWriter(const Module& module) : module_(module) {}

    std::string write() && {
        write_signature();
        // All declarations come first, since C++ allows no jump past one.
        for (const Label label : module_.layout) {
            for (const Value value : module_.blocks[label].code) {
                const Instruction& instruction = module_.values[value];
                if (instruction.op == Op::store) continue;
                line("{} v{}{};", name_of(instruction.type), value,
                     instruction.op == Op::phi ? fmt::format(", to_v{}", value) : "");
            }
        }
        for (const Label label : module_.layout) write_block(label);
        return std::move(text_) + "}\n";
    }

private:
    template <typename... Arguments>
    void line(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
        text_ += "    " + fmt::format(format, std::forward<Arguments>(arguments)...) + '\n';
    }

    [[nodiscard]] std::string name(Value value) const {
        const std::optional<Bits> bits = module_.constant_of(value);
        return bits ? literal(module_.type_of(value), *bits) : fmt::format("v{}", value);
    }

    void write_signature() {
        text_ += "\ntypedef struct __attribute__((aligned(8))) {\n";
        for (std::size_t i = 0; const Input& input : module_.inputs)
            line("{} p{};  // {}", name_of(input.type), i++, input.name);
        if (module_.inputs.empty()) line("u32 unused;");
        text_ += fmt::format("}} Inputs;\n\nKERNEL void {}(Inputs in", c_kernel_name);
        const std::size_t buffers = module_.buffer_count();
        for (std::size_t i = 0; i < buffers; ++i)
            text_ += fmt::format(", GLOBAL {}* m{} /* {} */", name_of(module_.memories[i].type), i,
                                 module_.memories[i].name);
        text_ += ") {\n";
        for (std::size_t i = buffers; i < module_.memories.size(); ++i) {
            const Memory& array = module_.memories[i];
            std::vector<std::string> items;
            items.reserve(array.table.size());
            for (const Bits bits : array.table) items.push_back(literal(array.type, bits));
            line("{} m{}[{}]{};", name_of(array.type), i, array.length,
                 items.empty() ? "" : fmt::format(" = {{{}}}", fmt::join(items, ", ")));
        }
    }

    [[nodiscard]] std::string expression(Value value) const {
        const auto& [op, type, operands, immediate] = module_.values[value];
        if (op == Op::phi) return fmt::format("to_v{}", value);
        if (op == Op::input) return fmt::format("in.p{}", immediate);
        if (op == Op::load) return fmt::format("m{}[{}]", immediate, name(operands[0]));
        if (op == Op::atomic_add)
            return fmt::format("ATOMIC_ADD(&m{}[{}], {})", immediate, name(operands[0]), name(operands[1]));
        if (op == Op::id) {
            return fmt::format("{}_ID({}, {})", std::array{"GROUP", "LOCAL", "GLOBAL"}.at(immediate / 3),
                               immediate % 3, std::array{'x', 'y', 'z'}.at(immediate % 3));
        }
        return fmt::format(fmt::runtime(pattern_for(op, type)), name(operands[0]),
                           name(operands[operands.size() / 2]), name(operands.back()), name_of(type),
                           unsigned_name(type), name_of(module_.type_of(operands[0])));
    }

    [[nodiscard]] std::string jump(Label from, Label to) const {
        std::string text;
        for (const auto& [phi, source] : module_.moves(from, to))
            text += fmt::format("to_v{} = {}; ", phi, name(source));
        return fmt::format("{}goto b{};", text, to);
    }

    void write_block(Label label) {
        const Block& block = module_.blocks[label];
        if (block.exit == Block::Exit::unreachable) return;
        if (!block.predecessors.empty()) text_ += fmt::format("b{}:\n", label);
        for (const Value value : block.code) {
            const Instruction& instruction = module_.values[value];
            if (instruction.op == Op::store) {
                line("m{}[{}] = {};", instruction.immediate, name(instruction.operands[0]),
                     name(instruction.operands[1]));
            } else {
                line("v{} = {};", value, expression(value));
            }
        }
        if (block.exit == Block::Exit::branch)
            line("if ({}) {{ {} }}", name(block.condition), jump(label, block.targets[0]));
        line("{}", block.targets.empty() ? "return;" : jump(label, block.targets.back()));
    }

    const Module& module_;
    std::string text_;
};

}  // namespace

std::string_view c_prelude(Dialect dialect) {
    return asset(dialect == Dialect::cuda ? "assets/kernels/cuda.prelude" : "assets/kernels/opencl.prelude");
}

std::string write_c(const Module& module, Dialect dialect) {
    return std::string(c_prelude(dialect)) + CWriter(module).write();
}

}  // namespace triptych::language
