#pragma once

#include <cstdint>
#include <initializer_list>
#include <random>

namespace triptych::test {

/// Seeded choices that are the same with every standard library.
class Dice {
public:
    explicit Dice(std::uint64_t seed) : engine_(seed) {}

    std::uint32_t below(std::uint64_t count) { return static_cast<std::uint32_t>(engine_() % count); }
    double between(double low, double high) {
        return low + (high - low) * static_cast<double>(engine_() >> 11) * 0x1p-53;
    }
    bool chance(double probability) { return between(0, 1) < probability; }

    template <typename T>
    T one_of(std::initializer_list<T> choices) {
        return choices.begin()[below(choices.size())];
    }

private:
    std::mt19937_64 engine_;
};

}  // namespace triptych::test
