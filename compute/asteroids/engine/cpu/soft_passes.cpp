#include "compute/asteroids/engine/cpu/soft_passes.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <span>
#include <utility>

#include "compute/asteroids/engine/soft/substep.h"
#include "compute/asteroids/model/model.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "compute/asteroids/engine/cpu/soft_passes.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

#include "compute/asteroids/engine/cpu/contact_batch-inl.hpp"
#include "compute/asteroids/engine/cpu/vector_spheres-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace triptych::asteroids::HWY_NAMESPACE {
namespace {

/// Copies of the setups and the buffers, which cannot alias the bodies and so stay in registers.
struct LocalBuffers {
    LocalBuffers(const StepBuffers& shared_buffers, const SoftBuffers& shared_soft)
        : setup(*shared_buffers.setup),
          soft_setup(*shared_soft.setup),
          buffers(shared_buffers),
          soft(shared_soft) {
        buffers.setup = &setup;
        soft.setup = &soft_setup;
    }

    Setup setup;
    SoftSetup soft_setup;
    StepBuffers buffers;
    SoftBuffers soft;
};

/// Does what `list_neighbours` does, with few branches that depend on the bodies.
class NeighbourSearch {
public:
    NeighbourSearch(const StepBuffers& buffers, double span)
        : buffers_(buffers), span_(span), levels_(levels_in_use(&buffers)) {}

    HWY_INLINE void list(PartnerList& list, u32 index) {
        const Setup& setup = *buffers_.setup;
        const Spheres spheres = spheres_of(buffers_, false);
        const BoundingSphere sphere = sphere_at(&buffers_, index);
        std::size_t count = 0;
        const auto test_run = [&](u32 first, u32 end) HWY_ATTR {
            do {
                const u32 near =
                    near_lanes(spheres, setup, sphere, first) & ((1U << std::min(end - first, lanes)) - 1);
                runs_[count] = {first, near};
                count += static_cast<std::size_t>(near != 0);
                if (count == runs_.size()) examine(list, index, std::exchange(count, 0));
            } while ((first += lanes) < end);
        };
        for (u32 rest = levels_; rest != 0; rest &= rest - 1) {
            const Level level = buffers_.levels[std::countr_zero(rest)];
            if (buffers_.bodies[index].radius * setup.inverse_unit > level.reach) continue;
            std::array<CellRange, 3> cells{};
            cells_to_search(cells.data(), &sphere, &level, &setup);
            const u32 past = cells[0].first + cells[0].count;
            for (u32 k = 0; k < cells[2].count; ++k) {
                for (u32 j = 0; j < cells[1].count; ++j) {
                    const u32* starts = row_of_cells(cells.data(), j, k, &level, &buffers_);
                    test_run(starts[cells[0].first], starts[std::min(past, level.cells[0])]);
                    if (past > level.cells[0]) test_run(starts[0], starts[past - level.cells[0]]);
                }
            }
        }
        examine(list, index, count);
    }

private:
    /// The near spheres among the `lanes` from `first` on, a bit each.
    struct Run {
        u32 first, near;
    };

    HWY_INLINE void examine(PartnerList& list, u32 index, std::size_t runs) {
        std::size_t owned = 0;
        for (std::size_t at = 0; at < runs;) {
            Run& run = runs_[at];
            owned_[owned] = run.first + static_cast<u32>(std::countr_zero(run.near));
            owned += static_cast<std::size_t>(owns_contact(index, owned_[owned], &buffers_));
            run.near &= run.near - 1;
            at += static_cast<std::size_t>(run.near == 0);
        }
        for (const u32 other : std::span(owned_).first(owned)) {
            if (may_touch(&buffers_.bodies[index], &buffers_.bodies[other], span_, buffers_.setup))
                add_partner(&list, other);
        }
    }

