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
    std::vector<Bits> initial{};                   ///< its default; empty if it has none
    std::optional<std::array<double, 2>> range{};  ///< of its slider
};

/// The most scalars in one value.
constexpr std::size_t max_value_size = 4096;
/// The most structs and arrays within one another.
constexpr unsigned max_type_depth = 32;

/// A value of any type but a buffer is a row of scalars.
struct Type {
    enum class Kind : std::uint8_t {
        nothing,
        never,  ///< of an expression that leaves by `return`, `break` or `continue`
        scalar,
        open,  ///< a literal's, until a use decides; `scalar` is its default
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
    mutable const Type* same_as = nullptr;  ///< what an open type turned out to be

    /// Follows `same_as`. The members of an open type hold only for the result of this.
    [[nodiscard]] const Type& resolved() const;

    [[nodiscard]] bool is_scalar() const { return kind == Kind::scalar || kind == Kind::open; }
    [[nodiscard]] bool is_bool() const { return is_scalar() && scalar == Scalar::boolean; }
    [[nodiscard]] bool is_whole() const { return is_scalar() && is_integer(scalar); }
    [[nodiscard]] bool is_real() const { return is_scalar() && is_float(scalar); }
    [[nodiscard]] bool is_complex() const { return kind == Kind::complex; }
    [[nodiscard]] bool is_buffer() const { return kind == Kind::buffer; }
    [[nodiscard]] bool is_number() const { return is_whole() || is_real() || is_complex(); }
    [[nodiscard]] bool is(Scalar wanted) const { return is_scalar() && resolved().scalar == wanted; }

    [[nodiscard]] const Field* field(std::string_view wanted) const;
    [[nodiscard]] std::vector<std::string_view> field_names() const;
    /// The types of its scalars, in order.
    [[nodiscard]] std::vector<Scalar> leaves() const;
    /// As a program spells it.
    [[nodiscard]] std::string text() const;
    /// A value of this type, as `--call` takes it.
    [[nodiscard]] std::string format(std::span<const Bits> value) const;
};

/// Makes two types the same, if deciding open ones can.
bool unify(const Type& first, const Type& second);

/// Owns a program's types. They stay where they are when it moves.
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
    /// Gives all that is open in a type its default.
    const Type& close(const Type& type) const;
    const Type* add(Type type) { return &types_.emplace_back(std::move(type)); }

private:
    std::deque<Type> types_;
};

}  // namespace triptych::language
