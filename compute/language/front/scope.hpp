// The symbol table of a file's top-level items.
#pragma once

#include <map>

#include "compute/language/front/syntax.hpp"

namespace triptych::language {

struct Constant {
    const Type* type = nullptr;
    std::vector<Bits> value;
    /// Set if the constant is an untyped number, which takes the type that each use needs.
    std::optional<Number> literal{};
};

/// The functions, structs and constants of one file. Each is checked when it is first asked for, so their
/// order does not matter. Lookups give null for an unknown name.
class Scope {
public:
    /// `library` is null for the library itself. `depth` counts nesting through all scopes.
    Scope(Unit unit, TypeTable& types, Scope* library, unsigned& depth);

    void check_all();

    const Function* function(std::string_view name, Position used_at);
    const Type* structure(std::string_view name, Position used_at);
    const Constant* constant(std::string_view name, Position used_at);
    /// The type that a node of the type syntax names.
    const Type* type(Node& syntax);
    /// The type that a node names, where it must be one that a variable can hold. A buffer is refused.
    const Type* value_type(Node& syntax);
    const Type* array_type(const Type* element, Node& length);

    [[nodiscard]] bool declares_function(std::string_view name) const { return functions_.contains(name); }
    [[nodiscard]] std::vector<std::string_view> function_names() const;
    [[nodiscard]] std::vector<std::string_view> constant_names() const;
    [[nodiscard]] const Unit& unit() const { return unit_; }
    [[nodiscard]] TypeTable& types() const { return types_; }
    [[nodiscard]] Scope& library() { return library_ != nullptr ? *library_ : *this; }
    [[nodiscard]] bool is_library() const { return library_ == nullptr; }

    [[nodiscard]] DepthGuard nest(Position at) const {
        return {depth_, max_nesting_through_calls, *unit_.source, at};
    }
    [[noreturn]] void fail(Position at, std::string cause, std::string hint) const;

private:
    template <typename Declared, typename Result>
    struct Item {
        Declared* declared = nullptr;
        bool is_in_progress = false;
        std::optional<Result> result{};
    };
    template <typename Declared, typename Result>
    using Items = std::map<std::string_view, Item<Declared, Result>>;

    template <typename Declared, typename Result>
    void enter(std::vector<Declared>& declared, Items<Declared, Result>& items) const;
    template <typename Declared, typename Result, typename Check>
    const Result* find(Items<Declared, Result>& items, std::string_view name, Position used_at, Check check);

    const Type* check_struct(StructDeclaration& declared);
    Field check_field(Declaration& declared, std::size_t offset);
    /// Checks and computes an expression that needs no variables. `wanted` may be null.
    Constant evaluate(Node& expression, const Type* wanted);

    Unit unit_;
    TypeTable& types_;
    Scope* library_;
    unsigned& depth_;
    Items<Function, const Function*> functions_;
    Items<StructDeclaration, const Type*> structs_;
    Items<Declaration, Constant> constants_;
};

}  // namespace triptych::language
