#include "compute/circuit/vector_stream.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "compute/circuit/vector_stream.cpp"
#include <hwy/foreach_target.h>

#include "compute/circuit/vector_stream-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace triptych::circuit::HWY_NAMESPACE {

namespace {

void draw_gate_words_here(StepKey key, u32 digit, const u32* subjects, const u32* rules, std::size_t count,
                          u32* words) {
    for (std::size_t i = 0; i < count; i += lanes) {
        const Words mixed =
            mix_subjects(hn::Set(d, key.first), hn::Set(d, key.second), hn::LoadU(d, subjects + i));
        const Words purposes = hn::Add(hn::ShiftLeft<8>(hn::LoadU(d, rules + i)), hn::Set(d, digit));
        hn::StoreU(random_words(mixed, purposes), d, words + i);
    }
}

void draw_turns_here(StepKey key, u32 member, const u32* rules, std::size_t count, u32* turns) {
    for (std::size_t i = 0; i < count; i += lanes) {
        const Words mixed =
            mix_subjects(hn::Set(d, key.first), hn::Set(d, key.second), hn::LoadU(d, rules + i));
        hn::StoreU(random_words(mixed, hn::Set(d, ORDER_PURPOSE(member))), d, turns + i);
    }
}

}  // namespace
}  // namespace triptych::circuit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace triptych::circuit {

HWY_EXPORT(draw_gate_words_here);
HWY_EXPORT(draw_turns_here);

void draw_gate_words(StepKey key, u32 digit, const u32* subjects, const u32* rules, std::size_t count,
                     u32* words) {
    HWY_DYNAMIC_DISPATCH(draw_gate_words_here)(key, digit, subjects, rules, count, words);
}

void draw_turns(StepKey key, u32 member, const u32* rules, std::size_t count, u32* turns) {
    HWY_DYNAMIC_DISPATCH(draw_turns_here)(key, member, rules, count, turns);
}

}  // namespace triptych::circuit
#endif
