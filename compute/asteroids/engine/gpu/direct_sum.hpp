// The kernel engine's direct sum of gravity: every source's part of every body's acceleration.
#pragma once

#include <algorithm>

#include "compute/asteroids/engine/gpu/gravity_solver.hpp"
#include "compute/device/lazy_program.hpp"

namespace triptych::asteroids {

template <typename Format>
class KernelDirectSum final : public KernelGravitySolver<Format> {
public:
    /// `kernels` is the BASICS part of kernels.cl, and must outlive this.
    KernelDirectSum(KernelDevice& device, LazyProgram& kernels) : device_(device), kernels_(kernels) {}

    void solve(const typename Format::Setup& setup, u32 end_of_sources, const KernelBuffers<Format>& buffers,
               Buffer& accelerations) override {
        const u32 sources = setup.bodies - setup.first_source;
        const std::size_t bytes = sources * sizeof(typename Format::Body);
        if (!sources_ || sources_->bytes() < bytes) sources_ = device_.allocate(bytes);
        kernels_["gather_sources"].launch(KernelDevice::shape_for(setup.bodies), setup, end_of_sources,
                                          buffers.bodies, buffers.ids, sources_);
        const u32 slice = max_interactions_in_launch / sources;
        for (u32 first = 0; first < setup.bodies; first += slice) {
            const u32 length = std::min(slice, setup.bodies - first);
            kernels_["direct_sum"].launch(KernelDevice::shape_for(length), setup, buffers.attractors,
                                          sources_, buffers.bodies, first, first + length, accelerations);
        }
    }

private:
    /// Keeps a launch well below a desktop's watchdog.
    static constexpr u32 max_interactions_in_launch = 1U << 30;

    KernelDevice& device_;
    LazyProgram& kernels_;
    std::unique_ptr<Buffer> sources_;  // in order of id
};

}  // namespace triptych::asteroids
