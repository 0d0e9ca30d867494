// The language's operators in SSA, with the guards that give each one result on every device.
#pragma once

#include "compute/language/ir/builder.hpp"

namespace triptych::language {

/// A value of the language, flattened into the SSA values of its scalars.
using FlatValue = std::vector<Value>;

/// Emits any binary operator except `&&` and `||`, and the division by a complex number. An operand of two
/// values is complex, except for `==` and `!=`, which take values of any type.
FlatValue emit_binary(Builder& builder, std::string_view symbol, const FlatValue& left,
                      const FlatValue& right);

/// Converts a scalar as the operator `as` does.
Value convert_scalar(Builder& builder, Value value, Scalar type);
/// Emits `max` or `min`. NaN loses against a number.
Value emit_min_or_max(Builder& builder, Value a, Value b, bool is_max);
Value emit_abs(Builder& builder, Value value);

}  // namespace triptych::language
