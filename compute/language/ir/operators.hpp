// The language's operators in SSA, with the guards that give each one result on every device.
#pragma once

#include "compute/language/ir/builder.hpp"

namespace triptych::language {

/// The scalars of one value of the language.
using Row = std::vector<Value>;

/// Any binary operator but `&&` and `||`, and the division by a complex number. An operand of two values is
/// complex, except for `==` and `!=`, which take rows of any kind.
Row operate(Builder& builder, std::string_view sign, const Row& left, const Row& right);

/// As `as` does it.
Value convert_scalar(Builder& builder, Value value, Scalar type);
/// The lesser or the greater. NaN loses against a number.
Value extreme(Builder& builder, Value a, Value b, bool is_greater);
Value magnitude(Builder& builder, Value value);

}  // namespace triptych::language
