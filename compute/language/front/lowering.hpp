#pragma once

#include "compute/language/front/storage.hpp"
#include "compute/language/front/syntax.hpp"

namespace triptych::language {

/// Slots in which an invocation counts the turns of all its loops together. That also gives each loop a way
/// out and an effect, so no driver can remove an endless one, or what follows it.
struct TurnBudget {
    std::size_t remaining = 0;  ///< at 0, every loop ends
    std::size_t culprit = 0;    ///< 0, or the line of the loop in which that happened
};

/// Turns checked functions into SSA. Calls are inlined, and structs and arrays become rows of scalars. Throws
/// CompileError if that grows too large.
class Lowering {
public:
    /// `ids` are the group's, the local and the global one, with three axes each. It is empty for a constant.
    Lowering(Builder& builder, const SourceText& source, Row ids, std::optional<TurnBudget> budget = {})
        : builder_(builder), keeper_(builder), source_(source), ids_(std::move(ids)), budget_(budget) {}

    Row call(const Function& function, const std::vector<Row>& arguments);
    [[nodiscard]] bool has_loops() const { return has_loops_; }

private:
    /// A call in progress. A `return` leaves a loop of one turn around the body, through the loops between.
    struct Activation {
        const Function& function;
        std::vector<Storage> variables;
        Storage result{};
        std::size_t has_returned = 0;  ///< a slot
        unsigned returns = 0;          ///< met so far
    };

    Row lower(const Node& node);
    Row dispatch(const Node& node);
    Value scalar(const Node& node) { return lower(node)[0]; }
    std::vector<Row> lower_children(const Node& node);
    Row zeros(const Type& type);
    Row constants(const Type& type, std::span<const Bits> bits);
    void bind(std::size_t variable, const Row& row);
    Storage locate(const Node& node);

    Row number(const Node& node);
    Row unary(const Node& node);
    Row binary(const Node& node, const Row& left, const Row& right);
    Row logic(const Node& node);
    Row cast(const Node& node);
    Row intrinsic(const Node& node);
    Row aggregate(const Node& node);
    Row block(const Node& node);
    Row branch(const Node& node);
    void assign(const Node& node);
    void for_loop(const Node& node);
    void repeat(const std::function<Value()>& condition, const Builder::Action& body,
                const Builder::Action& step = {});
    void give_back(const Node& node);

    Builder& builder_;
    StorageBuilder keeper_;
    const SourceText& source_;
    Row ids_;
    std::optional<TurnBudget> budget_;
    Activation* active_ = nullptr;
    Position at_;  // of the latest node outside the library
    unsigned depth_ = 0;
    std::size_t scalars_handled_ = 0;
    bool has_loops_ = false;
};

/// The value of a checked function that has no parameters. Throws CompileError unless it folds to constants.
std::vector<Bits> compute_constant(const Function& function, const SourceText& source);

}  // namespace triptych::language
