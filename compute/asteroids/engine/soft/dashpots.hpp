// Finds the damping that gives a restitution. Substeps are in radians of the contacts' frequency.
#pragma once

#include <array>
#include <map>

namespace triptych::asteroids {

class Dashpots {
public:
    /// The damping ratio that gives this restitution with substeps of this length.
    double damping_for(double restitution, double substep);
    /// The `damping_terms` of a SoftSetup.
    std::array<double, 3> damping_terms(double substep);
    /// The longest substep that is stable in the densest packing, and keeps the energy of elastic impacts
    /// among `count` bodies.
    double longest_substep(double restitution, double count);

private:
    std::map<std::pair<double, long>, double> known_;
};

}  // namespace triptych::asteroids
