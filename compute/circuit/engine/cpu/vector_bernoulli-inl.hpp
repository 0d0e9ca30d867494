// The Bernoulli draws of the sparse engine, on vectors. Highway includes this once for each instruction set.
#if defined(TRIPTYCH_VECTOR_BERNOULLI_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TRIPTYCH_VECTOR_BERNOULLI_INL
#undef TRIPTYCH_VECTOR_BERNOULLI_INL
#else
#define TRIPTYCH_VECTOR_BERNOULLI_INL
#endif

#include <algorithm>
#include <array>
#include <vector>

#include "compute/circuit/engine/cpu/vector_stream-inl.hpp"
#include "compute/device/cpu/packer-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace triptych::circuit::HWY_NAMESPACE {

/// Draws which matches of one trial survive, a vector of matches at a time.
class VectorBernoulli {
public:
    /// Packs each rule's threshold into a word, with its first binary digits at the top. Bit 0 says that more
    /// follow, and bit 1 that it always passes.
    void set_thresholds(const std::vector<u64>& thresholds) {
        thresholds_ = thresholds;
        threshold_words_.assign(std::max<std::size_t>(thresholds.size(), 1), 0);
        for (std::size_t rule = 0; const u64 threshold : thresholds) {
            threshold_words_[rule++] = static_cast<u32>(threshold >> (63 - vector_digits))
                                           << (32 - vector_digits) |
                                       static_cast<u32>(threshold << (1 + vector_digits) != 0) |
                                       static_cast<u32>(threshold >> 63) << 1;
        }
    }

    void set_step(StepKey key, u32 trial_bit) {
        key_ = key;
        trial_bit_ = trial_bit;
    }

    [[nodiscard]] bool passes(u32 subject, u32 rule) const {
        return bernoulli(key_, trial_bit_, subject, RULE_PURPOSE(rule), thresholds_[rule]);
    }

    /// Moves the sites and rules of the matches that pass to the front, and returns their number. The arrays
    /// need a vector's room past `count`.
    HWY_NOINLINE std::size_t keep_survivors(u32* sites, u32* rules, const u32* subjects,
                                            std::size_t count) const {
        const hn::RebindToSigned<WordTag> indices;
        const Words key_first = hn::Set(d, key_.first);
        const Words key_second = hn::Set(d, key_.second);
        const Words trial_bit = hn::Set(d, 1U << trial_bit_);
        const Words top = hn::Set(d, 1U << 31);
        std::size_t passed = 0;
        for (std::size_t i = 0; i < count; i += lanes) {
            const auto used = hn::FirstN(d, std::min(lanes, count - i));
            const Words rule = hn::IfThenElseZero(used, hn::LoadU(d, rules + i));
            const Words mixed = mix_subjects(key_first, key_second, hn::LoadU(d, subjects + i));
            Words rest = hn::IfThenElseZero(
                used, hn::GatherIndex(d, threshold_words_.data(), hn::BitCast(indices, rule)));
            auto passing = hn::TestBit(rest, hn::Set(d, 2));
            rest = hn::IfThenZeroElse(passing, rest);
            u32 digit = 0;
            do {
                const auto drawn = hn::TestBit(
                    random_words(mixed, hn::Add(hn::ShiftLeft<8>(rule), hn::Set(d, digit))), trial_bit);
                const auto wanted = hn::TestBit(rest, top);
                passing = hn::Or(passing, hn::AndNot(drawn, wanted));
                rest = hn::IfThenZeroElse(hn::Xor(drawn, wanted), hn::Add(rest, rest));
            } while (++digit < vector_digits && any(rest));
            if (digit == vector_digits && any(rest)) [[unlikely]]
                passing =
                    hn::Ne(finish(hn::VecFromMask(d, passing), rest, rules + i, subjects + i), hn::Zero(d));
            const triptych::HWY_NAMESPACE::Packer<WordTag> survivors(passing);
            survivors.store(hn::LoadU(d, sites + i), sites + passed);
            survivors.store(rule, rules + passed);
            passed += survivors.count();
        }
        return passed;
    }

private:
    /// How many binary digits of a threshold are compared on vectors. The few draws that are still undecided
    /// then are finished one by one.
    static constexpr u32 vector_digits = 8;

    HWY_NOINLINE Words finish(Words passing, Words undecided, const u32* rules, const u32* subjects) const {
        std::array<u32, lanes> results{};
        std::array<u32, lanes> is_undecided{};
        hn::StoreU(passing, d, results.data());
        hn::StoreU(undecided, d, is_undecided.data());
        for (std::size_t lane = 0; lane < lanes; ++lane) {
            if (is_undecided[lane] != 0)
                results[lane] = static_cast<u32>(passes(subjects[lane], rules[lane]));
        }
        return hn::LoadU(d, results.data());
    }

    std::vector<u64> thresholds_;
    std::vector<u32> threshold_words_;
    StepKey key_{};
    u32 trial_bit_ = 0;
};

}  // namespace triptych::circuit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
