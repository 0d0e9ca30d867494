// The type checker.
#pragma once

#include "compute/language/front/scope.hpp"

namespace triptych::language {

/// Gives a type to each node of one function, binds its names, and makes promotions explicit. A literal's
/// type stays open until a use decides it, at the latest at the function's end. Throws CompileError.
class Checker {
public:
    Checker(Scope& scope, Function& function) : scope_(scope), types_(scope.types()), function_(function) {}

    void check_function();

private:
    const Type& check(Node& node);
    const Type* infer(Node& node);
    /// Checks an expression whose result is stored or passed on, and which must therefore have a value.
    const Type& check_value(Node& node);
    void check_as(Node& node, const Type& wanted);
    /// Gives a checked node the wanted type, by promotion if need be.
    void coerce(Node& node, const Type& wanted);
    static void convert(Node& node, const Type& type);
    /// Brings checked nodes to one type, the widest among them.
    const Type& join(std::span<Node* const> nodes);
    const Type& join_children(Node& node);
    static std::vector<Node*> addresses_of(std::vector<Node>& nodes);
    /// Resolves the inferred types in a tree, and checks that each literal fits its type.
    void resolve_types(Node& node);
    void require(bool holds, const Node& operand, std::string_view user, std::string_view needs,
                 std::string hint) const;

    std::size_t declare(std::string_view name, const Type& type);
    void pop_variables_to(std::size_t count);
    const Type* number(const Node& node);
    const Type* name(Node& node);

    const Type* cast(Node& node);
    const Type* field(Node& node);
    const Type* index(Node& node);
    const Type* array(Node& node);
    const Type* structure(Node& node);
    const Type* block(Node& node);
    const Type* branch(Node& node);
    const Type* let(Node& node);
    const Type* assign(Node& node);
    const Type* loop(Node& node);
    const Type* jump(Node& node);

    // In calls.cpp.
    const Type* unary(Node& node);
    const Type* binary(Node& node);
    /// The result type of an operator or a compound assignment whose operands are already checked.
    const Type* arithmetic(Node& node);
    const Type* call(Node& node);
    const Type* call_function(Node& node, const Function& callee);
    const Type* call_library(Node& node, const Function& callee);
    const Type* call_intrinsic(Node& node);
    const Type& join_as_floats(std::span<Node* const> nodes);
    void require_arguments(const Node& node, std::size_t count, std::string hint) const;
    [[noreturn]] void refuse_unknown_function(const Node& node) const;

    Scope& scope_;
    TypeTable& types_;
    Function& function_;
    std::map<std::string_view, std::vector<std::size_t>> visible_;  // the variables of each name, newest last
    std::vector<std::string_view> declared_;  // the names in scope, in the order of their declarations
    std::vector<Node*> results_;              // the values of the `return`s
    std::vector<bool> loop_has_break_;        // for each enclosing loop, whether a `break` leaves it
};

}  // namespace triptych::language
