// What the kernel engine asks of a method for the gravity between bodies.
#pragma once

#include "compute/asteroids/engine/gpu/kernel_buffers.hpp"

namespace triptych::asteroids {

/// `Format` is DoublePrecision or SinglePrecision.
template <typename Format>
class KernelGravitySolver {
public:
    KernelGravitySolver() = default;
    KernelGravitySolver(const KernelGravitySolver&) = delete;
    KernelGravitySolver& operator=(const KernelGravitySolver&) = delete;
    virtual ~KernelGravitySolver() = default;

    /// Queues kernels that write each body's Acceleration at its index, less the frame's if that recoils.
    /// Only the sources below the id `end_of_sources` pull. The bits must not depend on the order of the
    /// bodies in their buffer.
    virtual void solve(const typename Format::Setup& setup, u32 end_of_sources,
                       const KernelBuffers<Format>& buffers, Buffer& accelerations) = 0;
};

}  // namespace triptych::asteroids
