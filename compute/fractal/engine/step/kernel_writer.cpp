#include "compute/fractal/engine/step/kernel_writer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>

#include "compute/common/assets.hpp"

namespace triptych::fractal {
namespace {

/// The text that reads a term, or nothing if the term is to be computed.
using LeafWriter = std::function<std::string(Term)>;
using StageWriter = std::function<std::string(const Stage&)>;

std::size_t index_in(const std::vector<Term>& terms, Term term) {
    return static_cast<std::size_t>(std::ranges::find(terms, term) - terms.begin());
}

std::string variable_text(Term term, bool is_wide) {
    const char* name = std::array{"z", "c", "dz", "dc"}.at(term.id / 2);
    return is_wide ? fmt::format("{}[{}]", name, term.id % 2)
                   : fmt::format("{}.{}", name, term.id % 2 == 0 ? "re" : "im");
}

std::string operation_text(Term term, bool is_wide) {
    const Operation operation = term->operation;
    if (operation == Operation::variable) return variable_text(term, is_wide);
    if (operation == Operation::literal)
        return is_wide ? fmt::format("wide({}f64, 0)", term->number) : fmt::format("{}f64", term->number);
    if (!is_wide && operation == Operation::negate) return fmt::format("-t{}", term->a.id);
    if (!is_wide && operation == Operation::multiply) return fmt::format("t{} * t{}", term->a.id, term->b.id);
    if (!is_wide && operation == Operation::add) {
        const auto [a, b] = term->a->operation == Operation::negate ? std::pair(term->b, term->a)
                                                                    : std::pair(term->a, term->b);
        return b->operation == Operation::negate ? fmt::format("t{} - t{}", a.id, b->a.id)
                                                 : fmt::format("t{} + t{}", a.id, b.id);
    }
    return fmt::format("{}_{}(t{}{})", is_wide ? "wide" : "plain", name_of(operation), term->a.id,
                       term->b ? fmt::format(", t{}", term->b.id) : "");
}

/// Statements that compute the results, and the list of those.
std::string block_text(std::span<const Term> results, bool (*is_leaf)(Term), const LeafWriter& leaf,
                       bool is_wide) {
    std::string text;
    for (const Term term : terms_of(results, is_leaf))
        text += fmt::format("    let t{} = {};\n", term.id,
                            is_leaf(term) ? leaf(term) : operation_text(term, is_wide));
    text += "    [";
    for (const Term term : results) text += fmt::format("t{}, ", term.id);
    return text.substr(0, text.size() - 2) + "]\n";
}

/// A function's body that takes the text for the present `phase`. Phases with the same text share it.
std::string by_phase(const std::vector<std::string>& texts) {
    std::map<std::string, std::string> conditions;
    for (std::size_t phase = 0; phase < texts.size(); ++phase) {
        std::string& condition = conditions[texts[phase]];
        condition += fmt::format("{}(phase == {})", condition.empty() ? "" : " | ", phase);
    }
    std::string body;
    for (const auto& [text, condition] : conditions) {
        if (text != texts.back()) body += fmt::format("if {} {{\n{}}} else ", condition, text);
    }
    return fmt::format("{{ {}{{\n{}}} }}\n", body, texts.back());
}

std::string by_phase(const StepFormula& formula, const StageWriter& writer) {
    std::vector<std::string> texts;
    for (const Stage& step : formula.steps()) texts.push_back(writer(step));
    return by_phase(texts);
}

std::string call_text(const language::Function& function, std::string_view first, std::string_view second) {
    const std::size_t leading = complex_parameters(function);
    return fmt::format("user_{}({}, {}{}{})", function.name, first, leading == 2 ? second : "",
                       leading == 2 ? ", " : "", function.parameters.size() > leading ? "params" : "");
}

std::string invariants_text(std::size_t count) {
    std::string text = fmt::format("fn load_invariants(values: Vec<f64>) -> [f64; {}] {{ [", count + 1);
    for (std::size_t i = 0; i < count; ++i) text += fmt::format("values[{}], ", i);
    return text + "0.0] }\n";
}

bool is_parameter(Term term) {
    return term->operation == Operation::parameter;
}

std::vector<Term> jacobians_of(const Stage& stage) {
    std::vector<Term> entries(stage.by_z.begin(), stage.by_z.end());
    entries.insert(entries.end(), stage.by_c.begin(), stage.by_c.end());
    return entries;
}

std::vector<Term> direct_parameters(const StepFormula& formula) {
    std::vector<Term> entries = jacobians_of(formula.start());
    for (const Stage& step : formula.steps())
        std::ranges::copy(jacobians_of(step), std::back_inserter(entries));
    entries = terms_of(entries);
    std::erase_if(entries, std::not_fn(is_parameter));
    return entries;
}

std::string direct_functions(const StepFormula& formula) {
    const language::Function* start = formula.formula().program().find("start");
    std::vector<std::string> calls;
    for (const language::Function* step : formula.formula().steps())
        calls.push_back(call_text(*step, "z", "c"));
    const std::vector<Term> parameters = direct_parameters(formula);
    const StageWriter jacobians = [&](const Stage& stage) {
        return block_text(
            jacobians_of(stage), is_parameter,
            [&](Term term) { return fmt::format("invariants[{}]", index_in(parameters, term)); }, false);
    };
    const bool is_derived = formula.obstacle().empty();
    return fmt::format(
        "fn formula_start(c: complex, params: __Params) -> complex {{ {0} }}\n"
        "fn formula_step(phase: u32, z: complex, c: complex, params: __Params) -> complex {1}{2}"
        "fn start_jacobians(phase: u32, z: complex, c: complex, invariants: [f64; {3}]) -> [f64; 8] "
        "{{\n{4}}}\n"
        "fn step_jacobians(phase: u32, z: complex, c: complex, invariants: [f64; {3}]) -> [f64; 8] {5}",
        start != nullptr ? call_text(*start, "c", "") : "0i", by_phase(calls),
        invariants_text(parameters.size()), parameters.size() + 1,
        is_derived ? jacobians(formula.start()) : "[0.0; 8]",
        is_derived ? by_phase(formula, jacobians) : "{ [0.0; 8] }\n");
}

std::string plain_text(const StepFormula& formula, const Stage& stage, std::span<const Term> results) {
    const LeafWriter leaf = [&](Term term) {
        if (!term->uses_z) return fmt::format("invariants[{}]", index_in(formula.invariants(), term));
        if (term->operation == Operation::variable) return variable_text(term, false);
        return fmt::format("values[at + {}]", point_header + index_in(stage.columns, term));
    };
    return block_text(results, is_stored, leaf, false);
}

std::string perturbed_functions(const StepFormula& formula, const StepReference& reference) {
    const StageWriter plain = [&](const Stage& stage) {
        std::vector<Term> results = stage.perturbed;
        if (formula.is_transcendental()) std::ranges::copy(stage.beside_pole, std::back_inserter(results));
        results.resize(stage.perturbed.size() + stage.beside_pole.size(), results[0]);
        return plain_text(formula, stage, results);
    };
    const StageWriter wide = [&](const Stage& stage) {
        const LeafWriter leaf = [&](Term term) {
            if (!term->uses_z)
                return fmt::format("wide_at(values, exponents, {})", index_in(formula.invariants(), term));
            return fmt::format("wide_at(values, exponents, at + {})",
                               term->operation == Operation::variable
                                   ? term.id
                                   : point_header + index_in(stage.columns, term));
        };
        return block_text(stage.perturbed, is_stored, leaf, true);
    };
    const std::size_t invariants = formula.invariants().size();
    const std::array<Term, 2>& start = formula.start().value;
    return fmt::format(
        "const __CRITICALS: u32 = {0};\nconst __IS_CENTRED: bool = {1};\nconst __HAS_OWN_START: bool = {2};\n"
        "const __HAS_POLES: bool = {3};\nconst __ORBITS: u32 = {4};\n"
        "const __POINTS: u32 = __ORBITS + 4 * (__PHASES * __CRITICALS + 1) + 1;\nconst __POINT_SIZE: u32 = "
        "{5};\n{6}"
        "fn plain_step(phase: u32, at: u32, z: complex, dz: complex, dc: complex, values: Vec<f64>, "
        "invariants: [f64; {7}]) -> [f64; 22] {8}"
        "fn wide_start{9} {{\n{10}}}\nfn wide_step{9} {11}",
        reference.critical_count(), reference.is_centred(), !start[0]->is(0) || !start[1]->is(0),
        formula.is_transcendental(), invariants, point_size(formula), invariants_text(invariants),
        invariants + 1, by_phase(formula, plain),
        "(phase: u32, at: u32, dz: [__Wide; 2], dc: [__Wide; 2], values: Vec<f64>, exponents: Vec<i32>) -> "
        "[__Wide; 10]",
        wide(formula.start()), by_phase(formula, wide));
}

}  // namespace

SourceText step_kernel(const StepFormula& formula, const StepReference* reference, bool is_smooth) {
    const language::CheckedProgram& program = formula.formula().program();
    const language::Function* test = program.find("escaped");
    std::string text = fmt::format(
        "const __PHASES: u32 = {};\nconst __IS_ANALYTIC: bool = {};\nconst __HAS_TEST: bool = {};\n"
        "const __IS_SMOOTH: bool = {};\nconst __HAS_SLOPES: bool = {};\n"
        "fn formula_test(z: complex, previous: complex, params: __Params) -> bool {{ {} }}\n",
        formula.formula().steps().size(), formula.is_analytic(), test != nullptr, is_smooth,
        is_smooth && test == nullptr && formula.obstacle().empty(),
        test != nullptr ? call_text(*test, "z", "previous") : "false");
    text += reference != nullptr ? perturbed_functions(formula, *reference) : direct_functions(formula);
    text += asset("assets/kernels/step/common.part");
    text += asset(reference != nullptr ? "assets/kernels/step/perturbed.part"
                                       : "assets/kernels/step/direct.part");
    const language::Type* params = formula.formula().params_type();
    const std::string_view placeholder = "__Params";
    const std::string name = params != nullptr ? params->name : "u32";
    for (std::size_t at = 0; (at = text.find(placeholder, at)) != std::string::npos; at += name.size())
        text.replace(at, placeholder.size(), name);
    // With a prefix, the user's functions hide no built-in one from the kernel.
    return {with_prefix(program.source(), program.function_names(), "user_") + '\n' + text,
            program.source().place};
}

std::vector<double> direct_values(const StepFormula& formula) {
    std::vector<double> values;
    for (const Term term : direct_parameters(formula)) values.push_back(term->number);
    values.push_back(0);  // no buffer may be empty
    return values;
}

std::string derived_listing(const StepFormula& formula) {
    if (!formula.obstacle().empty()) return formula.obstacle() + ", so the formula runs in doubles.\n";
    std::string text =
        "// The next dz, from the differences dz and dc between a pixel and the reference orbit.\n"
        "// z, values and invariants are computed along that orbit, in full precision.\n";
    for (std::size_t phase = 0; const Stage& step : formula.steps()) {
        text += fmt::format("{} {{\n{}}}\n", formula.formula().steps()[phase++]->name,
                            plain_text(formula, step, std::span(step.perturbed).first(2)));
    }
    return text;
}

}  // namespace triptych::fractal
