// Highway includes this once for each instruction set.
#if defined(TRIPTYCH_VECTOR_GATES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TRIPTYCH_VECTOR_GATES_INL
#undef TRIPTYCH_VECTOR_GATES_INL
#else
#define TRIPTYCH_VECTOR_GATES_INL
#endif

#include <algorithm>
#include <array>
#include <vector>

#include "compute/circuit/engine/cpu/vector_stream-inl.hpp"
#include "compute/device/cpu/packer-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace triptych::circuit::HWY_NAMESPACE {

/// The rules' gates of one trial, for a vector of matches at a time.
class VectorGates {
public:
    /// A rule's gate word has its first digits at the top. Bit 0 says that more follow, and bit 1 that it
    /// always passes.
    void set_thresholds(const std::vector<u64>& thresholds) {
        thresholds_ = thresholds;
        gate_words_.assign(std::max<std::size_t>(thresholds.size(), 1), 0);
        for (std::size_t rule = 0; const u64 threshold : thresholds) {
            gate_words_[rule++] = static_cast<u32>(threshold >> (63 - vector_digits))
                                      << (32 - vector_digits) |
                                  static_cast<u32>(threshold << (1 + vector_digits) != 0) |
                                  static_cast<u32>(threshold >> 63) << 1;
        }
    }

    void set_step(StepKey key, u32 member) {
        key_ = key;
        member_ = member;
    }

    [[nodiscard]] bool passes(u32 subject, u32 rule) const {
        return gate_passes(key_, member_, subject, RULE_PURPOSE(rule), thresholds_[rule]);
    }

    /// Moves the sites and rules of the matches that pass to the front, and returns their number. The arrays
    /// need a vector's room past `count`.
    HWY_NOINLINE std::size_t sift(u32* sites, u32* rules, const u32* subjects, std::size_t count) const {
        const hn::RebindToSigned<WordTag> indices;
        const Words key_first = hn::Set(d, key_.first);
        const Words key_second = hn::Set(d, key_.second);
        const Words member = hn::Set(d, 1U << member_);
        const Words top = hn::Set(d, 1U << 31);
        std::size_t passed = 0;
        for (std::size_t i = 0; i < count; i += lanes) {
            const auto used = hn::FirstN(d, std::min(lanes, count - i));
            const Words rule = hn::IfThenElseZero(used, hn::LoadU(d, rules + i));
            const Words mixed = mix_subjects(key_first, key_second, hn::LoadU(d, subjects + i));
            Words rest =
                hn::IfThenElseZero(used, hn::GatherIndex(d, gate_words_.data(), hn::BitCast(indices, rule)));
            auto through = hn::TestBit(rest, hn::Set(d, 2));
            rest = hn::IfThenZeroElse(through, rest);
            u32 digit = 0;
            do {
                const auto drawn = hn::TestBit(
                    random_words(mixed, hn::Add(hn::ShiftLeft<8>(rule), hn::Set(d, digit))), member);
                const auto wanted = hn::TestBit(rest, top);
                through = hn::Or(through, hn::AndNot(drawn, wanted));
                rest = hn::IfThenZeroElse(hn::Xor(drawn, wanted), hn::Add(rest, rest));
            } while (++digit < vector_digits && any(rest));
            if (digit == vector_digits && any(rest)) [[unlikely]]
                through =
                    hn::Ne(finish(hn::VecFromMask(d, through), rest, rules + i, subjects + i), hn::Zero(d));
            const triptych::HWY_NAMESPACE::Packer<WordTag> survivors(through);
            survivors.store(hn::LoadU(d, sites + i), sites + passed);
            survivors.store(rule, rules + passed);
            passed += survivors.count();
        }
        return passed;
    }

private:
    /// Of a gate, that vectors compare. The few gates that are still open then are finished one by one.
    static constexpr u32 vector_digits = 8;

    HWY_NOINLINE Words finish(Words through, Words open, const u32* rules, const u32* subjects) const {
        std::array<u32, lanes> results{};
        std::array<u32, lanes> is_open{};
        hn::StoreU(through, d, results.data());
        hn::StoreU(open, d, is_open.data());
        for (std::size_t lane = 0; lane < lanes; ++lane) {
            if (is_open[lane] != 0) results[lane] = static_cast<u32>(passes(subjects[lane], rules[lane]));
        }
        return hn::LoadU(d, results.data());
    }

    std::vector<u64> thresholds_;
    std::vector<u32> gate_words_;
    StepKey key_{};
    u32 member_ = 0;
};

}  // namespace triptych::circuit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
