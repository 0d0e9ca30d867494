// What the cpu engine asks of a method for the gravity between bodies.
#pragma once

#include <memory>

#include "compute/asteroids/engine/cpu/cpu_buffers.hpp"

namespace triptych::asteroids {

class CpuGravitySolver {
public:
    CpuGravitySolver() = default;
    CpuGravitySolver(const CpuGravitySolver&) = delete;
    CpuGravitySolver& operator=(const CpuGravitySolver&) = delete;
    virtual ~CpuGravitySolver() = default;

    /// Writes each body's Acceleration at its index, less the frame's if that recoils. Only the sources below
    /// the id `end_of_sources` pull. The bits must depend on neither the threads nor the order of the bodies
    /// in their table.
    virtual void solve(const Setup& setup, u32 end_of_sources, const Attractor* attractors,
                       CpuBuffers& buffers, Acceleration* accelerations) = 0;
};

std::unique_ptr<CpuGravitySolver> make_cpu_direct_sum();

}  // namespace triptych::asteroids
