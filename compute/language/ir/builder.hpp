// Constructs SSA from structured control flow.
#pragma once

#include <functional>

#include "compute/language/ir/ssa.hpp"

namespace triptych::language {

/// Builds structured SSA. What a program assigns to is a slot, which holds a value at each point; where paths
/// meet with different values in a slot, a phi node joins them. Operations on constants are folded at once.
/// Code that cannot be reached may be built too, and leaves nothing behind.
class Builder {
public:
    using Action = std::function<void()>;

    explicit Builder(Module& module);

    [[nodiscard]] Module& module() const { return module_; }
    /// Counts the instructions, blocks and copies of slots so far, as a measure of the time and the memory
    /// taken.
    [[nodiscard]] std::size_t effort() const { return effort_ + module_.values.size(); }

    Value emit(Op op, Scalar type, std::vector<Value> operands, Bits immediate = 0);
    /// Emits an operation and infers its type: bool for a comparison, and else that of its last operand.
    Value apply(Op op, std::vector<Value> operands);
    Value select(Value condition, Value yes, Value no) { return apply(Op::select, {condition, yes, no}); }
    Value word(Bits bits) { return module_.constant(Scalar::u32, bits); }
    Value boolean(bool is_true) { return module_.constant(Scalar::boolean, to_bits(is_true)); }
    /// A constant of the same type as `value`.
    Value constant_like(Value value, Bits bits) { return module_.constant(module_.type_of(value), bits); }

    /// Slots form a stack. Those that are added within a branch or a loop end with it.
    std::vector<Value> slots;
    std::size_t add_slot(Value first);

    void branch(Value condition, const Action& yes, const Action& no = {});
    /// Builds a loop that repeats `body` until it is left. `step` comes after the body and after
    /// `continue_loop`, and may not branch.
    void loop(const Action& body, const Action& step = {});
    /// Emits the loop's exit test. It must stand directly in the loop's body, not in a branch.
    void leave_loop_unless(Value condition);
    void leave_loop();
    void continue_loop();
    void finish();

private:
    /// A join block that is not in the layout yet, with the slots' values on each incoming edge.
    struct JoinBlock {
        Label label = 0;
        std::size_t slot_count = 0;
        std::vector<std::vector<Value>> incoming{};
    };

    struct OpenLoop {
        JoinBlock merge;
        JoinBlock latch;
    };

    Label new_block();
    void start_block(Label label);
    /// Adds an edge from the current block.
    void link(Label target);
    void link(JoinBlock& join);
    void jump(JoinBlock& join);
    void start_block(const JoinBlock& join);

    Module& module_;
    std::optional<Label> current_;  // empty in unreachable code
    std::vector<OpenLoop> loops_;
    std::size_t effort_ = 0;
};

}  // namespace triptych::language
