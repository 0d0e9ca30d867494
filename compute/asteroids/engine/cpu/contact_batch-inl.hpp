// The cpu engine's way to the contact law: it copies each contact's numbers in rows of four, and transposes
// the rows of many into Lanes. Included once for each instruction set.
#if defined(TRIPTYCH_CONTACT_BATCH_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TRIPTYCH_CONTACT_BATCH_INL
#undef TRIPTYCH_CONTACT_BATCH_INL
#else
#define TRIPTYCH_CONTACT_BATCH_INL
#endif

#include <array>
#include <bit>
#include <cstddef>
#include <cstring>

#include "compute/asteroids/engine/cpu/lanes-inl.hpp"
#include "compute/asteroids/engine/cpu/soft_passes.hpp"
#include "compute/asteroids/engine/soft/pressing.h"

HWY_BEFORE_NAMESPACE();
namespace triptych::asteroids::HWY_NAMESPACE {

#define LANES_FUNCTION HWY_INLINE
#include "compute/asteroids/engine/soft/contact_law.h"
#undef LANES_FUNCTION

/// Four numbers that may lie anywhere in a record.
using Row [[gnu::vector_size(32), gnu::aligned(8), gnu::may_alias]] = double;
using WordRow [[gnu::vector_size(32), gnu::aligned(8), gnu::may_alias]] = u64;
using FloatRow [[gnu::vector_size(16), gnu::aligned(4), gnu::may_alias]] = float;

/// Collects contacts, one for each lane, and presses them together.
class ContactBatch {
public:
    /// Bodies that are less than `plain` apart are each other's nearest images, and both recoil.
    ContactBatch(const StepBuffers& buffers, const SoftBuffers& soft, u32 pass, double plain, SoftPart& part)
        : buffers_(buffers), soft_(soft), setup_(*soft.setup), pass_(pass), plain_(plain), part_(part) {}

    HWY_INLINE void add(const ListedPair& pair) {
        const auto [at, index] = pair;
        SoftContact& contact = soft_.contacts[at];
        const u32 partner = contact.partner;
        if (partner >= FIRST_WALL || (follows_bridges_ && contact.age == 0)) {
            add_any(contact, index);
            return;
        }
        const Body& body = buffers_.bodies[index];
        const Body& other = buffers_.bodies[partner];
        const Row place = *reinterpret_cast<const Row*>(body.position);
        const Row other_place = *reinterpret_cast<const Row*>(other.position);
        const Row gap = other_place - place;
        const Row squares = gap * gap;
        if (squares[0] + squares[1] + squares[2] >= plain_ * plain_) {
            add_any(contact, index);
            return;
        }

        const std::size_t lane = count_;
        __builtin_prefetch(&soft_.links[partner]);
        __builtin_prefetch(&soft_.links[index]);
        const Row motion = *reinterpret_cast<const Row*>(body.velocity);
        const Row other_motion = *reinterpret_cast<const Row*>(other.velocity);
        const Row spin = *reinterpret_cast<const Row*>(soft_.grains[index].spin);
        const Row other_spin = *reinterpret_cast<const Row*>(soft_.grains[partner].spin);
        const FloatRow* history = reinterpret_cast<const FloatRow*>(&contact.age);
        rows_[0][lane] = __builtin_shufflevector(gap, other_place, 0, 1, 2, 7);
        rows_[1][lane] = __builtin_shufflevector(other_motion - motion, other_motion, 0, 1, 2, 7);
        rows_[2][lane] = __builtin_shufflevector(spin, place, 0, 1, 2, 7);
        rows_[3][lane] = __builtin_shufflevector(other_spin, motion, 0, 1, 2, 7);
        rows_[4][lane] = Row{history[0][0], history[0][1], history[0][2], history[0][3]};
        rows_[5][lane] = Row{history[1][0], history[1][1], history[1][2], history[1][3]};
        note(contact, index, 0);
    }

    /// Adds any contact, unless `load_pressing` passes it over.
    HWY_NOINLINE void add_any(SoftContact& contact, u32 index) {
        asteroids::Pressing one;
        if (!load_pressing(&one, &contact, index, &buffers_.bodies[index], &buffers_, &soft_)) return;
        for (std::size_t group = 0; group < input_groups; ++group)
            rows_[group][count_] = reinterpret_cast<const Row*>(&one)[group];
        note(contact, index, one.is_flat);
    }

