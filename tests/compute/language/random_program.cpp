#include "tests/compute/language/random_program.hpp"

#include <fmt/core.h>

#include <vector>

#include "compute/language/ir/scalar.hpp"
#include "tests/support/dice.hpp"

namespace triptych::test {
namespace {

using language::Scalar;

/// Arguments are drawn into named values first where their order matters, so that every compiler makes the
/// same programs.
class ProgramWriter {
public:
    ProgramWriter(std::uint64_t seed, bool has_doubles)
        : dice_(seed), seed_(seed), has_doubles_(has_doubles) {}

    std::string write() {
        std::string text = fmt::format("struct S{} {{ n: i32, items: [u32; 3] }}\n", seed_);
        text += function(fmt::format("helper{}", seed_), 3);
        may_call_ = true;
        return text + function(fmt::format("p{}", seed_), 5);
    }

private:
    struct Variable {
        std::string name;
        Scalar type;
    };

    Scalar number_type() {
        const Scalar type = dice_.one_of({Scalar::i32, Scalar::u32, Scalar::i32, Scalar::u32, Scalar::i64,
                                          Scalar::u64, Scalar::f32, Scalar::f64});
        return type == Scalar::f64 && !has_doubles_ ? Scalar::f32 : type;
    }

    std::string literal(Scalar type) {
        if (type == Scalar::boolean) return dice_.one_of({"true", "false"});
        if (is_float(type))
            return fmt::format(
                "({}{})", dice_.one_of({"0.0", "1.0", "-2.5", "0.1", "3.0", "4e9", "-1e19", "2147483648.0"}),
                name_of(type));
        const language::Bits bits =
            dice_.one_of<language::Bits>({0, 1, 2, 3, 7, 33, 64, 1'000'003, largest(type), smallest(type),
                                          all_ones(type), all_ones(type) - 4});
        return fmt::format("({}{})", to_text(type, bits), name_of(type));
    }

    /// An expression that can be assigned to; empty if there is none of that type.
    std::string lvalue(Scalar type, int depth) {
        if (type == Scalar::u32 && depth > 0 && dice_.chance(0.25))
            return fmt::format("s.items[{} % 5]", expression(Scalar::i32, depth - 1));
        if (type == Scalar::i32 && dice_.chance(0.2)) return "s.n";
        std::vector<std::string> names;
        for (const Variable& variable : variables_) {
            if (variable.type == type) names.push_back(variable.name);
        }
        return names.empty() ? "" : names[dice_.below(names.size())];
    }

    std::string infix(Scalar left, std::string_view sign, Scalar right, int depth) {
        const std::string first = expression(left, depth);
        return fmt::format("({} {} {})", first, sign, expression(right, depth));
    }

    std::string condition(int depth) {
        if (dice_.chance(0.25))
            return infix(Scalar::boolean, dice_.one_of({"&&", "||", "^", "=="}), Scalar::boolean, depth);
        const Scalar type = number_type();
        const char* prefix = dice_.one_of({"", "", "!"});
        return prefix + infix(type, dice_.one_of({"<", "<=", ">", ">=", "==", "!="}), type, depth);
    }

    std::string arithmetic(Scalar type, int depth) {
        if (is_float(type)) {
            // OpenGL and OpenCL do not promise exact quotients and roots of f32.
            if (type == Scalar::f64 && dice_.chance(0.15)) return "sqrt" + infix(type, "/", type, depth);
            if (dice_.chance(0.15)) return "floor(" + expression(type, depth) + ")";
            const Scalar other = dice_.chance(0.2) ? Scalar::i32 : type;
            return infix(type, dice_.one_of({"+", "-", "*"}), other, depth);
        }
        if (dice_.chance(0.15)) return infix(type, dice_.one_of({"<<", ">>"}), Scalar::u32, depth);
        return infix(type, dice_.one_of({"+", "-", "*", "+", "/", "%", "&", "|", "^"}), type, depth);
    }

    std::string expression(Scalar type, int depth) {
        if (depth == 0 || dice_.chance(0.15)) {
            std::string name = lvalue(type, depth);
            if (!name.empty() && dice_.chance(0.75)) return name;
            return type != Scalar::boolean && dice_.chance(0.3) ? fmt::format("(input as {})", name_of(type))
                                                                : literal(type);
        }
        --depth;
        if (type == Scalar::boolean) return condition(depth);
        switch (dice_.below(12)) {
            case 0:
            case 1:
                return fmt::format("({} as {})",
                                   expression(dice_.chance(0.15) ? Scalar::boolean : number_type(), depth),
                                   name_of(type));
            case 2: {
                const std::string test = condition(depth);
                const std::string yes = expression(type, depth);
                return fmt::format("(if {} {{ {} }} else {{ {} }})", test, yes, expression(type, depth));
            }
            case 3: {
                const char* name = dice_.one_of({"-", "abs", is_float(type) ? "-" : "!"});
                return fmt::format("({}({}))", name, expression(type, depth));
            }
            case 4: {
                const char* name = dice_.one_of({"min", "max"});
                return name + infix(type, ",", type, depth);
            }
            case 5:
                if (may_call_ && calls_++ < 2)
                    return fmt::format("(helper{}({}) as {})", seed_, expression(Scalar::u32, depth),
                                       name_of(type));
                [[fallthrough]];
            default: return arithmetic(type, depth);
        }
    }

