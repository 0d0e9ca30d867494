// How the kernels hold a field, in either precision. The host always sees doubles in the scene's units.
#pragma once

#include <cstddef>
#include <span>

#include "compute/asteroids/model/model.hpp"

namespace triptych::asteroids {

enum class Precision : u8 { automatic, doubles, singles };

/// What 1 stands for in single precision, so that a scene of any scale fits the range of floats. All are
/// powers of two, which makes the way back and forth exact.
struct Units {
    double length = 1;
    double time = 1;
    double mass = 1;
    double quantum = 1;  ///< the step between two coordinates
};

/// Chooses units that leave the field room to grow a million times as wide.
Units units_for(std::span<const Body> bodies, const Physics& physics);

/// The kernels' records in double precision, which are the host's own.
struct DoublePrecision {
    static constexpr const char* kernels = "compute/asteroids/engine/gpu/kernels.cl";
    static constexpr const char* gravity_kernels = "compute/asteroids/engine/gpu/gravity/kernels.cl";
    using Setup = asteroids::Setup;
    using Body = asteroids::Body;
    using StepHistory = asteroids::StepHistory;
    using Event = asteroids::Event;
    using Reading = asteroids::Reading;
    using Sums = asteroids::Sums;
    using Rotor = asteroids::Rotor;
    using Grain = asteroids::Grain;
    using Real = double;

    template <typename Record>
    static Record pack(const Record& record) {
        return record;
    }
    static double time(double time) { return time; }
    static double energy() { return 1; }
    template <typename Record>
    static Record unpack(const Record& record) {
        return record;
    }
};

/// The kernels' records in single precision, and their conversion from and to the host's.
class SinglePrecision {
public:
    static constexpr const char* kernels = "compute/asteroids/engine/gpu/single_precision/kernels.cl";
    static constexpr const char* gravity_kernels =
        "compute/asteroids/engine/gpu/gravity_single_precision/kernels.cl";
    using Real = float;
    using Coordinate = i64;
    using Frequency = QuantumFrequency;
#include "compute/asteroids/model/state.h"

    static_assert(offsetof(Setup, padding) + sizeof(u32) == sizeof(Setup));

    explicit SinglePrecision(const Units& units) : units_(units) {}

    [[nodiscard]] Body pack(const asteroids::Body& body) const;
    [[nodiscard]] Attractor pack(const asteroids::Attractor& attractor) const;
    [[nodiscard]] Setup pack(const asteroids::Setup& setup) const;
    [[nodiscard]] Anchor pack(const asteroids::Anchor& anchor) const;
    [[nodiscard]] Rotor pack(const asteroids::Rotor& rotor) const;
    [[nodiscard]] SoftSetup pack(const asteroids::SoftSetup& setup) const;
    [[nodiscard]] float time(double time) const;
    /// What an energy of 1 is in the scene's units.
    [[nodiscard]] double energy() const { return units_.mass * speed() * speed(); }
    [[nodiscard]] asteroids::Rotor unpack(const Rotor& rotor) const;
    /// Throws UnsupportedError if the body has left the range of coordinates.
    [[nodiscard]] asteroids::Body unpack(const Body& packed) const;
    [[nodiscard]] asteroids::Reading unpack(const Reading& reading) const;
    [[nodiscard]] asteroids::Event unpack(const Event& event) const;
    [[nodiscard]] asteroids::Sums unpack(const Sums& sums) const;

private:
    [[nodiscard]] Coordinate coordinate(double position) const;
    [[nodiscard]] double speed() const { return units_.length / units_.time; }

    Units units_;
};

}  // namespace triptych::asteroids
