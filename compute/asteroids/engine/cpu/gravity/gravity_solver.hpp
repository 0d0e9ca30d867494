// What the cpu engine asks of a method for the gravity between bodies.
#pragma once

#include <memory>

#include "compute/asteroids/engine/cpu/cpu_buffers.hpp"
#include "compute/asteroids/engine/gravity/gravity_problem.hpp"

namespace triptych::asteroids {

class CpuGravitySolver {
public:
    CpuGravitySolver() = default;
    CpuGravitySolver(const CpuGravitySolver&) = delete;
    CpuGravitySolver& operator=(const CpuGravitySolver&) = delete;
    virtual ~CpuGravitySolver() = default;

    /// Fills the buffers' table of accelerations, less the frame's if that recoils. The bits must depend on
    /// neither the threads nor the order of the bodies in their table.
    virtual void solve(const GravityProblem& problem, const EwaldTable& ewald, const Attractor* attractors,
                       CpuBuffers& buffers) = 0;
};

std::unique_ptr<CpuGravitySolver> make_cpu_direct_sum();
std::unique_ptr<CpuGravitySolver> make_cpu_multipole_method();

}  // namespace triptych::asteroids
