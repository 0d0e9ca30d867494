#include "compute/fractal/engine/step/julia.hpp"

#include <fmt/core.h>

namespace triptych::fractal {

std::string julia_formula(const Formula& formula, std::complex<double> c) {
    if (formula.steps().empty())
        throw std::runtime_error("A Julia set needs a formula that is written as step(z, c).");
    if (formula.program().find("original_step") != nullptr)
        throw std::runtime_error("This is a Julia set already.");
    std::vector<std::string_view> names{"start"};
    for (const language::Function* step : formula.steps()) names.push_back(step->name);
    std::string text = fmt::format(
        "const JULIA_C: complex = complex({}f64, {}f64);\n\nfn start(c: complex) -> complex {{ c }}\n",
        c.real(), c.imag());
    for (const language::Function* step : formula.steps()) {
        const bool has_params = step->parameters.size() > 2;
        text += fmt::format(
            "fn {0}(z: complex, c: complex{1}) -> complex {{ original_{0}(z, JULIA_C{2}) }}\n", step->name,
            has_params ? ", params: " + formula.params_type()->name : "", has_params ? ", params" : "");
    }
    return text + '\n' + with_prefix(formula.program().source(), names, "original_");
}

}  // namespace triptych::fractal
