#include "compute/language/front/syntax.hpp"

#include <charconv>
#include <cmath>

namespace triptych::language {
namespace {

template <typename T, typename... Base>
std::errc parse_exactly(std::string_view text, T& value, Base... base) {
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, base...);
    return end == text.data() + text.size() ? error : std::errc::invalid_argument;
}

int take_base(std::string& digits) {
    for (const auto& [prefix, base] : {std::pair{"0x", 16}, {"0o", 8}, {"0b", 2}}) {
        if (!digits.starts_with(prefix)) continue;
        digits.erase(0, 2);
        return base;
    }
    return 10;
}

}  // namespace

std::optional<Bits> Number::as(Scalar type) const {
    if (type == Scalar::f64) return to_bits(is_negative ? -real : real);
    if (type == Scalar::f32)
        return std::isinf(real_f32) ? std::nullopt
                                    : std::optional(to_bits(is_negative ? -real_f32 : real_f32));
    if (kind != Kind::integer || magnitude > (is_negative ? smallest(type) : largest(type)))
        return std::nullopt;
    return (is_negative ? 0 - magnitude : magnitude) & all_ones(type);
}

std::string Function::signature(std::string_view called) const {
    std::string text = std::string(called) + "(";
    for (std::size_t i = 0; i < parameters.size(); ++i)
        text += (i == 0 ? "" : ", ") + std::string(parameters[i].name) + ": " + parameter(i).text();
    return text + ")";
}

std::optional<Number> parse_number(std::string_view text) {
    std::string digits(text);
    std::erase(digits, '_');
    const int base = take_base(digits);
    Number number;
    for (const Scalar type : {Scalar::i32, Scalar::u32, Scalar::i64, Scalar::u64, Scalar::f32, Scalar::f64}) {
        if (number.suffix || !digits.ends_with(name_of(type)) || (base != 10 && is_float(type))) continue;
        number.suffix = type;
        digits.resize(digits.size() - 3);
    }
    if (!number.suffix && base == 10 && digits.ends_with('i')) {
        number.kind = Number::Kind::imaginary;
        digits.pop_back();
    } else if (parse_exactly(digits, number.magnitude, base) == std::errc() &&
               !(number.suffix && is_float(*number.suffix))) {
        number.real = static_cast<double>(number.magnitude);
        number.real_f32 = static_cast<float>(number.magnitude);
        return number;
    } else {
        number.kind = Number::Kind::real;
        const bool has_only_digits = digits.find_first_of(".eE") == std::string::npos;
        if (base != 10 || (number.suffix ? !is_float(*number.suffix) : has_only_digits)) return std::nullopt;
    }
    if (parse_exactly(digits, number.real) != std::errc()) return std::nullopt;
    if (parse_exactly(digits, number.real_f32) != std::errc())
        number.real_f32 = static_cast<float>(number.real);
    return number;
}

}  // namespace triptych::language
