#include "compute/fractal/model/big_real.hpp"

#include <algorithm>
#include <memory>

#include "compute/common/text.hpp"

namespace triptych::fractal {

namespace {

/// Frees MPFR's per-thread cache of constants, which would leak since each scene has a thread of its own.
struct CacheRelease {
    ~CacheRelease() { mpfr_free_cache2(MPFR_FREE_LOCAL_CACHE); }
};

}  // namespace

BigReal::BigReal(double value, long bits) {
    thread_local const CacheRelease at_thread_exit;
    mpfr_init2(value_, bits);
    mpfr_set_d(value_, value, MPFR_RNDN);
}

BigReal::BigReal(const BigReal& other) : BigReal(0, mpfr_get_prec(other.value_)) {
    mpfr_set(value_, other.value_, MPFR_RNDN);
}

BigReal::BigReal(BigReal&& other) noexcept : BigReal() {
    mpfr_swap(value_, other.value_);
}

BigReal& BigReal::operator=(BigReal other) noexcept {
    mpfr_swap(value_, other.value_);
    return *this;
}

BigReal::~BigReal() {
    mpfr_clear(value_);
}

std::optional<BigReal> BigReal::parse(std::string_view text, long min_bits) {
    const std::string digits = with_decimal_point(trim(text));
    if (digits.size() > max_digits || digits.find_first_not_of("0123456789+-.eE") != std::string::npos)
        return std::nullopt;
    BigReal result(0, std::max(min_bits, 128 + 4 * static_cast<long>(digits.size())));
    if (mpfr_set_str(result.value_, digits.c_str(), 10, MPFR_RNDN) != 0 ||
        mpfr_number_p(result.value_) == 0) {
        return std::nullopt;
    }
    return result;
}

std::string BigReal::to_text(int digits) const {
    char* text = nullptr;
    if (mpfr_asprintf(&text, "%.*Rg", digits, value_) < 0) throw std::bad_alloc();
    const std::unique_ptr<char, void (*)(char*)> owner(text, mpfr_free_str);
    return text;
}

double BigReal::to_double() const {
    return mpfr_get_d(value_, MPFR_RNDN);
}

bool BigReal::is_positive() const {
    return mpfr_cmp_d(value_, 0) > 0;
}

double BigReal::log10() const {
    BigReal result;
    mpfr_abs(result.value_, value_, MPFR_RNDN);
    mpfr_log10(result.value_, result.value_, MPFR_RNDN);
    return result.to_double();
}

BigReal BigReal::times(double factor) const {
    BigReal result(*this);
    mpfr_mul_d(result.value_, value_, factor, MPFR_RNDN);
    return result;
}

BigReal BigReal::times_power(double base, double exponent) const {
    BigReal factor(base, 128);
    mpfr_pow(factor.value_, factor.value_, BigReal(exponent, 64).value_, MPFR_RNDN);
    BigReal result(*this);
    mpfr_mul(result.value_, value_, factor.value_, MPFR_RNDN);
    return result;
}

BigReal BigReal::plus(const BigReal& other, long bits) const {
    BigReal result(0, std::max(bits, mpfr_get_prec(value_)));
    mpfr_add(result.value_, value_, other.value_, MPFR_RNDN);
    return result;
}

BigReal BigReal::minus(const BigReal& other) const {
    BigReal result;
    mpfr_sub(result.value_, value_, other.value_, MPFR_RNDN);
    return result;
}

BigReal BigReal::over(const BigReal& divisor) const {
    BigReal result(0, 128);
    mpfr_div(result.value_, value_, divisor.value_, MPFR_RNDN);
    return result;
}

double BigReal::offset_from(const BigReal& other, const BigReal& unit) const {
    return minus(other).over(unit).to_double();
}

}  // namespace triptych::fractal
