// A study: the constants and sweeps of a scene, which turn one circuit into a grid of them.
#pragma once

#include <map>

#include "compute/circuit/model/model.hpp"
#include "compute/scene/scene.hpp"

namespace triptych::circuit {

/// A scene's circuit with its constants and sweeps: a grid of points, each of which runs all the trials.
class Study {
public:
    /// A constant, or `global_probability`, and the values that it takes.
    struct Axis {
        std::string name;
        std::vector<double> values;
        u32 combinations = 1;  ///< the product of the numbers of values of this axis and those before it
    };

    /// PyBCA's sweep: trial t has base + t * delta, within 0 to 1.
    struct Ramp {
        double base = 0;
        double delta = 0;

        [[nodiscard]] double at(u64 trial) const {
            return std::clamp(base + static_cast<double>(trial) * delta, 0.0, 1.0);
        }
    };

    /// Reads the scene's files.
    explicit Study(const Scene& scene);

    [[nodiscard]] const std::vector<Axis>& axes() const { return axes_; }
    [[nodiscard]] const std::map<std::string, Ramp>& ramps() const { return ramps_; }
    /// The number of points in the grid, in which the last axis changes fastest. With no axes there is one
    /// point.
    [[nodiscard]] u32 points() const { return points_; }
    [[nodiscard]] double value_at(u32 point, std::size_t axis) const;
    /// The value at a point of every constant that the scene sets or sweeps; a ramp has its base.
    [[nodiscard]] std::map<std::string, double> constants_at(u32 point) const;

    [[nodiscard]] Circuit circuit_at(u32 point) const;
    /// Sets the base and the delta of each rule whose probability is swept over the trials.
    void apply_ramps(RuleSet& rule_set) const;
    /// The dynamics at a point, in the step whose parameters `present` has.
    [[nodiscard]] Dynamics dynamics_at(u32 point, const Scene& present) const;
    /// The circuit as it was read. Every point has the same, but for the probabilities.
    [[nodiscard]] const Circuit& circuit() const { return circuit_; }
    /// Audits the circuit, which takes time for a large one.
    [[nodiscard]] std::vector<std::string> warnings() const;

private:
    void read_sweep(const Scene& scene);
    void check_names(const Scene& scene) const;

    Circuit circuit_;
    std::map<std::string, double> constants_;
    std::vector<Axis> axes_;
    std::map<std::string, Ramp> ramps_;
    u32 points_ = 1;
    std::vector<std::string> scene_warnings_;
};

}  // namespace triptych::circuit
