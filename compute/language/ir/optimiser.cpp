#include "compute/language/ir/optimiser.hpp"

#include <algorithm>

#include "compute/language/ir/arithmetic.hpp"

namespace triptych::language {
namespace {

class Optimiser {
public:
    explicit Optimiser(Module& module) : module_(module) {}

    void simplify_all() {
        do {
            has_changed_ = false;
            for (const Label label : module_.layout) simplify(label);
            remove_unreachable_blocks();
            remove_dead_values();
        } while (has_changed_);
    }

    void run() {
        simplify_all();
        merge_blocks();
        remove_unused_arrays();
    }

private:
    /// Follows the replacements of a value to the one that stands for it now.
    Value resolve(Value value) {
        while (value < replacements_.size() && replacements_[value]) value = *replacements_[value];
        return value;
    }

    /// The one value that a phi node takes, apart from itself.
    [[nodiscard]] std::optional<Value> trivial_phi_source(Value phi) const {
        std::optional<Value> source;
        for (const Value operand : module_.values[phi].operands) {
            if (operand == phi || operand == source) continue;
            if (source) return std::nullopt;
            source = operand;
        }
        return source;
    }

    std::optional<Value> simplified(Value value) {
        for (Value& operand : module_.values[value].operands) operand = resolve(operand);
        const Instruction instruction = module_.values[value];  // folding may move the original
        if (instruction.op == Op::phi) return trivial_phi_source(value);
        if (instruction.op != Op::load) return fold(module_, instruction);
        const std::vector<Bits>& table = module_.memories[instruction.immediate].table;
        const Bits index = module_.constant_of(instruction.operands[0]).value_or(table.size());
        return index < table.size() ? std::optional(module_.constant(instruction.type, table[index]))
                                    : std::nullopt;
    }

    void simplify(Label label) {
        Block& block = module_.blocks[label];
        std::erase_if(block.code, [&](Value value) {
            const std::optional<Value> replacement = simplified(value);
            if (!replacement) return false;
            replacements_.resize(module_.values.size());
            replacements_[value] = replacement;
            return has_changed_ = true;
        });
        if (block.exit != Block::Exit::branch) return;
        block.condition = resolve(block.condition);
        if (const std::optional<Bits> known = module_.constant_of(block.condition)) {
            keep_only_target(label, *known != 0 ? 0 : 1);
        } else if (is_empty_branch(block)) {
            keep_only_target(label, 0);
        }
    }

    /// Whether both arms of an `if` are empty, and its merge block has no phi node.
    [[nodiscard]] bool is_empty_branch(const Block& header) const {
        if (!header.merge) return false;
        const std::vector<Value>& after = module_.blocks[*header.merge].code;
        if (!after.empty() && module_.values[after[0]].op == Op::phi) return false;
        return std::ranges::all_of(header.targets, [&](Label label) {
            for (; label != header.merge; label = module_.blocks[label].targets[0]) {
                const Block& block = module_.blocks[label];
                if (!block.code.empty() || block.exit != Block::Exit::jump || block.merge ||
                    block.predecessors.size() != 1 || is_boundary_[label])
                    return false;
            }
            return true;
        });
    }

    void keep_only_target(Label label, std::size_t kept) {
        Block& block = module_.blocks[label];
        remove_edge(label, block.targets[1 - kept]);
        block.targets = {block.targets[kept]};
        block.exit = Block::Exit::jump;
        block.merge.reset();
    }

    void remove_edge(Label from, Label to) {
        Block& target = module_.blocks[to];
        const auto edge = std::ranges::find(target.predecessors, from) - target.predecessors.begin();
        target.predecessors.erase(target.predecessors.begin() + edge);
        for (const Value value : target.code) {
            Instruction& instruction = module_.values[value];
            if (instruction.op == Op::phi) instruction.operands.erase(instruction.operands.begin() + edge);
        }
        has_changed_ = true;
    }

    /// Marks the blocks that are the merge or the latch of another.
    [[nodiscard]] std::vector<bool> find_boundaries() const {
        std::vector<bool> is_boundary(module_.blocks.size());
        for (const Label label : module_.layout) {
            const Block& block = module_.blocks[label];
            if (block.merge) is_boundary[*block.merge] = true;
            if (block.latch) is_boundary[*block.latch] = true;
        }
        return is_boundary;
    }