    /// A hash of the variables from `first` on. All NaNs and zeros count alike.
    [[nodiscard]] std::string hash_of_variables(std::size_t first) const {
        std::string text;
        for (std::size_t i = first; i < variables_.size(); ++i) {
            const auto& [name, type] = variables_[i];
            const std::string word =
                is_float(type)
                    ? fmt::format("if {0} == {0} && {0} != 0 {{ to_bits({0}) }} else {{ 7 }}", name)
                    : name;
            text += fmt::format("hash = hash * 31 + ({}) as u32;\n", word);
            if (bytes_of(type) == 8) text += fmt::format("hash ^= (({}) >> 32) as u32;\n", word);
        }
        return text;
    }

    std::string declaration() {
        const Scalar type = dice_.chance(0.1) ? Scalar::boolean : number_type();
        const std::string value = expression(type, 2);
        variables_.push_back({fmt::format("v{}", variables_.size()), type});
        return fmt::format("let {} = {};\n", variables_.back().name, value);
    }

    std::string assignment() {
        const Scalar type = variables_[dice_.below(variables_.size())].type;
        const std::string target = lvalue(type, 2);
        if (dice_.chance(0.2))
            return fmt::format("{{ let kept = {0}; {0} = {1}; {1} = kept; }}\n", target, lvalue(type, 0));
        const char* sign =
            type == Scalar::boolean ? dice_.one_of({"=", "|="}) : dice_.one_of({"=", "+=", "-=", "*="});
        return fmt::format("{} {} {};\n", target, sign, expression(type, 2));
    }

    std::string loop(int depth) {
        const std::string limit = fmt::format("({} % 5)", expression(Scalar::u32, 1));
        const std::string counter = fmt::format("k{}", depth);
        const std::uint32_t form = dice_.below(4);
        ++open_loops_;
        const std::string body =
            fmt::format("hash += {};\n{}", counter, statements(depth - 1, 1 + dice_.below(3)));
        --open_loops_;
        if (form < 2)
            return fmt::format("for {} in 0{}{} {{\n{}}}\n", counter, form == 0 ? ".." : "..=", limit, body);
        if (form == 2)
            return fmt::format("let {0} = 0;\nwhile {0} < {1} {{\n{0} += 1;\n{2}}}\n", counter, limit, body);
        return fmt::format("let {0} = 0;\nloop {{\n{0} += 1;\nif {0} > {1} {{ break; }}\n{2}}}\n", counter,
                           limit, body);
    }

    std::string exit() {
        if (open_loops_ == 0 || dice_.chance(0.25))
            return fmt::format("return hash ^ {};\n", expression(Scalar::u32, 1));
        return dice_.one_of({"break;\n", "continue;\n"});
    }

    std::string statement(int depth) {
        const std::uint32_t kind = dice_.below(depth > 0 ? 10 : 5);
        if (kind == 0) return declaration();
        if (kind <= 3) return assignment();
        if (kind >= 7) return loop(depth);
        const std::string test = condition(1);
        if (kind == 4) return fmt::format("if {} {{ {} }}\n", test, exit());
        std::string yes = statements(depth - 1, 2);
        if (dice_.chance(0.3)) yes += exit();
        return fmt::format("if {} {{\n{}}} else {{\n{}}}\n", test, yes,
                           statements(depth - 1, dice_.below(2)));
    }

    std::string statements(int depth, std::size_t count) {
        const std::size_t outer = variables_.size();
        std::string text;
        for (std::size_t i = 0; i < count; ++i) text += statement(depth);
        text += hash_of_variables(outer);
        variables_.resize(outer);
        return text;
    }

    std::string function(const std::string& name, std::size_t count) {
        variables_ = {{"input", Scalar::u32}};
        std::string text = fmt::format(
            "fn {}(input: u32) -> u32 {{\nlet hash = input;\nlet s = S{} {{ n: input as i32 - 9, items: "
            "[input, 5, 1] }};\n",
            name, seed_);
        for (int i = 0; i < 2; ++i) text += declaration();
        text += statements(may_call_ ? 3 : 1, count - 1);
        return text + hash_of_variables(0) +
               "hash + s.n as u32 + s.items[0] + 3 * s.items[1] + 5 * s.items[2]\n}\n";
    }

    Dice dice_;
    std::uint64_t seed_;
    bool has_doubles_;
    std::vector<Variable> variables_;
    int open_loops_ = 0;
    int calls_ = 0;
    bool may_call_ = false;
};

}  // namespace

std::string random_program(std::uint64_t seed, bool has_doubles) {
    return ProgramWriter(seed, has_doubles).write();
}

}  // namespace triptych::test
