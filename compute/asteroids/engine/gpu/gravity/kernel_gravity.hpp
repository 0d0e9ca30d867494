// The kernel engine's gravity between bodies: it chooses a method, and queues the direct sum or the tree.
#pragma once

#include <bit>

#include "compute/asteroids/engine/gpu/gravity/kernel_tree.hpp"

namespace triptych::asteroids {

/// `Format` is DoublePrecision or SinglePrecision.
template <typename Format>
class KernelGravity {
public:
    /// `basic_kernels` is the BASICS part of the engine's kernels.cl, and must outlive this.
    KernelGravity(KernelDevice& device, LazyProgram& basic_kernels)
        : device_(device), basic_kernels_(basic_kernels) {}

    /// Whether a driver that cuts loops short would cut these.
    static bool has_long_loops(const Setup& setup, const Gravity& gravity) {
        return has_sources(&setup) && (gravity.method == GravityMethod::tree || source_count(&setup) > 4096 ||
                                       count_images(setup) > max_images_in_short_loops);
    }

    /// It must come before `solve`, and again when the box or the softening has changed.
    void configure(const Setup& setup) {
        const auto table =
            std::bit_cast<std::array<double, sizeof(EwaldTable) / sizeof(double)>>(make_ewald_table(setup));
        ewald_ = device_.upload(std::vector<typename Format::Real>(table.begin(), table.end()));
    }

    /// Queues kernels that write each body's Acceleration at its index, less the frame's if that recoils. The
    /// bits do not depend on the order of the bodies in their buffer. `setup` is the problem's, packed.
    void solve(const GravityProblem& problem, const typename Format::Setup& setup,
               const KernelBuffers<Format>& buffers, Buffer& accelerations) {
        if (!device_.info().cuts_loops && problem.takes_tree(least_sources_for_kernel_tree)) {
            tree_.solve(problem, setup, *ewald_, buffers, accelerations);
            return;
        }
        const u32 sources = source_count(&problem.setup);
        const std::size_t bytes = sources * sizeof(typename Format::Body);
        if (!sources_ || sources_->bytes() < bytes) sources_ = device_.allocate(bytes);
        basic_kernels_["gather_sources"].launch(KernelDevice::shape_for(setup.bodies), setup,
                                                problem.end_of_sources, buffers.bodies, buffers.ids,
                                                sources_);
        if (is_periodic(&problem.setup)) {
            sum_with_images(problem, setup, buffers, accelerations);
            return;
        }
        const u32 slice = max_interactions_in_launch / sources;
        for (u32 first = 0; first < setup.bodies; first += slice) {
            const u32 length = std::min(slice, setup.bodies - first);
            basic_kernels_["direct_sum"].launch(KernelDevice::shape_for(length), setup, buffers.attractors,
                                                sources_, buffers.bodies, first, first + length,
                                                accelerations);
        }
    }

private:
    /// These keep a launch well below a desktop's watchdog. The second is for one work-item.
    static constexpr u32 max_interactions_in_launch = 1U << 30;
    static constexpr double max_images_in_loop = 1 << 18;
    static constexpr double max_images_in_short_loops = 1500;

    void sum_with_images(const GravityProblem& problem, const typename Format::Setup& setup,
                         const KernelBuffers<Format>& buffers, Buffer& accelerations) {
        const u32 count = setup.bodies + setup.recoils;
        const u32 sources = source_count(&problem.setup);
        const double images =
            device_.info().cuts_loops
                ? max_images_in_short_loops / 3
                : std::min(max_images_in_loop, static_cast<double>(max_interactions_in_launch) / count);
        const auto slice = static_cast<u32>(std::max(images / count_images(problem.setup), 1.0));
        for (u32 first = 0; first < sources; first += slice) {
            kernels_["periodic_sum"].launch(KernelDevice::shape_for(count), setup, count, first,
                                            std::min(first + slice, sources), ewald_, buffers.attractors,
                                            sources_, buffers.bodies, accelerations);
        }
        if (setup.recoils != 0)
            kernels_["subtract_recoil"].launch(KernelDevice::shape_for(count), setup.bodies, accelerations);
    }

    KernelDevice& device_;
    LazyProgram& basic_kernels_;
    LazyProgram kernels_{device_, Format::gravity_kernels};
    KernelTree<Format> tree_{device_, kernels_};
    std::unique_ptr<Buffer> ewald_;
    std::unique_ptr<Buffer> sources_;  // in order of id
};

}  // namespace triptych::asteroids
