#include "compute/language/front/types.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace triptych::language {

const Type& Type::resolved() const {
    const Type* root = this;
    while (root->bound_to != nullptr) root = root->bound_to;
    for (const Type* link = this; link != root;) link = std::exchange(link->bound_to, root);
    return *root;
}

const Field* Type::field(std::string_view wanted) const {
    const auto found = std::ranges::find(fields, wanted, &Field::name);
    return found != fields.end() ? &*found : nullptr;
}

std::vector<std::string_view> Type::field_names() const {
    std::vector<std::string_view> names;
    names.reserve(fields.size());
    for (const Field& member : fields) names.emplace_back(member.name);
    return names;
}

std::vector<Scalar> Type::leaves() const {
    if (is_scalar()) return {resolved().scalar};
    std::vector<Scalar> all;
    const auto append = [&](const std::vector<Scalar>& part) {
        all.insert(all.end(), part.begin(), part.end());
    };
    for (const Field& member : fields) append(member.type->leaves());
    if (kind == Kind::array) {
        const std::vector<Scalar> one = element->leaves();
        for (std::size_t i = 0; i < length; ++i) append(one);
    }
    return all;
}

std::string Type::text() const {
    const Type& type = resolved();
    switch (type.kind) {
        case Kind::nothing:
        case Kind::never: return "no value";
        case Kind::scalar: return std::string(name_of(type.scalar));
        case Kind::open: return is_integer() ? "an integer" : "a float";
        case Kind::array: return fmt::format("[{}; {}]", element->text(), length);
        case Kind::buffer: return fmt::format("Vec<{}>", element->text());
        case Kind::complex:
        case Kind::structure: break;
    }
    return name;
}

std::string Type::format(std::span<const Bits> value) const {
    if (is_scalar()) return to_text(resolved().scalar, value[0]);
    std::string parts;
    for (const Field& member : fields) {
        parts += fmt::format("{}{}: {}", parts.empty() ? "" : ", ", member.name,
                             member.type->format(value.subspan(member.offset)));
    }
    for (std::size_t i = 0; i < length; ++i)
        parts += (i == 0 ? "" : ", ") + element->format(value.subspan(i * element->size));
    return kind == Kind::array ? "[" + parts + "]" : "{" + parts + "}";
}

bool unify(const Type& first, const Type& second) {
    const Type& a = first.resolved();
    const Type& b = second.resolved();
    if (&a == &b) return true;
    if (a.kind == Type::Kind::open || b.kind == Type::Kind::open) {
        if (!(a.is_integer() && b.is_integer()) && !(a.is_real() && b.is_real())) return false;
        a.kind == Type::Kind::open ? a.bound_to = &b : b.bound_to = &a;
        return true;
    }
    return a.kind == b.kind && a.element != nullptr && a.length == b.length && unify(*a.element, *b.element);
}

TypeTable::TypeTable() {
    for (std::size_t i = 0; i < scalar_names.size(); ++i)
        add({Type::Kind::scalar, static_cast<Scalar>(i), 1});
    add({Type::Kind::nothing});
    add({Type::Kind::never});
    add({.kind = Type::Kind::complex,
         .size = 2,
         .name = "complex",
         .fields = {{"re", of(Scalar::f64), 0}, {"im", of(Scalar::f64), 1}}});
}

const Type* TypeTable::named(std::string_view name) const {
    const auto* found = std::ranges::find(scalar_names, name);
    if (found != scalar_names.end()) return of(static_cast<Scalar>(found - scalar_names.begin()));
    return name == "complex" ? complex() : nullptr;
}

const Type* TypeTable::open(Scalar default_value) {
    return add({Type::Kind::open, default_value, 1});
}

const Type& TypeTable::close(const Type& type) const {
    const Type& found = type.resolved();
    if (found.kind == Type::Kind::open) found.bound_to = of(found.scalar);
    if (found.element != nullptr) close(*found.element);
    return found.resolved();
}

const Type* TypeTable::array(const Type* element, std::size_t length) {
    return add({.kind = Type::Kind::array,
                .size = element->size * length,
                .element = element,
                .length = length,
                .depth = element->depth + 1});
}

}  // namespace triptych::language
