// Writes the formulas of other programs' files in the kernel language. All functions throw InputError.
#pragma once

#include "compute/fractal/io/view_keys.hpp"

namespace triptych::fractal {

/// For each step of a formula, the statements that change z before c is added.
using StepTexts = std::vector<std::string>;

/// The parts of z that are made positive, and then those that are negated.
struct Fold {
    bool abs_re = false;
    bool abs_im = false;
    bool negates_re = false;
    bool negates_im = false;
};

/// The step that folds z and raises it to a whole power.
std::string folded_power_step(const Fold& fold, const yaml::Node& power);
/// The step of Kalles Fraktaler's `FractalType`. `factor` is its `FactorAR` and `FactorAI`.
std::string kfr_type_step(const yaml::Node& type, const yaml::Node& power, std::complex<double> factor);
/// The steps of Kalles Fraktaler's `HybridFormula`.
StepTexts kfr_hybrid_steps(const yaml::Node& hybrid);
/// The step of Fraktaler 3's `opcodes`.
std::string opcode_step(const yaml::Node& opcodes);

/// Gives the scene these steps as its kernel, unless they are those of the built-in engine.
void set_steps(Scene& scene, const StepTexts& steps, const SourceLocation& place);
/// Skews the scene by 2^bits along the direction at that angle, and by 2^-bits across it.
void set_stretch(Scene& scene, double bits, double degrees);

}  // namespace triptych::fractal
