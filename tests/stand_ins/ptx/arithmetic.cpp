#include "tests/stand_ins/ptx/arithmetic.hpp"

#include <fmt/core.h>

#include <cfenv>

namespace triptych::stand_in::ptx {
namespace {

using Patterns = std::map<std::string_view, std::string_view>;

/// Fills in a pattern. {a} to {d} are the source operands as `type`, {B} to {D} the same as 32-bit words,
/// {N} is the type's width and {S} whether it is signed.
std::string expand(const Operands& in, std::string_view pattern, Type type) {
    std::string text;
    for (std::size_t at = 0; at < pattern.size(); ++at) {
        if (pattern[at] != '{') {
            text += pattern[at];
            continue;
        }
        const char letter = pattern[at + 1];
        at += 2;
        if (letter == 'N')
            text += std::to_string(type.bits);
        else if (letter == 'S')
            text += type.is_signed() ? "1" : "0";
        else if (letter >= 'a')
            text += in.read(static_cast<std::size_t>(letter - 'a') + 1, type);
        else
            text += in.read(static_cast<std::size_t>(letter - 'A') + 1, word);
    }
    return text;
}

std::string_view choose(const Operands& in, const Patterns& patterns, std::string_view key) {
    if (!patterns.contains(key)) in.refuse();
    return patterns.at(key);
}

std::string limit_to(Type type, const std::string& value) {
    const std::string top = fmt::format("((s128)1 << {})", type.bits - (type.is_signed() ? 1 : 0));
    return fmt::format("CLAMP((s128)({}), {}, {} - 1)", value, type.is_signed() ? "-" + top : "0", top);
}

/// A float operand, which `.ftz` flushes to zero if it is a subnormal single.
std::string flushed(const std::string& value, Type type, bool flushes) {
    return flushes && type.is_float() && type.bits == 32 ? "flush(" + value + ")" : value;
}

/// Computes `value` from the variables a, b and c, by the instruction's modifiers for rounding, flushing and
/// saturation.
std::string round_and_write(Operands& in, Type from, Type to, std::string value) {
    static const std::map<std::string, int> modes{
        {"rz", FE_TOWARDZERO}, {"rm", FE_DOWNWARD}, {"rp", FE_UPWARD}};
    const std::string rounding = in.take({"rn", "rz", "rm", "rp", "approx", "full"});
    const bool flushes = in.take("ftz");
    std::string text = "{";
    for (std::size_t i = 1; i < in.size(); ++i) {
        text += fmt::format("{} {} {} = {};", modes.contains(rounding) ? "volatile" : "const", c_type(from),
                            "abc"[i - 1], flushed(in.read(i, from), from, flushes));
    }
    if (modes.contains(rounding))
        value = fmt::format("ROUNDED({}, {}, {})", modes.at(rounding), c_type(to), value);
    if (rounding == "approx" && flushes && to.bits == 64) value = "upper_word(" + value + ")";
    if (in.take("sat") && to.is_float()) value = "saturate(" + value + ")";
    return text + in.write(to, flushed(value, to, flushes)) + "}";
}

std::string float_operation(Operands& in) {
    // `@` stands for the suffix of the C library's functions. Approximations are as exact as those.
    static const Patterns patterns{{"add", "a + b"},
                                   {"sub", "a - b"},
                                   {"mul", "a * b"},
                                   {"div", "a / b"},
                                   {"fma", "__builtin_fma@(a, b, c)"},
                                   {"mad", "__builtin_fma@(a, b, c)"},
                                   {"neg", "-a"},
                                   {"abs", "__builtin_fabs@(a)"},
                                   {"copysign", "__builtin_copysign@(b, a)"},
                                   {"min", "least(a, b)"},
                                   {"max", "greatest(a, b)"},
                                   {"rcp", "1 / a"},
                                   {"sqrt", "__builtin_sqrt@(a)"},
                                   {"rsqrt", "1 / __builtin_sqrt(a)"},
                                   {"sin", "__builtin_sin(a)"},
                                   {"cos", "__builtin_cos(a)"},
                                   {"tanh", "__builtin_tanh(a)"},
                                   {"lg2", "__builtin_log2(a)"},
                                   {"ex2", "__builtin_exp2(a)"}};
    const Type type = in.type();
    if (in.size() > (in.name() == "fma" || in.name() == "mad" ? 4U : 3U)) in.refuse();
    std::string value(choose(in, patterns, in.name()));
    if (const std::size_t at = value.find('@'); at != std::string::npos)
        value.replace(at, 1, type.bits == 32 ? "f" : "");
    if (in.take("NaN")) value = "a != a || b != b ? a + b : " + value;
    return round_and_write(in, type, type, value);
}

std::string conversion(Operands& in) {
    static const Patterns to_whole{{"", "a"},
                                   {"rni", "__builtin_rint(a)"},
                                   {"rzi", "__builtin_trunc(a)"},
                                   {"rmi", "__builtin_floor(a)"},
                                   {"rpi", "__builtin_ceil(a)"}};
    const Type to = in.type(0);
    const Type from = in.type(1);
    if (in.size() != 2) in.refuse();
    if (!to.is_float() && !from.is_float())
        return in.write(to, in.take("sat") ? limit_to(to, in.read(1, from)) : in.read(1, from));
    const std::string value(to_whole.at(in.take({"rni", "rzi", "rmi", "rpi"})));
    if (to.is_float()) return round_and_write(in, from, to, value);
    // The result saturates. A NaN becomes 0, or the top bit alone if either type has 64 bits.
    const unsigned digits = to.bits - (to.is_signed() ? 1 : 0);
    return round_and_write(
        in, from, to,
        fmt::format("({{const f64 x = {0}; x != x ? ({1})({2}ULL << {3}) : x >= 0x1p{4} ? ({1})low_bits({4}) "
                    ": ({1})MAX(x, {5});}})",
                    value, c_type(to), to.bits == 64 || from.bits == 64 ? 1 : 0, to.bits - 1, digits,
                    to.is_signed() ? fmt::format("-0x1p{}", digits) : "0"));
}

/// `setp` and `set`.
std::string comparison(Operands& in) {
    static const Patterns tests{{"eq", "a == b"},
                                {"ne", "a < b || a > b"},
                                {"lt", "a < b"},
                                {"le", "a <= b"},
                                {"gt", "a > b"},
                                {"ge", "a >= b"},
                                {"lo", "a < b"},
                                {"ls", "a <= b"},
                                {"hi", "a > b"},
                                {"hs", "a >= b"},
                                {"equ", "!(a < b || a > b)"},
                                {"neu", "a != b"},
                                {"ltu", "!(a >= b)"},
                                {"leu", "!(a > b)"},
                                {"gtu", "!(a <= b)"},
                                {"geu", "!(a < b)"},
                                {"num", "a == a && b == b"},
                                {"nan", "a != a || b != b"}};
    static const Patterns joins{{"and", "&"}, {"or", "|"}, {"xor", "^"}};
    const bool is_set = in.name() == "set";
    const Type type = in.type(is_set ? 1 : 0);
    std::string test = in.take({"eq", "ne", "lt", "le", "gt", "ge", "lo", "ls", "hi", "hs", "equ", "neu",
                                "ltu", "leu", "gtu", "geu", "num", "nan"});
    if (test == "ne" && !type.is_float()) test = "neu";
    const bool flushes = in.take("ftz");
    std::string text =
        fmt::format("{{const {} a = {}, b = {};", c_type(type), flushed(in.read(1, type), type, flushes),
                    flushed(in.read(2, type), type, flushes));
    std::string joined;
    if (const std::string join = in.take({"and", "or", "xor"}); !join.empty()) {
        text += fmt::format("const u8 c = {};", in.read(3, predicate));
        joined = fmt::format(" {} c", joins.at(join));
    }
    const std::string holds = fmt::format("({}){}", choose(in, tests, test), joined);
    if (is_set)
        return text +
               in.write(in.type(), fmt::format("({}) ? {} : 0", holds, in.type().is_float() ? 1 : -1)) + "}";
    text += in.write(predicate, holds);
    if (in.terms(0).size() == 2) text += in.write(in.terms(0)[1], predicate, "!" + holds);
    return text + "}";
}

std::string classification(Operands& in) {
    static const Patterns tests{{"finite", "__builtin_isfinite({a})"},
                                {"infinite", "__builtin_isinf({a}) != 0"},
                                {"number", "{a} == {a}"},
                                {"notanumber", "{a} != {a}"},
                                {"normal", "__builtin_isnormal({a}) || {a} == 0"},
                                {"subnormal", "__builtin_fpclassify(0, 0, 0, 1, 0, {a})"}};
    const std::string test = in.take({"finite", "infinite", "number", "notanumber", "normal", "subnormal"});
    return in.write(predicate, expand(in, choose(in, tests, test), in.type()));
}

/// `a + b` or `a - b`, with the carry taken in by `addc`, `subc` and `madc`, and given out by `.cc`.
std::string sum(Operands& in, Type type, const std::string& a, char sign, const std::string& b) {
    if (in.take("sat")) return in.write(type, limit_to(type, fmt::format("(s64){} {} {}", a, sign, b)));
    const std::string carry = in.name().ends_with('c') ? fmt::format(" {} t->carry", sign) : "";
    if (!in.take("cc")) return in.write(type, fmt::format("{} {} {}{}", a, sign, b, carry));
    return fmt::format("{{const u128 x = (u128)(u{0}){1} {2} (u{0}){3}{4}; t->carry = x >> {0} & 1; {5}}}",
                       type.bits, a, sign, b, carry, in.write(type, "x"));
}

/// `mul` and `mad`, also of 24 bits.
std::string product(Operands& in) {
    const Type type = in.type();
    const Type wide{type.kind, 2 * type.bits};
    const bool is_short = in.name().ends_with("24");
    const std::string half = in.take({"lo", "hi", "wide"});
    if (half.empty()) in.refuse();
    std::string value = expand(
        in, is_short ? "extract_field({a}, 0, 24, {S}) * extract_field({b}, 0, 24, {S})" : "{a} * {b}", type);
    if (half != "lo") value = fmt::format("({}){}", c_type(wide), value);
    if (half == "hi") value = fmt::format("{} >> {}", value, is_short ? 16 : type.bits);
    const Type result = half == "wide" ? wide : type;
    if (in.name().starts_with("mul")) return in.write(result, value);
    return sum(in, result, fmt::format("({})({})", c_type(result), value), '+', in.read(3, result));
}

/// The instructions whose count of bits either wraps or is clamped at 32.
std::string counted_operation(Operands& in) {
    const std::string mode = in.take({"wrap", "clamp"});
    if (mode.empty()) in.refuse();
    const auto count = [&](std::size_t operand) {
        return mode == "wrap" ? fmt::format("({} & 31)", in.read(operand, word))
                              : fmt::format("MIN({}, 32)", in.read(operand, word));
    };
    if (in.name() == "bmsk") return in.write(word, fmt::format("low_bits({}) << {}", count(2), count(1)));
    if (in.name() == "szext")
        return in.write(word, expand(in, "extract_field({a}, 0, " + count(2) + ", {S})", in.type()));
    const std::string both = expand(in, "((u64){b} << 32 | {a})", word);
    return in.write(
        word, in.take({"l", "r"}) == "l" ? both + " << " + count(3) + " >> 32" : both + " >> " + count(3));
}

std::string integer_operation(Operands& in) {
    // Dividing by 0 has no defined result, but is no fault.
    static const Patterns patterns{{"div", "{b} == 0 ? -1 : {S} && {b} == -1 ? -{a} : {a} / {b}"},
                                   {"rem", "{b} == 0 ? -1 : {S} && {b} == -1 ? 0 : {a} % {b}"},
                                   {"abs", "{a} < 0 ? -{a} : {a}"},
                                   {"neg", "-{a}"},
                                   {"min", "MIN({a}, {b})"},
                                   {"max", "MAX({a}, {b})"},
                                   {"sad", "{c} + ({a} < {b} ? {b} - {a} : {a} - {b})"},
                                   {"and", "{a} & {b}"},
                                   {"or", "{a} | {b}"},
                                   {"xor", "{a} ^ {b}"},
                                   {"not", "~{a}"},
                                   {"cnot", "!{a}"},
                                   {"shl", "{B} >= {N} ? 0 : {a} << {B}"},
                                   {"shr", "{B} >= {N} ? ({a} < 0 ? -1 : 0) : {a} >> {B}"},
                                   {"popc", "__builtin_popcountll({a})"},
                                   {"clz", "leading_zeros({a}, {N})"},
                                   {"brev", "reverse_bits({a}, {N})"},
                                   {"bfe", "extract_field({a}, {B}, {C}, {S})"},
                                   {"bfi", "insert_field({a}, {b}, {C}, {D})"},
                                   {"lop3", "look_up_bits({a}, {b}, {c}, {d})"},
                                   {"prmt", "permute_bytes({a}, {b}, {c})"}};
    const Type type = in.type();
    const std::string_view name = in.name();
    if (name.starts_with("add")) return sum(in, type, in.read(1, type), '+', in.read(2, type));
    if (name.starts_with("sub")) return sum(in, type, in.read(1, type), '-', in.read(2, type));
    if (name.starts_with("mul") || name.starts_with("mad")) return product(in);
    if (name == "shf" || name == "bmsk" || name == "szext") return counted_operation(in);
    if (name == "bfind")
        return in.write(word, expand(in,
                                     in.take("shiftamt") ? "find_top_bit({a}, {N}, {S}, 1)"
                                                         : "find_top_bit({a}, {N}, {S}, 0)",
                                     type));
    if (name == "dp4a")
        return in.write(word,
                        expand(in, "dot_bytes({a}, {S}, ", type) + expand(in, "{b}, {S}, {c})", in.type(1)));
    return in.write(
        type, expand(in, choose(in, patterns, name == "not" && type.kind == 'p' ? "cnot" : name), type));
}

/// It also packs a list of registers into one, and unpacks one into a list.
std::string copy(const Operands& in) {
    const Type type = in.type();
    const std::size_t parts = std::max(in.terms(0).size(), in.terms(1).size());
    if (parts == 1) return in.write(type, in.read(1, type));
    const Type part{'b', type.bits / static_cast<unsigned>(parts)};
    const bool packs = in.terms(0).size() == 1;
    std::string text;
    for (std::size_t i = 0; i < parts; ++i) {
        text +=
            packs ? fmt::format(" | (u64){} << {}", in.read(in.terms(1)[i], part), i * part.bits)
                  : in.write(in.terms(0)[i], part, fmt::format("{} >> {}", in.read(1, type), i * part.bits));
    }
    return packs ? in.write(type, "0" + text) : text;
}

}  // namespace

std::string translate_arithmetic(Operands& in) {
    const std::string_view name = in.name();
    if (name == "mov") return copy(in);
    if (name == "cvt") return conversion(in);
    if (name == "setp" || name == "set") return comparison(in);
    if (name == "testp") return classification(in);
    if (name == "selp" || name == "slct") {
        const std::string test = name == "selp"
                                     ? in.read(3, predicate)
                                     : flushed(in.read(3, in.type(1)), in.type(1), in.take("ftz")) + " >= 0";
        return in.write(in.type(), test + expand(in, " ? {a} : {b}", in.type()));
    }
    return in.type().is_float() ? float_operation(in) : integer_operation(in);
}

}  // namespace triptych::stand_in::ptx