    const StepBuffers& buffers_;
    const double span_;
    const u32 levels_;
    std::array<Run, 32> runs_{};
    std::array<u32, std::size_t{32} * lanes> owned_{};
};

/// Starts a part's pairs: active if they have a history or no second body, and else idle.
HWY_INLINE void sort_pairs(const SoftBuffers& soft, SoftPart& part) {
    part.pairs.reserve(part.contacts.capacity());
    part.pairs.resize(part.listed);
    u32 active = 0;
    u32 idle = part.listed;
    for (u32 index = part.begin; index < part.end; ++index) {
        const ContactRange own = soft.links[index].own;
        for (u32 at = own.first; at < own.first + own.count; ++at) {
            const SoftContact& contact = soft.contacts[at];
            const u32 is_active =
                static_cast<u32>(has_history(&contact)) | static_cast<u32>(contact.partner >= FIRST_WALL);
            idle -= 1 - is_active;
            part.pairs[is_active != 0 ? active : idle] = {at, index};
            active += is_active;
        }
    }
    part.active = active;
}

HWY_FLATTEN Demands list_part(const StepBuffers& shared_buffers, SoftBuffers shared_soft, SoftPart& part) {
    LocalBuffers local(shared_buffers, shared_soft);
    NeighbourSearch search(local.buffers, local.soft_setup.span);
    // Pages take no memory until they are used.
    part.contacts.reserve(std::size_t{12} * (part.end - part.begin));
    part.listed = 0;
    Demands largest{};
    for (u32 index = part.begin; index < part.end; ++index) {
        const u32 later = local.buffers.ids[std::min(index + 8, part.end - 1)];
        __builtin_prefetch(&local.buffers.rotors[later]);
        __builtin_prefetch(&local.soft.ranges[later]);
        __builtin_prefetch(local.soft.kept +
                           local.soft.ranges[local.buffers.ids[std::min(index + 4, part.end - 1)]].first);
        const Body& body = local.buffers.bodies[index];
        PartnerList list;
        list.count = 0;
        if (has_soft_contacts(&body)) search.list(list, index);
        finish_list(&list, &body, &local.buffers, &local.soft);
        if (part.contacts.size() < part.listed + MAX_OWN_CONTACTS)
            part.contacts.resize(part.listed + 4 * MAX_OWN_CONTACTS);
        local.soft.contacts = part.contacts.data();
        keep_larger(&largest, start_grain(index, &body, &list, part.listed, &local.buffers, &local.soft));
        part.listed += list.count;
    }
    sort_pairs(local.soft, part);
    return largest;
}

/// The distance below which two bodies are each other's nearest images, or 0 if some contacts
/// have no recoil.
double plain_distance(const Setup& setup) {
    if (setup.has_pulls != 0 && setup.first_source != 0 && has_sources(&setup)) return 0;
    double distance = max_magnitude;
    for (int axis = 0; axis < 3; ++axis) {
        if (is_periodic_on(&setup, axis)) distance = std::min(distance, 0.499 * setup.box_size[axis]);
    }
    return distance;
}

/// Moves the idle pairs that have come within reach to the active ones. Pressing a pair that is out of reach
/// does nothing, so these stay active to the end of the span.
HWY_INLINE void activate_pairs(const StepBuffers& buffers, const SoftBuffers& soft, double plain,
                               SoftPart& part) {
    const double reach = reach_of_force(soft.setup);
    const Body* const bodies = buffers.bodies;
    ListedPair* const pairs = part.pairs.data();
    for (u32 at = part.active; at < part.listed; ++at) {
        const Body& body = bodies[pairs[at].owner];
        const Body& other = bodies[soft.contacts[pairs[at].contact].partner];
        const std::array gap{other.position[0] - body.position[0], other.position[1] - body.position[1],
                             other.position[2] - body.position[2]};
        const double squared = dot_3(gap.data(), gap.data());
        const double limit = body.radius * reach + other.radius;
        if (squared < limit * limit || squared >= plain * plain) std::swap(pairs[at], pairs[part.active++]);
    }
}

void press_part(const StepBuffers& buffers, const SoftBuffers& soft, u32 pass, SoftPart& part) {
    const double plain = plain_distance(*buffers.setup);
    activate_pairs(buffers, soft, plain, part);
    part.virials.assign(is_sheared(buffers.setup) ? part.end - part.begin : 0, {});
    ContactBatch batch(buffers, soft, pass, plain, part);
    for (const ListedPair& pair : std::span(part.pairs).first(part.active)) batch.add(pair);
    batch.finish();
    const double time =
        time_of_pass(pass, kind_of_pass(pass, soft.counters, soft.setup->substeps) == LAST_PASS, soft.setup);
    for (u32 number = 0; number < part.virials.size(); ++number)
        add_virial_to_stress(part.begin + number, &part.virials[number], time, &buffers, soft.setup);
}

HWY_FLATTEN void move_part(const StepBuffers& buffers, const SoftBuffers& soft, u32 pass, bool is_last,
                           const SoftPart& part) {
    const LocalBuffers local(buffers, soft);
    for (u32 index = part.begin, end = part.end; index < end; ++index)
        move_grain(index, pass, is_last, &local.buffers, &local.soft);
}

HWY_FLATTEN Demands close_part(const StepBuffers& buffers, const SoftBuffers& soft, const SoftPart& part) {
    LocalBuffers local(buffers, soft);
    const double elapsed = end_span(&local.setup, &local.soft);
    u32 first = ATOMIC_ADD(&soft.counters[SOFT_KEPT], count_histories({0, part.listed}, &soft));
    u32 moving = 0;
    Demands largest{};
    for (u32 index = part.begin; index < part.end; ++index) {
        const u32 later = buffers.ids[std::min(index + 8, part.end - 1)];
        __builtin_prefetch(&buffers.rotors[later]);
        __builtin_prefetch(&soft.ranges[later]);
        const float speed = close_grain(index, elapsed, &local.buffers, &local.soft);
        largest.of[DEMAND_SPEED] = std::max(largest.of[DEMAND_SPEED], speed);
        moving += static_cast<u32>(speed > local.soft_setup.still_speed);
        first += keep_histories(index, first, &local.buffers, &local.soft);
    }
    ATOMIC_ADD(&soft.counters[SOFT_MOVING], moving);
    return largest;
}

SoftPasses soft_passes_here() {
    return {list_part, press_part, move_part, close_part};
}

}  // namespace
}  // namespace triptych::asteroids::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace triptych::asteroids {

HWY_EXPORT(soft_passes_here);

SoftPasses best_soft_passes() {
    return HWY_DYNAMIC_DISPATCH(soft_passes_here)();
}

}  // namespace triptych::asteroids
#endif
