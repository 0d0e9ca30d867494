#include "compute/asteroids/engine/soft/dashpots.hpp"

#include <algorithm>

#include "compute/asteroids/engine/soft/pressing.h"

namespace triptych::asteroids {
namespace {

/// The restitution that substeps of this length give, on average over where in one the contact begins.
double restitution_of(double damping, double substep) {
    constexpr int phases = 8;
    double sum = 0;
    for (int phase = 0; phase < phases; ++phase) {
        double compression = (phase + 0.5) / phases * substep;
        double rate = 1;
        for (double max_rate = compression / substep; compression > 0; max_rate = 1) {
            const double force = normal_force(compression, rate, max_rate, damping);
            if (force == 0) break;
            rate -= force * substep;
            compression += rate * substep;
        }
        sum -= rate;
    }
    return sum / phases;
}

}  // namespace

double Dashpots::damping_for(double restitution, double substep) {
    if (restitution == 1) return 0;
    if (known_.size() > 1000) known_.clear();
    const long hundredths = std::max(std::lround(100 * substep), 1L);
    const auto [entry, is_new] = known_.try_emplace({restitution, hundredths}, 0);
    for (double change = 2; is_new && change > 1e-5; change /= 2) {
        if (restitution_of(entry->second + change, 0.01 * static_cast<double>(hundredths)) >
            std::max<double>(restitution, LEAST_RESTITUTION))
            entry->second += change;
    }
    return entry->second;
}

std::array<double, 3> Dashpots::damping_terms(double substep) {
    // The parabola through y = 0.1, 0.4 and 0.7, which are restitutions of 0.81, 0.36 and 0.09.
    const auto at = [&](double y) { return damping_for((1 - y) * (1 - y), substep) * (1 - y) / y; };
    const double slope = (at(0.4) - at(0.1)) / 0.3;
    const double bend = ((at(0.7) - at(0.4)) / 0.3 - slope) / 0.6;
    return {at(0.1) - 0.1 * slope + 0.04 * bend, slope - 0.5 * bend, bend};
}

double Dashpots::longest_substep(double restitution, double count) {
    // The error of an impact goes with the square of the substep. Among many bodies the errors cancel.
    if (restitution > NEARLY_ELASTIC) return MAX_SUBSTEP * std::clamp(count / 1024, 1.0 / 32, 0.5);
    const double damping =
        std::max<double>(damping_for(std::floor(100 * restitution) / 100, 0), LASTING_DAMPING);
    return std::min(MAX_SUBSTEP, sqrt(4 * damping * damping + 0.57) - 2 * damping);
}

}  // namespace triptych::asteroids