    HWY_NOINLINE void finish() {
        if (count_ == 0) return;
        Pressing pressing;
        auto* members = reinterpret_cast<Lanes*>(&pressing);
        for (std::size_t group = 0; group < input_groups; ++group) load_group(group, members + 4 * group);
        for (std::size_t k = 0; k < vectors_in_lanes; ++k) {
            pressing.is_flat.vectors[k] = hn::LoadU(doubles, &flats_[k * hn::MaxLanes(doubles)]);
            pressing.restitution.vectors[k] = hn::LoadU(doubles, &restitutions_[k * hn::MaxLanes(doubles)]);
        }
        press(&pressing, pass_, &setup_);
        std::array<double, lane_count> rates;
        for (std::size_t k = 0; k < vectors_in_lanes; ++k)
            hn::StoreU(pressing.rate.vectors[k], doubles, &rates[k * hn::MaxLanes(doubles)]);
        pressing.rate = pressing.is_flat = 0;
        for (std::size_t group = 4; group < input_groups; ++group) store_group(members + 4 * group, group, 0);
        for (std::size_t group = input_groups; group < all_groups; ++group)
            store_group(members + 4 * group, group, rounder);
        const std::size_t count = std::exchange(count_, 0);
        for (std::size_t lane = 0; lane < count; ++lane) scatter(lane, rates[lane]);
        for (std::size_t lane = 0; is_sheared_ && lane < count; ++lane) note_virial(lane);
    }

private:
    static constexpr std::size_t input_groups = 6, all_groups = 10;
    /// Adding this rounds a number to an integer, which is then the difference of the two's bits.
    static constexpr double rounder = 0x1.8p52;
    static_assert(offsetof(asteroids::Pressing, age) == 4 * sizeof(Row) &&
                  offsetof(asteroids::Pressing, own) == input_groups * sizeof(Row) &&
                  offsetof(asteroids::Pressing, restitution) == all_groups * sizeof(Row) &&
                  sizeof(GrainLinks) == 2 * sizeof(Row) && sizeof(ForeignSums) == 2 * sizeof(Row));

    HWY_INLINE void note(SoftContact& contact, u32 index, double is_flat) {
        flats_[count_] = is_flat;
        restitutions_[count_] = contact.restitution;
        entries_[count_] = {&contact, index};
        if (++count_ == lane_count) finish();
    }

    HWY_INLINE double* numbers(std::size_t group, std::size_t vector) {
        return reinterpret_cast<double*>(&rows_[group][vector * hn::MaxLanes(doubles)]);
    }

    HWY_INLINE void load_group(std::size_t group, Lanes* four) {
        for (std::size_t k = 0; k < vectors_in_lanes; ++k)
            hn::LoadInterleaved4(doubles, numbers(group, k), four[0].vectors[k], four[1].vectors[k],
                                 four[2].vectors[k], four[3].vectors[k]);
    }

    HWY_INLINE void store_group(const Lanes* four, std::size_t group, double offset) {
        for (std::size_t k = 0; k < vectors_in_lanes; ++k) {
            const auto value = [&](std::size_t member) HWY_ATTR {
                return offset != 0 ? four[member].vectors[k] + hn::Set(doubles, offset)
                                   : four[member].vectors[k];
            };
            hn::StoreInterleaved4(value(0), value(1), value(2), value(3), doubles, numbers(group, k));
        }
    }

    /// Adds two rows to the sums. The eighth number is zero, so what follows the sums stays as it is.
    HWY_INLINE void add_to(ContactSums& sums, std::size_t group, std::size_t lane) {
        for (std::size_t half = 0; half < 2; ++half)
            reinterpret_cast<WordRow*>(&sums)[half] +=
                *reinterpret_cast<const WordRow*>(&rows_[group + half][lane]) - std::bit_cast<u64>(rounder);
    }

    HWY_INLINE void scatter(std::size_t lane, double rate) {
        const auto [contact, index] = entries_[lane];
        const u32 partner = contact->partner;
        if (contact->age == 0 && rows_[4][lane][0] != 0) [[unlikely]]
            note_beginning(index, partner, rate, pass_, &buffers_, &setup_);
        FloatRow* history = reinterpret_cast<FloatRow*>(&contact->age);
        history[0] = __builtin_convertvector(rows_[4][lane], FloatRow);
        history[1] = __builtin_convertvector(rows_[5][lane], FloatRow);
        add_to(soft_.links[index].sums, input_groups, lane);
        if (partner - part_.begin < part_.end - part_.begin) [[likely]] {
            add_to(soft_.links[partner].sums, input_groups + 2, lane);
        } else if (partner < FIRST_WALL) {
            add_to(part_.foreign.emplace_back(ForeignSums{{}, partner}).sums, input_groups + 2, lane);
        }
    }

    HWY_INLINE void note_virial(std::size_t lane) {
        const auto [contact, index] = entries_[lane];
        if (contact->partner >= FIRST_WALL) return;
        std::array<i64, 3> own{};
        for (std::size_t axis = 0; axis < 3; ++axis)
            own[axis] = static_cast<i64>(rows_[input_groups][lane][axis] - rounder);
        add_to_virial(&part_.virials[index - part_.begin], reinterpret_cast<const double*>(&rows_[0][lane]),
                      buffers_.bodies[index].radius, own.data());
    }

    alignas(64) Row rows_[all_groups][lane_count]{};
    std::array<double, lane_count> flats_{}, restitutions_{};
    std::array<std::pair<SoftContact*, u32>, lane_count> entries_{};
    std::size_t count_ = 0;
    const StepBuffers buffers_;
    const SoftBuffers soft_;
    const SoftSetup setup_;
    const bool follows_bridges_ = follows_bridges(buffers_.setup), is_sheared_ = is_sheared(buffers_.setup);
    const u32 pass_;
    const double plain_;
    SoftPart& part_;
};

}  // namespace triptych::asteroids::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
