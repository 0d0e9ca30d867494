#include "compute/language/ir/operators.hpp"

#include <cmath>

namespace triptych::language {
namespace {

/// x / 0 is 0 and x % 0 is x, so that x = x / y * y + x % y holds for all. The smallest integer divided by -1
/// wraps.
Value divide_integers(Builder& builder, Op op, Value a, Value b) {
    const Scalar type = builder.module().type_of(a);
    const Value zero = builder.constant_like(a, 0);
    const Value by_zero = builder.apply(Op::equal, {b, zero});
    const Value by_minus_one = is_signed(type)
                                   ? builder.apply(Op::equal, {b, builder.constant_like(a, all_ones(type))})
                                   : builder.boolean(false);
    const Value divisor =
        builder.select(builder.apply(Op::bit_or, {by_zero, by_minus_one}), builder.constant_like(a, 1), b);
    const Value result = builder.apply(op, {a, divisor});
    if (op == Op::remainder) return builder.select(by_zero, a, result);
    return builder.select(by_zero, zero,
                          builder.select(by_minus_one, builder.apply(Op::negate, {a}), result));
}

Value float_remainder(Builder& builder, Value a, Value b) {
    const Value quotient = builder.apply(Op::divide, {a, b});
    const Value integer_quotient = builder.apply(Op::floor, {builder.apply(Op::abs, {quotient})});
    const Value part = builder.apply(Op::multiply, {integer_quotient, builder.apply(Op::abs, {b})});
    return builder.select(builder.apply(Op::less, {a, builder.constant_like(a, 0)}),
                          builder.apply(Op::add, {a, part}), builder.apply(Op::subtract, {a, part}));
}

Value emit_scalar_binary(Builder& builder, std::string_view symbol, Value a, Value b) {
    const Scalar type = builder.module().type_of(a);
    if (symbol == "<<" || symbol == ">>") {
        const Value count = builder.apply(Op::bit_and, {convert_scalar(builder, b, type),
                                                        builder.constant_like(a, 8 * bytes_of(type) - 1)});
        return builder.apply(symbol == "<<" ? Op::shift_left : Op::shift_right, {a, count});
    }
    if (symbol[0] == '>') std::swap(a, b);
    switch (symbol[0]) {
        case '+': return builder.apply(Op::add, {a, b});
        case '-': return builder.apply(Op::subtract, {a, b});
        case '*': return builder.apply(Op::multiply, {a, b});
        case '/':
            return is_float(type) ? builder.apply(Op::divide, {a, b})
                                  : divide_integers(builder, Op::divide, a, b);
        case '%':
            return is_float(type) ? float_remainder(builder, a, b)
                                  : divide_integers(builder, Op::remainder, a, b);
        case '&': return builder.apply(Op::bit_and, {a, b});
        case '|': return builder.apply(Op::bit_or, {a, b});
        case '^': return builder.apply(Op::bit_xor, {a, b});
        default: return builder.apply(symbol.size() == 1 ? Op::less : Op::less_equal, {a, b});
    }
}

Value compare_values(Builder& builder, bool wants_equal, const FlatValue& left, const FlatValue& right) {
    Value result = builder.boolean(wants_equal);
    for (std::size_t i = 0; i < left.size(); ++i) {
        result = builder.apply(
            wants_equal ? Op::bit_and : Op::bit_or,
            {result, builder.apply(wants_equal ? Op::equal : Op::not_equal, {left[i], right[i]})});
    }
    return result;
}

/// Sign-extends an i32 by arithmetic, since Mesa 22 takes a sign extension for unsigned when it is compared
/// with a constant.
Value extend_sign(Builder& builder, Value value) {
    const Value wide =
        builder.emit(Op::convert, Scalar::u64, {builder.emit(Op::convert, Scalar::u32, {value})});
    const Value sign_bit = builder.constant_like(wide, smallest(Scalar::i32));
    return builder.apply(Op::subtract, {builder.apply(Op::bit_xor, {wide, sign_bit}), sign_bit});
}

/// Converts a float to an integer. It saturates, and takes NaN as 0.
Value float_to_integer(Builder& builder, Value value, Scalar type) {
    const Scalar from = builder.module().type_of(value);
    const auto bound = [&](double limit) { return builder.constant_like(value, from_double(from, limit)); };
    const Value low = bound(to_double(type, smallest(type)));
    const Value high = bound(std::ldexp(1.0, static_cast<int>(std::bit_width(largest(type)))));
    const Value fits = builder.apply(
        Op::bit_and, {builder.apply(Op::less, {low, value}), builder.apply(Op::less, {value, high})});
    Value result = builder.emit(Op::convert, type, {builder.select(fits, value, bound(0))});
    result = builder.select(builder.apply(Op::less_equal, {high, value}),
                            builder.constant_like(result, largest(type)), result);
    if (!is_signed(type)) return result;
    return builder.select(builder.apply(Op::less_equal, {value, low}),
                          builder.constant_like(result, smallest(type)), result);
}

}  // namespace

FlatValue emit_binary(Builder& builder, std::string_view symbol, const FlatValue& left,
                      const FlatValue& right) {
    if (symbol == "==" || symbol == "!=") return {compare_values(builder, symbol == "==", left, right)};
    if (symbol == "*" && left.size() == 2 && right.size() == 2) {
        const auto product = [&](std::size_t i, std::size_t j) {
            return builder.apply(Op::multiply, {left[i], right[j]});
        };
        const Value re_re = product(0, 0);
        const Value im_im = product(1, 1);
        const Value re_im = product(0, 1);
        const Value im_re = left == right ? re_im : product(1, 0);
        return {builder.apply(Op::subtract, {re_re, im_im}), builder.apply(Op::add, {re_im, im_re})};
    }
    FlatValue result(std::max(left.size(), right.size()));
    for (std::size_t i = 0; i < result.size(); ++i)
        result[i] = emit_scalar_binary(builder, symbol, left[i % left.size()], right[i % right.size()]);
    return result;
}

Value convert_scalar(Builder& builder, Value value, Scalar type) {
    Module& module = builder.module();
    const Scalar from = module.type_of(value);
    if (from == type) return value;
    if (from == Scalar::boolean)
        return builder.select(value, module.constant(type, from_double(type, 1)), module.constant(type, 0));
    if (is_float(from) && is_integer(type)) return float_to_integer(builder, value, type);
    if (from == Scalar::i32 && is_integer(type) && bytes_of(type) == 8)
        return convert_scalar(builder, extend_sign(builder, value), type);
    return builder.emit(Op::convert, type, {value});
}

Value emit_min_or_max(Builder& builder, Value a, Value b, bool is_max) {
    Value takes_b = is_max ? builder.apply(Op::less, {a, b}) : builder.apply(Op::less, {b, a});
    if (is_float(builder.module().type_of(a)))
        takes_b = builder.apply(Op::bit_or, {takes_b, builder.apply(Op::not_equal, {a, a})});
    return builder.select(takes_b, b, a);
}

Value emit_abs(Builder& builder, Value value) {
    const Scalar type = builder.module().type_of(value);
    if (is_float(type)) return builder.apply(Op::abs, {value});
    if (!is_signed(type)) return value;
    return builder.select(builder.apply(Op::less, {value, builder.constant_like(value, 0)}),
                          builder.apply(Op::negate, {value}), value);
}

}  // namespace triptych::language
