// Arbitrary-precision real numbers, on MPFR.
#pragma once

#include <mpfr.h>

#include <optional>
#include <string>
#include <string_view>

namespace triptych::fractal {

/// A real number of any precision and magnitude.
class BigReal {
public:
    BigReal() : BigReal(0, 64) {}
    BigReal(double value, long bits);
    BigReal(const BigReal& other);
    BigReal(BigReal&& other) noexcept;
    BigReal& operator=(BigReal other) noexcept;
    ~BigReal();

    /// Reads decimal text of any length, with enough bits for all its digits, and at least `min_bits`.
    /// Returns nullopt if it is no finite number, or has more than `max_digits`.
    static std::optional<BigReal> parse(std::string_view text, long min_bits = 0);
    static constexpr std::size_t max_digits = 1'000'000;

    /// Decimal text with `digits` significant digits, without trailing zeros.
    [[nodiscard]] std::string to_text(int digits) const;
    [[nodiscard]] double to_double() const;
    [[nodiscard]] bool is_positive() const;
    /// The decimal logarithm of the magnitude; minus infinity for 0.
    [[nodiscard]] double log10() const;

    [[nodiscard]] BigReal times(double factor) const;
    [[nodiscard]] BigReal times_power(double base, double exponent) const;
    [[nodiscard]] BigReal plus(const BigReal& other, long bits) const;
    /// The exact difference, rounded to 64 bits.
    [[nodiscard]] BigReal minus(const BigReal& other) const;
    /// The quotient, rounded to 128 bits.
    [[nodiscard]] BigReal over(const BigReal& divisor) const;
    /// (this - other) / unit, without losing what cancels in the difference.
    [[nodiscard]] double offset_from(const BigReal& other, const BigReal& unit) const;

    [[nodiscard]] mpfr_ptr raw() { return value_; }
    [[nodiscard]] mpfr_srcptr raw() const { return value_; }

private:
    mpfr_t value_;
};

}  // namespace triptych::fractal
