// The language's types, and their inference by unification.
#pragma once

#include <deque>
#include <optional>
#include <span>
#include <vector>

#include "compute/language/ir/scalar.hpp"

namespace triptych::language {

struct Type;

struct Field {
    std::string name;
    const Type* type = nullptr;
    std::size_t offset = 0;                        ///< in scalars
    std::vector<Bits> initial{};                   ///< the field's default; empty if it has none
    std::optional<std::array<double, 2>> range{};  ///< the ends of the field's slider
};

/// The most scalars in one value.
constexpr std::size_t max_value_size = 4096;
/// The most structs and arrays within one another.
constexpr unsigned max_type_depth = 32;

/// A type. A value of any type but a buffer flattens into a sequence of scalars.
struct Type {
    enum class Kind : std::uint8_t {
        nothing,
        never,  ///< the type of an expression that leaves by `return`, `break` or `continue`
        scalar,
        open,  ///< a literal's type variable, until a use decides it; `scalar` is its default
        complex,
        structure,
        array,
        buffer,
    };

    Kind kind = Kind::nothing;
    Scalar scalar = Scalar::boolean;
    std::size_t size = 0;  ///< in scalars
    const Type* element = nullptr;
    std::size_t length = 0;
    std::string name{};
    std::vector<Field> fields{};
    unsigned depth = 0;
    mutable const Type* bound_to = nullptr;  ///< what an open type turned out to be

    /// Follows `bound_to` to the type that inference has chosen. An open type's own members may be out of
    /// date.
    [[nodiscard]] const Type& resolved() const;

    [[nodiscard]] bool is_scalar() const { return kind == Kind::scalar || kind == Kind::open; }
    [[nodiscard]] bool is_bool() const { return is_scalar() && scalar == Scalar::boolean; }
    [[nodiscard]] bool is_integer() const { return is_scalar() && language::is_integer(scalar); }
    [[nodiscard]] bool is_real() const { return is_scalar() && is_float(scalar); }
    [[nodiscard]] bool is_complex() const { return kind == Kind::complex; }
    [[nodiscard]] bool is_buffer() const { return kind == Kind::buffer; }
    [[nodiscard]] bool is_number() const { return is_integer() || is_real() || is_complex(); }
    [[nodiscard]] bool is(Scalar wanted) const { return is_scalar() && resolved().scalar == wanted; }

    [[nodiscard]] const Field* field(std::string_view wanted) const;
    [[nodiscard]] std::vector<std::string_view> field_names() const;
    /// The types of the scalars that a value flattens into, in order.
    [[nodiscard]] std::vector<Scalar> leaves() const;
    /// The type's name, as a program spells it.
    [[nodiscard]] std::string text() const;
    /// Prints a value of this type, as `--call` takes it.
    [[nodiscard]] std::string format(std::span<const Bits> value) const;
};

/// Unifies two types by binding the open ones among them. Returns whether that made them equal.
bool unify(const Type& first, const Type& second);

/// Owns a program's types. Their addresses survive a move of the table.
class TypeTable {
public:
    TypeTable();

    [[nodiscard]] const Type* of(Scalar scalar) const { return &types_[static_cast<std::size_t>(scalar)]; }
    [[nodiscard]] const Type* nothing() const { return &types_[scalar_names.size()]; }
    [[nodiscard]] const Type* never() const { return &types_[scalar_names.size() + 1]; }
    [[nodiscard]] const Type* complex() const { return &types_[scalar_names.size() + 2]; }
    /// A scalar type or `complex`; null for any other name.
    [[nodiscard]] const Type* named(std::string_view name) const;

    const Type* open(Scalar default_value);
    const Type* array(const Type* element, std::size_t length);
    /// Binds every open type within `type` to its default.
    const Type& close(const Type& type) const;
    const Type* add(Type type) { return &types_.emplace_back(std::move(type)); }

private:
    std::deque<Type> types_;
};

}  // namespace triptych::language
