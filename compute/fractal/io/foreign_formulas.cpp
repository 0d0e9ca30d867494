#include "compute/fractal/io/foreign_formulas.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numbers>

#include "compute/common/text.hpp"
#include "compute/fractal/engine/formula/formula.hpp"
#include "compute/fractal/io/location_files.hpp"

namespace triptych::fractal {
namespace {

constexpr int max_power = 64;
constexpr std::size_t max_hybrid_steps = 64;

constexpr Fold unfolded{};
constexpr Fold abs_re{.abs_re = true};
constexpr Fold abs_im{.abs_im = true};
constexpr Fold abs_both{true, true};
constexpr Fold conjugate{.negates_im = true};
constexpr Fold abs_re_conjugate{.abs_re = true, .negates_im = true};
constexpr Fold abs_im_conjugate{.abs_im = true, .negates_im = true};

/// A type of Kalles Fraktaler that folds z, raises it to a power, and folds it again.
struct FoldedType {
    int type;
    int power;  ///< 0 if the file gives it
    Fold before;
    Fold after{};
};

constexpr auto folded_types = std::to_array<FoldedType>({{0, 0, unfolded},
                                                         {1, 0, abs_both},
                                                         {2, 0, unfolded, abs_both},
                                                         {3, 0, unfolded, abs_re},
                                                         {4, 0, conjugate},
                                                         {5, 2, conjugate, abs_re},
                                                         {6, 2, abs_re_conjugate},
                                                         {7, 2, abs_im_conjugate},
                                                         {8, 2, abs_re_conjugate, abs_re},
                                                         {9, 2, abs_im_conjugate, abs_re},
                                                         {10, 3, abs_re, abs_im_conjugate},
                                                         {11, 3, abs_re},
                                                         {12, 3, abs_im},
                                                         {13, 3, unfolded, abs_im},
                                                         {15, 4, abs_im},
                                                         {16, 4, abs_re},
                                                         {17, 4, abs_re_conjugate},
                                                         {18, 4, abs_im, abs_re},
                                                         {19, 4, abs_re, abs_re},
                                                         {20, 4, abs_re_conjugate, abs_re},
                                                         {21, 4, unfolded, abs_im},
                                                         {22, 4, conjugate, abs_re},
                                                         {27, 5, abs_re},
                                                         {28, 5, abs_re_conjugate},
                                                         {29, 5, conjugate, abs_re},
                                                         {30, 5, abs_re, abs_im_conjugate}});

std::string fold_text(const Fold& fold) {
    const auto part = [](const char* name, bool takes_abs, bool negates) {
        return std::string(negates ? "-" : "") + (takes_abs ? fmt::format("abs({})", name) : name);
    };
    if (!fold.abs_re && !fold.abs_im && !fold.negates_re) return fold.negates_im ? "conj(z)" : "z";
    return fmt::format("complex({}, {})", part("z.re", fold.abs_re, fold.negates_re),
                       part("z.im", fold.abs_im, fold.negates_im));
}

std::string power_text(const Fold& fold, std::int64_t power, std::complex<double> factor = 1) {
    std::string number = factor.imag() == 0
                             ? fmt::format("{:#}", factor.real())
                             : fmt::format("complex({:#}, {:#})", factor.real(), factor.imag());
    for (std::size_t at = 0; (at = number.find('.', at)) != std::string::npos;) {
        if (std::isdigit(number[++at]) == 0) number.insert(at, "0");
    }
    if (power == 0) return number;
    return (factor == 1.0 ? "" : number + " * ") +
           (power == 1 ? fold_text(fold) : fmt::format("pow({}, {})", fold_text(fold), power));
}

std::string assignment(const std::string& value) {
    return value == "z" ? "" : "    z = " + value + ";\n";
}

/// The parts of a value between separators, each with the value's place.
std::vector<yaml::SharedNode> parts_of(const yaml::Node& value, char separator) {
    std::vector<yaml::SharedNode> parts;
    for (std::size_t start = 0; start <= value.text.size();) {
        const std::size_t end = std::min(value.text.find(separator, start), value.text.size());
        parts.push_back(yaml::scalar(std::string(trim(value.text.substr(start, end - start))), value.place));
        start = end + 1;
    }
    return parts;
}

std::string hybrid_operand(const yaml::Node& operand) {
    const std::vector<yaml::SharedNode> numbers = parts_of(operand, ',');
    if (numbers.size() != 7) operand.refuse("an operand of HybridFormula", "seven numbers");
    const auto flag = [&](std::size_t i) {
        return numbers[i]->as_integer("a flag of HybridFormula", 0, 1) != 0;
    };
    return power_text(
        {flag(0), flag(1), flag(2), flag(3)},
        numbers[4]->as_integer("a power of HybridFormula", 0, max_power),
        {numbers[5]->as_real("a factor of HybridFormula"), numbers[6]->as_real("a factor of HybridFormula")});
}

std::string hybrid_line(const yaml::Node& line) {
    const std::vector<yaml::SharedNode> parts = parts_of(line, ';');
    if (parts.size() != 3)
        line.refuse("a line of HybridFormula", "two operands and an operator, with ';' between them");
    const char symbol = "+-*/"[parts[2]->as_integer("an operator of HybridFormula", 0, 3)];
    const std::string first = hybrid_operand(*parts[0]);
    const std::string second = hybrid_operand(*parts[1]);
    if (second == "0.0" && (symbol == '+' || symbol == '-')) return assignment(first);
    return assignment(fmt::format("{} {} {}", first, symbol, symbol == '/' ? "(" + second + ")" : second));
}

}  // namespace

std::string folded_power_step(const Fold& fold, const yaml::Node& power) {
    const double value = power.as_real("the power");
    if (value != floor(value) || value < 2 || value > max_power)
        refuse_formula(power.place, "the power " + power.text);
    return assignment(power_text(fold, static_cast<int>(value)));
}

std::string kfr_type_step(const yaml::Node& type, const yaml::Node& power, std::complex<double> factor) {
    const auto number = static_cast<int>(type.as_integer("FractalType", 0, 1'000'000));
    if (const auto* found = std::ranges::find(folded_types, number, &FoldedType::type);
        found != folded_types.end()) {
        return (found->power == 0 ? folded_power_step(found->before, power)
                                  : assignment(power_text(found->before, found->power))) +
               assignment(fold_text(found->after));
    }
    const auto product = [](int plain, int folded) {
        return assignment(power_text(unfolded, plain) + " * " + power_text(abs_both, folded));
    };
    if (number == 33 || number == 40) return number == 33 ? product(2, 2) : product(3, 3);  // SimonBrot
    if (number == 41)
        return assignment(power_text(abs_both, 2) + " - " + fold_text(abs_both));  // HPDZ Buffalo
    if (number == 51) return assignment(power_text(unfolded, 2)) + product(1, 1);  // SimonBrot2
    if (number >= 42 && number <= 50) {                                            // TheRedshiftRider
        const bool adds = number == 42 || (number >= 45 && number % 2 == 1);
        return assignment(power_text(unfolded, 2, number == 44 ? 2 : factor) + (adds ? " + " : " - ") +
                          power_text(unfolded, std::max(3, (number - 37) / 2)));
    }
    for (int degree = 2, mothbrot = 54; degree <= 6; ++degree) {
        for (int plain = 1; plain < degree; ++plain) {
            if (mothbrot++ == number) return product(plain, degree - plain);
        }
    }
    refuse_formula(type.place, fmt::format("formula number {}", number));
}

StepTexts kfr_hybrid_steps(const yaml::Node& hybrid) {
    const std::vector<yaml::SharedNode> stanzas = parts_of(hybrid, '/');
    if (stanzas.size() < 2) hybrid.refuse("HybridFormula", "a number and stanzas, with '/' between them");
    if (stanzas[0]->as_integer("the loop start of HybridFormula", 0, 3) != 0)
        refuse_formula(hybrid.place, "a hybrid whose loop does not start at its first stanza");
    StepTexts steps;
    for (const yaml::SharedNode& stanza : std::span(stanzas).subspan(1)) {
        const std::vector<yaml::SharedNode> lines = parts_of(*stanza, '|');
        std::string step;
        for (const yaml::SharedNode& line : std::span(lines).subspan(1)) step += hybrid_line(*line);
        steps.insert(
            steps.end(),
            static_cast<std::size_t>(lines[0]->as_integer("the repeats of a stanza", 1, max_hybrid_steps)),
            step);
        if (steps.size() > max_hybrid_steps) break;
    }
    return steps;
}

std::string opcode_step(const yaml::Node& opcodes) {
    std::vector<yaml::SharedNode> words = parts_of(opcodes, ' ');
    std::erase_if(words, [](const yaml::SharedNode& word) { return word->text.empty(); });
    if (!words.empty() && words.back()->text == "add") words.pop_back();
    const std::map<std::string, std::string> plain{{"sqr", power_text(unfolded, 2)},
                                                   {"absx", fold_text(abs_re)},
                                                   {"absy", fold_text(abs_im)},
                                                   {"negx", fold_text({.negates_re = true})},
                                                   {"negy", fold_text(conjugate)}};
    const bool multiplies = opcodes.text.find("mul") != std::string::npos;
    std::string step;
    for (const yaml::SharedNode& word : words) {
        const std::string& name = word->text;
        if (plain.contains(name)) {
            step += assignment(plain.at(name));
        } else if (name == "store") {
            step += multiplies ? "    let stored = z;\n" : "";
        } else if (name == "mul" && step.find("stored") != std::string::npos) {
            step += assignment("z * stored");
        } else if (name.starts_with("rot{") && name.ends_with('}')) {
            const double degrees = yaml::scalar(name.substr(4, name.size() - 5), word->place)
                                       ->as_real("the angle of rot", -1e6, 1e6);
            step += assignment(fmt::format("z * polar(1, {} * PI / 180)", degrees));
        } else {
            refuse_formula(opcodes.place,
                           fmt::format("a formula with the opcode {} in that place", quote(name)));
        }
    }
    return step;
}

void set_steps(Scene& scene, const StepTexts& steps, const SourceLocation& place) {
    if (steps.size() > max_hybrid_steps)
        refuse_formula(place, fmt::format("a hybrid of more than {} steps", max_hybrid_steps));
    if (std::ranges::all_of(
            steps, [](const std::string& step) { return step == assignment(power_text(unfolded, 2)); }))
        return;
    std::string text;
    for (std::size_t i = 0; i < steps.size(); ++i) {
        text += fmt::format("{}fn step{}(z: complex, c: complex) -> complex {{\n{}    z + c\n}}\n",
                            i == 0 ? "" : "\n", i == 0 ? "" : std::to_string(i + 1), steps[i]);
    }
    scene.set("kernel", KernelText{text}.as_value(place));
}

void set_stretch(Scene& scene, double bits, double degrees) {
    if (bits == 0) return;
    const double mean = std::cosh(bits * std::numbers::ln2);
    const std::complex<double> part =
        std::sinh(bits * std::numbers::ln2) * std::polar(1.0, degrees * std::numbers::pi / 90);
    scene.set("skew", skew_node({mean + part.real(), part.imag(), part.imag(), mean - part.real()}));
}

}  // namespace triptych::fractal