    void remove_unreachable_blocks() {
        std::vector<bool> is_reached(module_.blocks.size());
        is_reached[module_.layout[0]] = true;
        for (const Label label : module_.layout) {
            Block& block = module_.blocks[label];
            for (const Label target : block.targets) {
                if (is_reached[label]) {
                    is_reached[target] = true;
                } else if (!module_.blocks[target].predecessors.empty()) {
                    remove_edge(label, target);
                }
            }
            if (!is_reached[label]) block = {};
        }
        is_boundary_ = find_boundaries();
        std::erase_if(module_.layout,
                      [&](Label label) { return !is_reached[label] && !is_boundary_[label]; });
    }

    /// Branches and stores to buffers are live, and so is all that they need: a load needs its array's
    /// stores.
    void remove_dead_values() {
        std::vector<Value> worklist;
        std::vector<std::vector<Value>> stores(module_.memories.size());
        for (const Label label : module_.layout) {
            const Block& block = module_.blocks[label];
            if (block.exit == Block::Exit::branch) worklist.push_back(block.condition);
            for (const Value value : block.code) {
                const Instruction& instruction = module_.values[value];
                if (!writes_memory(instruction.op)) continue;
                (module_.memories[instruction.immediate].is_buffer ? worklist : stores[instruction.immediate])
                    .push_back(value);
            }
        }
        std::vector<bool> is_live(module_.values.size());
        while (!worklist.empty()) {
            const Value value = resolve(worklist.back());
            worklist.pop_back();
            if (is_live[value]) continue;
            is_live[value] = true;
            const Instruction& instruction = module_.values[value];
            worklist.insert(worklist.end(), instruction.operands.begin(), instruction.operands.end());
            if (instruction.op != Op::load) continue;
            std::ranges::copy(stores[instruction.immediate], std::back_inserter(worklist));
            stores[instruction.immediate].clear();
        }
        for (const Label label : module_.layout)
            has_changed_ |=
                std::erase_if(module_.blocks[label].code, [&](Value value) { return !is_live[value]; }) != 0;
    }

    /// Appends each block to the one before it, if that is its only predecessor and the structure needs
    /// neither.
    void merge_blocks() {
        std::vector<Label> layout;
        for (const Label label : module_.layout) {
            Block& block = module_.blocks[label];
            Block* last = layout.empty() ? nullptr : &module_.blocks[layout.back()];
            if (last == nullptr || last->exit != Block::Exit::jump || last->latch || block.latch ||
                is_boundary_[label] || block.predecessors != std::vector{layout.back()}) {
                layout.push_back(label);
                continue;
            }
            for (const Label target : block.targets)
                std::ranges::replace(module_.blocks[target].predecessors, label, layout.back());
            last->code.insert(last->code.end(), block.code.begin(), block.code.end());
            block.code = std::move(last->code);
            block.predecessors = std::move(last->predecessors);
            *last = std::move(block);
        }
        module_.layout = std::move(layout);
    }

    void remove_unused_arrays() {
        std::vector<Memory> kept = module_.memories;
        kept.resize(module_.buffer_count());
        std::map<Bits, Bits> new_indices;
        for (const Label label : module_.layout) {
            for (const Value value : module_.blocks[label].code) {
                auto& [op, type, operands, memory] = module_.values[value];
                if (!accesses_memory(op) || module_.memories[memory].is_buffer) continue;
                const auto [entry, is_new] = new_indices.try_emplace(memory, kept.size());
                if (is_new) kept.push_back(module_.memories[memory]);
                memory = entry->second;
            }
        }
        module_.memories = std::move(kept);
    }

    Module& module_;
    std::vector<std::optional<Value>> replacements_;
    std::vector<bool> is_boundary_ = find_boundaries();
    bool has_changed_ = false;
};

}  // namespace

void fold_constants(Module& module) {
    Optimiser(module).simplify_all();
}

void optimise(Module& module) {
    Optimiser(module).run();
}

}  // namespace triptych::language
