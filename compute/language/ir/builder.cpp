#include "compute/language/ir/builder.hpp"

#include <algorithm>
#include <utility>

#include "compute/language/ir/arithmetic.hpp"

namespace triptych::language {

Builder::Builder(Module& module) : module_(module) {
    start_block(new_block());
}

Value Builder::emit(Op op, Scalar type, std::vector<Value> operands, Bits immediate) {
    ++effort_;
    if (!current_) return module_.constant(type, 0);
    Instruction instruction{op, type, std::move(operands), immediate};
    if (const std::optional<Value> folded = fold(module_, instruction)) return *folded;
    return module_.blocks[*current_].code.emplace_back(module_.add(std::move(instruction)));
}

Value Builder::apply(Op op, std::vector<Value> operands) {
    const Scalar type =
        op >= Op::equal && op <= Op::less_equal ? Scalar::boolean : module_.type_of(operands.back());
    return emit(op, type, std::move(operands));
}

std::size_t Builder::add_slot(Value first) {
    slots.push_back(first);
    return slots.size() - 1;
}

Label Builder::new_block() {
    ++effort_;
    module_.blocks.emplace_back();
    return static_cast<Label>(module_.blocks.size() - 1);
}

void Builder::start_block(Label label) {
    module_.layout.push_back(label);
    current_ = label;
}

void Builder::link(Label target) {
    Block& block = module_.blocks[*current_];
    block.targets.push_back(target);
    block.exit = block.targets.size() == 1 ? Block::Exit::jump : Block::Exit::branch;
    module_.blocks[target].predecessors.push_back(*current_);
}

void Builder::link(JoinBlock& join) {
    link(join.label);
    join.incoming.emplace_back(slots.begin(), slots.begin() + static_cast<std::ptrdiff_t>(join.slot_count));
    effort_ += join.slot_count / 16;
}

void Builder::jump(JoinBlock& join) {
    if (current_) link(join);
    current_.reset();
}

void Builder::start_block(const JoinBlock& join) {
    start_block(join.label);
    slots.resize(join.slot_count);
    if (join.incoming.empty()) {
        current_.reset();
        return;
    }
    for (std::size_t slot = 0; slot < slots.size(); ++slot) {
        slots[slot] = join.incoming[0][slot];
        const auto differs = [&](const std::vector<Value>& edge) { return edge[slot] != slots[slot]; };
        if (std::ranges::none_of(join.incoming, differs)) continue;
        std::vector<Value> operands;
        operands.reserve(join.incoming.size());
        for (const std::vector<Value>& edge : join.incoming) operands.push_back(edge[slot]);
        slots[slot] = emit(Op::phi, module_.type_of(slots[slot]), std::move(operands));
    }
}

void Builder::branch(Value condition, const Action& yes, const Action& no) {
    if (!current_) return;
    JoinBlock merge{0, slots.size()};
    if (const std::optional<Bits> known = module_.constant_of(condition)) {
        if (const Action& taken = *known != 0 ? yes : no) taken();
        slots.resize(merge.slot_count);
        return;
    }
    merge.label = new_block();
    const Label first = new_block();
    const Label second = no ? new_block() : merge.label;
    module_.blocks[*current_].condition = condition;
    module_.blocks[*current_].merge = merge.label;
    link(first);
    no ? link(second) : link(merge);

    const std::vector<Value> before = slots;
    start_block(first);
    yes();
    jump(merge);
    if (no) {
        slots = before;
        start_block(second);
        no();
        jump(merge);
    }
    start_block(merge);
}

void Builder::loop(const Action& body, const Action& step) {
    if (!current_) return;
    const Label header = new_block();
    const Label first = new_block();
    loops_.push_back({{new_block(), slots.size()}, {new_block(), slots.size()}});
    module_.blocks[header].merge = loops_.back().merge.label;
    module_.blocks[header].latch = loops_.back().latch.label;
    link(header);
    start_block(header);
    // Every slot gets a phi node. The optimiser removes those that the loop leaves alone.
    for (Value& value : slots) value = emit(Op::phi, module_.type_of(value), {value});
    link(first);
    start_block(first);
    body();
    continue_loop();

    const OpenLoop done = std::move(loops_.back());
    loops_.pop_back();
    start_block(done.latch);
    if (current_) {
        if (step) step();
        link(header);
        for (std::size_t slot = 0; const Value phi : module_.blocks[header].code)
            module_.values[phi].operands.push_back(slots[slot++]);
    }
    start_block(done.merge);
}

void Builder::leave_loop_unless(Value condition) {
    if (!current_) return;
    if (const std::optional<Bits> known = module_.constant_of(condition)) {
        if (*known == 0) leave_loop();
        return;
    }
    const Label next = new_block();
    module_.blocks[*current_].condition = condition;
    link(next);
    link(loops_.back().merge);
    start_block(next);
}

void Builder::leave_loop() {
    if (current_) jump(loops_.back().merge);
}

void Builder::continue_loop() {
    if (current_) jump(loops_.back().latch);
}

void Builder::finish() {
    if (current_) module_.blocks[*std::exchange(current_, std::nullopt)].exit = Block::Exit::finish;
}

}  // namespace triptych::language
