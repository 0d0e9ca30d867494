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
    /// Instructions, blocks and copies of slots so far: a measure of the time and the memory taken.
    [[nodiscard]] std::size_t effort() const { return effort_ + module_.values.size(); }

    Value emit(Op op, Scalar type, std::vector<Value> operands, Bits immediate = 0);
    /// For an operation whose result has the type of its last operand, or is a comparison's.
    Value apply(Op op, std::vector<Value> operands);
    Value select(Value condition, Value yes, Value no) { return apply(Op::select, {condition, yes, no}); }
    Value word(Bits bits) { return module_.constant(Scalar::u32, bits); }
    Value truth(bool is_true) { return module_.constant(Scalar::boolean, to_bits(is_true)); }
    /// A constant of the same type as `value`.
    Value like(Value value, Bits bits) { return module_.constant(module_.type_of(value), bits); }

    /// Slots form a stack. Those that are added within a branch or a loop end with it.
    std::vector<Value> slots;
    std::size_t add_slot(Value first);

    void branch(Value condition, const Action& yes, const Action& no = {});
    /// Repeats until it is left. `step` comes after the body and after `continue_loop`, and may not branch.
    void loop(const Action& body, const Action& step = {});
    /// Only directly within a loop's body.
    void leave_loop_unless(Value condition);
    void leave_loop();
    void continue_loop();
    void finish();

private:
    /// A block that is not placed yet, and the slots on each way into it.
    struct Junction {
        Label label = 0;
        std::size_t slot_count = 0;
        std::vector<std::vector<Value>> arrivals{};
    };

    struct OpenLoop {
        Junction merge;
        Junction latch;
    };

    Label new_block();
    void place(Label label);
    /// Adds an edge from the present block.
    void link(Label target);
    void link(Junction& junction);
    void jump(Junction& junction);
    void place(const Junction& junction);

    Module& module_;
    std::optional<Label> current_;  // none where no path leads
    std::vector<OpenLoop> loops_;
    std::size_t effort_ = 0;
};

}  // namespace triptych::language
