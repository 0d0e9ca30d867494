// The cpu engine's fast multipole method, after Dehnen (2014): Cartesian expansions between pairs of cells,
// each accepted by its estimated error against the acceleration that its target will have.
#include <algorithm>

#include "compute/asteroids/engine/cpu/gravity/gravity_solver.hpp"
#include "compute/asteroids/engine/cpu/gravity/multipole_walk.hpp"
#include "compute/asteroids/engine/gravity/net_force.h"

namespace triptych::asteroids {
namespace {

/// The estimate of one interaction's error that is allowed, over the tolerance. The estimate is cautious, and
/// the errors of a body's many interactions partly cancel.
constexpr float error_share = 0.25F;
/// A cell allows this part of what its children do, since the errors of large cells cancel less.
constexpr float parent_share = 0.85F;

TreeLaws laws_for(const CellTree& tree, const Setup& setup, const EwaldTable& table) {
    const auto in_units = [&](double length) { return static_cast<float>(length / tree.length_unit); };
    const float softening = in_units(sqrt(setup.softening_squared));
    TreeLaws laws{.table = table, .softening_squared = softening * softening, .images = {{}}};
    if (!is_periodic(&setup)) return laws;
    laws.cutoff = in_units(ewald_cutoff(&setup));
    laws.inverse_cutoff = 1 / laws.cutoff;
    laws.shear_shift = in_units(setup.shear_shift);
    std::array<double, near_terms> near{};
    differentiate_polynomial(table.smooth, 0, near_terms, near.data());
    std::ranges::transform(near, laws.smooth_at_zero.begin(),
                           [](double value) { return static_cast<float>(value); });
    laws.is_in_mean.fill(1);
    Triple low{};
    Triple high{};
    for (std::size_t axis = 0; axis < 3; ++axis) {
        if (!is_periodic_on(&setup, static_cast<int>(axis))) continue;
        laws.periods[axis] = in_units(setup.box_size[axis]);
        low[axis] = -(high[axis] = setup.box_size[axis]);
        for (std::size_t k = 0; k < local_terms; ++k)
            laws.is_in_mean[k] *= term_table[k].powers[axis] == 0 ? 1.0F : 0.0F;
    }
    laws.images[0].law = LAW_MEAN;
    Images images;
    start_images(&images, Triple().data(), low.data(), high.data(), ewald_cutoff(&setup), &setup);
    for (Triple shift; take_image(&images, &setup, shift.data());)
        laws.images.push_back({shift, LAW_SCREENED});
    return laws;
}

class CpuMultipoleMethod final : public CpuGravitySolver {
public:
    void solve(const GravityProblem& problem, const EwaldTable& ewald, const Attractor* attractors,
               CpuBuffers& buffers) override {
        const Setup& setup = problem.setup;
        tree_.build(setup, problem.end_of_sources, attractors, buffers);
        buffers.make_room_for_accelerations();
        Acceleration* const accelerations = buffers.accelerations();
        Acceleration recoil{};
        if (!tree_.cells.empty()) {
            const TreeLaws laws = laws_for(tree_, setup, ewald);
            allow_errors(laws, static_cast<float>(error_share * problem.gravity.tolerance), buffers);
            walk({tree_, laws, setup, accelerations, recoil, buffers.stop_token()}, buffers);
        }
        balance(problem, recoil, buffers, accelerations);
    }

private:
    void allow_errors(const TreeLaws& laws, float fraction, CpuBuffers& buffers) {
        buffers.for_each_range(tree_.leaves.size(), std::size_t{8} * block_width, [&](u32 begin, u32 end) {
            estimate_accelerations(tree_, laws, std::span(tree_.leaves).subspan(begin, end - begin),
                                   fraction);
        });
        const double mean_mass = tree_.cells[0].mass / static_cast<double>(tree_.points.size());
        for (std::size_t i = tree_.cells.size(); i-- > 0;) {
            TreeCell& cell = tree_.cells[i];
            if (cell.is_leaf()) {
                cell.allowed_error *=
                    static_cast<float>(share_of_error(cell.mass / (cell.count * mean_mass)));
            } else {
                cell.allowed_error =
                    parent_share * std::min(cell.left().allowed_error, cell.right().allowed_error);
            }
        }
    }

    /// Divides the large cells level by level, and finishes each of the others on one thread.
    void walk(const WalkContext& context, CpuBuffers& buffers) const {
        const std::size_t most_in_task =
            std::max<std::size_t>(512, tree_.points.size() / (32 * std::size_t{buffers.workers()}));
        std::vector<WalkTask> tasks{{tree_.cells.data()}};
        for (u32 image = 0; image < context.laws.images.size(); ++image)
            tasks[0].sources.push_back({tree_.cells.data(), image});
        std::vector<WalkTask> small;
        while (!tasks.empty()) {
            const auto rest = std::ranges::partition(
                tasks, [&](const WalkTask& task) { return task.cell->count > most_in_task; });
            std::ranges::move(rest, std::back_inserter(small));
            std::vector<std::vector<WalkTask>> blocks(tasks.size() - rest.size());
            buffers.for_each_range(blocks.size(), 1,
                                   [&](u32 i, u32 /*end*/) { blocks[i] = divide_task(context, tasks[i]); });
            tasks.clear();
            for (std::vector<WalkTask>& block : blocks) std::ranges::move(block, std::back_inserter(tasks));
        }
        std::ranges::sort(small, {}, &WalkTask::cell);
        buffers.for_each_range(small.size(), 1, [&](u32 i, u32 /*end*/) { finish_task(context, small[i]); });
    }

    /// Makes the forces between the sources add up to zero, and takes the frame's acceleration from all.
    void balance(const GravityProblem& problem, const Acceleration& recoil, CpuBuffers& buffers,
                 Acceleration* accelerations) const {
        const StepBuffers view = buffers.view(problem.setup);
        std::vector<NetForce> parts(tree_.points.size() / CpuBuffers::body_grain + 1);
        buffers.for_each_range(tree_.points.size(), CpuBuffers::body_grain, [&](u32 begin, u32 end) {
            NetForce net{};
            for (u32 i = begin; i < end; ++i) {
                if (tree_.points[i].pulls != 0)
                    add_force(&net, view.bodies[tree_.points[i].index].mass,
                              &accelerations[tree_.points[i].index]);
            }
            parts[begin / CpuBuffers::body_grain] = net;
        });
        NetForce net{};
        for (const NetForce& part : parts) add_net_force(&net, &part);
        buffers.for_each_body([&](u32 index) {
            const Body& body = view.bodies[index];
            if (is_gone(&body)) accelerations[index] = {};
            if (is_source(&body, view.ids[index], problem.end_of_sources, &problem.setup))
                cancel_net_force(&accelerations[index], &net);
            for (int axis = 0; axis < 3; ++axis) accelerations[index].vector[axis] -= recoil.vector[axis];
        });
    }

    CellTree tree_;
};

}  // namespace

std::unique_ptr<CpuGravitySolver> make_cpu_multipole_method() {
    return std::make_unique<CpuMultipoleMethod>();
}

}  // namespace triptych::asteroids
