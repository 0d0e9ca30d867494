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
    /// For an expression whose result is stored or passed on.
    const Type& check_value(Node& node);
    void check_as(Node& node, const Type& wanted);
    /// Promotes a checked node if it must.
    void coerce(Node& node, const Type& wanted);
    static void convert(Node& node, const Type& type);
    /// Brings checked nodes to one type, the widest among them.
    const Type& join(std::span<Node* const> nodes);
    const Type& join_children(Node& node);
    static std::vector<Node*> addresses_of(std::vector<Node>& nodes);
    void settle(Node& node);
    void require(bool holds, const Node& operand, std::string_view user, std::string_view needs,
                 std::string hint) const;

    std::size_t declare(std::string_view name, const Type& type);
    void forget_variables_after(std::size_t count);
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
    /// For an operator or a compound assignment, whose operands are checked.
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
    std::vector<std::string_view> declared_;  // in the order in which they came into view
    std::vector<Node*> results_;              // the values of the `return`s
    std::vector<bool> loops_are_left_;        // by a `break`, for each open loop
};

}  // namespace triptych::language
