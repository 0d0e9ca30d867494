// Stream compaction of vector lanes. Highway includes this once for each instruction set.
#if defined(TRIPTYCH_PACKER_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TRIPTYCH_PACKER_INL
#undef TRIPTYCH_PACKER_INL
#else
#define TRIPTYCH_PACKER_INL
#endif

#include <hwy/highway.h>

#include <array>
#include <bit>
#include <cstdint>
#include <type_traits>

HWY_BEFORE_NAMESPACE();
namespace triptych::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// Stores the chosen lanes of vectors side by side, and leaves the rest of a vector's width undefined. It
/// stands in for Highway's Compress where that needs a table, which Highway 1.0 copies to the stack at every
/// call.
template <typename Tag>
class Packer {
public:
#if HWY_TARGET <= HWY_AVX3 || HWY_TARGET == HWY_SCALAR
    HWY_INLINE explicit Packer(hn::Mask<Tag> chosen) : chosen_(chosen) {}

    HWY_INLINE void store(hn::Vec<Tag> values, hn::TFromD<Tag>* to) const {
#if HWY_TARGET <= HWY_AVX3
        if constexpr (std::is_same_v<decltype(values), hn::Vec512<double>>) {
            _mm512_storeu_pd(to, _mm512_maskz_compress_pd(chosen_.raw, values.raw));
            return;
        }
#endif
        hn::StoreU(hn::Compress(values, chosen_), Tag(), to);
    }
    [[nodiscard]] HWY_INLINE std::size_t count() const { return hn::CountTrue(Tag(), chosen_); }

private:
    hn::Mask<Tag> chosen_;
#else
    HWY_INLINE explicit Packer(hn::Mask<Tag> chosen) {
        std::array<std::uint8_t, 8> bits{};
        hn::StoreMaskBits(Tag(), chosen, bits.data());
        chosen_ = bits[0];
    }

    HWY_INLINE void store(hn::Vec<Tag> values, hn::TFromD<Tag>* to) const {
        const auto order = hn::SetTableIndices(Words(), orders[chosen_].data());
        hn::StoreU(hn::BitCast(Tag(), hn::TableLookupLanes(hn::BitCast(Words(), values), order)), Tag(), to);
    }
    [[nodiscard]] HWY_INLINE std::size_t count() const { return hwy::PopCount(chosen_); }

private:
    using Words = hn::Repartition<std::uint32_t, Tag>;
    static constexpr std::size_t words = hn::MaxLanes(Words());
    static constexpr std::size_t words_per_lane = words / hn::MaxLanes(Tag());
    alignas(64) static constexpr auto orders = [] {
        std::array<std::array<std::uint32_t, words>, 1U << words / words_per_lane> table{};
        for (std::size_t mask = 0; mask < table.size(); ++mask) {
            for (std::uint32_t from = 0, to = 0; from < words; ++from) {
                if ((mask >> from / words_per_lane & 1) != 0) table[mask][to++] = from;
            }
        }
        return table;
    }();

    std::size_t chosen_;
#endif
};

}  // namespace triptych::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
