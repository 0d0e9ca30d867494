// `random_word` of stream.h on vectors. Highway includes this once for each instruction set.
#if defined(TRIPTYCH_VECTOR_STREAM_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TRIPTYCH_VECTOR_STREAM_INL
#undef TRIPTYCH_VECTOR_STREAM_INL
#else
#define TRIPTYCH_VECTOR_STREAM_INL
#endif

#include <hwy/highway.h>

#include "compute/circuit/engine/stream.h"

HWY_BEFORE_NAMESPACE();
namespace triptych::circuit::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using WordTag = hn::CappedTag<u32, 16>;
using Words = hn::Vec<WordTag>;
constexpr WordTag d;
constexpr std::size_t lanes = hn::MaxLanes(d);

HWY_INLINE bool any(Words words) {
    return !hn::AllTrue(d, hn::Eq(words, hn::Zero(d)));
}

/// The first half of `random_word`; `random_words` is the second. They are apart because a Bernoulli draw
/// needs many purposes for one subject.
HWY_INLINE Words mix_subjects(Words key_first, Words key_second, Words subjects) {
    const Words x = hn::Mul(hn::Xor(subjects, key_first), hn::Set(d, 0x2C1B3C6DU));
    return hn::Add(hn::Xor(x, hn::ShiftRight<15>(x)), key_second);
}

HWY_INLINE Words random_words(Words mixed_subjects, Words purposes) {
    Words x = hn::Add(mixed_subjects, hn::Mul(purposes, hn::Set(d, 0x9E3779B9U)));
    x = hn::Mul(hn::Xor(x, hn::ShiftRight<17>(x)), hn::Set(d, 0xED5AD4BBU));
    x = hn::Mul(hn::Xor(x, hn::ShiftRight<11>(x)), hn::Set(d, 0xAC4C1B51U));
    x = hn::Mul(hn::Xor(x, hn::ShiftRight<15>(x)), hn::Set(d, 0x31848BABU));
    return hn::Xor(x, hn::ShiftRight<14>(x));
}

}  // namespace triptych::circuit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
