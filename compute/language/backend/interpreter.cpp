#include "compute/language/backend/interpreter.hpp"

#include <algorithm>
#include <atomic>
#include <cstring>
#include <queue>
#include <utility>

namespace triptych::language {
namespace {

/// Invocations may race for a buffer's elements, as they may on any device.
template <typename Word>
std::atomic_ref<Word> element_of(std::byte* buffer, Bits index) {
    return std::atomic_ref(reinterpret_cast<Word*>(buffer)[index]);
}

}  // namespace

/// Runs one batch of lanes in lockstep. Of the blocks at which lanes wait, the first in the layout runs next,
/// so divergent lanes reconverge at the merge block.
class Interpreter::Batch {
public:
    Batch(std::span<const std::byte> inputs, std::span<std::byte* const> buffers, std::uint32_t first,
          Bits* registers)
        : inputs_(inputs), buffers_(buffers), first_(first), registers_(registers) {}

    void run(std::span<const DecodedBlock> blocks, std::size_t count, const std::atomic<bool>& stop) {
        waiting_.resize(blocks.size());
        enqueue(~std::uint64_t{0} >> (batch_size - count), 0);
        while (!ready_blocks_.empty() && !stop.load(std::memory_order_relaxed)) {
            const std::size_t block_index = ready_blocks_.top();
            ready_blocks_.pop();
            const std::uint64_t here = std::exchange(waiting_[block_index], 0);
            const DecodedBlock& decoded = blocks[block_index];
            activate(here);
            for (const Step& step : decoded.steps) execute(step);
            if (decoded.edges.empty()) continue;
            const std::uint64_t taken = decoded.edges.size() == 1 ? here : lanes_where(decoded.condition);
            follow(decoded.edges.back(), here & ~taken);
            follow(decoded.edges.front(), taken);
        }
    }

private:
    void activate(std::uint64_t mask) {
        if (std::exchange(active_, mask) == mask) return;
        std::size_t count = 0;
        for (; mask != 0; mask &= mask - 1)
            lane_list_[count++] = static_cast<std::uint8_t>(std::countr_zero(mask));
        lanes_ = std::span(lane_list_).first(count);
    }

    [[nodiscard]] std::uint64_t lanes_where(std::size_t condition) const {
        std::uint64_t mask = 0;
        for (const std::uint8_t lane : lanes_) mask |= registers_[condition + lane] << lane;
        return mask;
    }

    void enqueue(std::uint64_t mask, std::size_t block_index) {
        if (waiting_[block_index] == 0) ready_blocks_.push(block_index);
        waiting_[block_index] |= mask;
    }

    void follow(const Edge& edge, std::uint64_t mask) {
        if (mask == 0) return;
        for (const auto& [to, from] : edge.copies) {
            activate(mask);
            for (const std::uint8_t lane : lanes_) registers_[to + lane] = registers_[from + lane];
        }
        enqueue(mask, edge.target);
    }

    void execute(const Step& step) {
        Bits* out = registers_ + step.result;
        const Bits* a = registers_ + step.operands[0];
        const Bits* b = registers_ + step.operands[1];
        if (step.evaluator != nullptr) {
            step.evaluator(lanes_, out, a, b, registers_ + step.operands[2]);
            return;
        }
        Bits input = 0;
        if (step.op == Op::input) std::memcpy(&input, &inputs_[step.address], step.bytes);
        for (const std::uint8_t lane : lanes_) {
            if (step.op == Op::store) {
                store(step, lane, a[lane], b[lane]);
            } else if (step.op == Op::atomic_add) {
                out[lane] = element_of<std::uint32_t>(buffers_[step.address], a[lane])
                                .fetch_add(static_cast<std::uint32_t>(b[lane]), std::memory_order_relaxed);
            } else {
                out[lane] = step.op == Op::load ? load(step, lane, a[lane])
                                                : (step.op == Op::id ? first_ + lane : input);
            }
        }
    }

    [[nodiscard]] Bits load(const Step& step, std::size_t lane, Bits index) const {
        if (!step.is_buffer) return registers_[step.address + index * batch_size + lane];
        if (step.bytes == 8)
            return element_of<Bits>(buffers_[step.address], index).load(std::memory_order_relaxed);
        return element_of<std::uint32_t>(buffers_[step.address], index).load(std::memory_order_relaxed);
    }

    void store(const Step& step, std::size_t lane, Bits index, Bits value) {
        if (!step.is_buffer) {
            registers_[step.address + index * batch_size + lane] = value;
        } else if (step.bytes == 8) {
            element_of<Bits>(buffers_[step.address], index).store(value, std::memory_order_relaxed);
        } else {
            element_of<std::uint32_t>(buffers_[step.address], index)
                .store(static_cast<std::uint32_t>(value), std::memory_order_relaxed);
        }
    }

    std::span<const std::byte> inputs_;
    std::span<std::byte* const> buffers_;
    std::uint32_t first_;
    Bits* registers_;
    std::vector<std::uint64_t> waiting_;  // the lanes at each block
    std::priority_queue<std::size_t, std::vector<std::size_t>, std::greater<>> ready_blocks_;
    std::uint64_t active_ = 0;
    std::array<std::uint8_t, batch_size> lane_list_{};
    std::span<const std::uint8_t> lanes_;
};

Interpreter::Interpreter(const Module& module) {
    std::vector<std::size_t> memories;
    for (const Memory& memory : module.memories) {
        memories.push_back(memory.is_buffer ? memories.size() : allocate(memory.length));
        for (std::size_t i = 0; i < memory.table.size(); ++i)
            constants_.emplace_back(memories.back() + i * batch_size, memory.table[i]);
    }
    std::vector<std::size_t> indices(module.blocks.size());
    for (std::size_t block_index = 0; const Label label : module.layout) indices[label] = block_index++;
    for (const Label label : module.layout) {
        const Block& block = module.blocks[label];
        DecodedBlock& decoded = blocks_.emplace_back();
        for (const Value value : block.code) {
            if (module.values[value].op != Op::phi)
                decoded.steps.push_back(translate(module, value, memories));
        }
        if (block.exit == Block::Exit::branch) decoded.condition = register_of(module, block.condition);
        for (const Label target : block.targets)
            decoded.edges.push_back(translate(module, label, target, indices[target]));
    }
}

std::size_t Interpreter::allocate(std::size_t registers) {
    return std::exchange(scratch_size_, scratch_size_ + registers * batch_size);
}

std::size_t Interpreter::register_of(const Module& module, Value value) {
    const auto [found, is_new] = registers_.try_emplace(value);
    if (!is_new) return found->second;
    found->second = allocate(1);
    if (const std::optional<Bits> bits = module.constant_of(value))
        constants_.emplace_back(found->second, *bits);
    return found->second;
}

Interpreter::Step Interpreter::translate(const Module& module, Value value,
                                         std::span<const std::size_t> memories) {
    const auto& [op, type, operands, immediate] = module.values[value];
    Step step{.op = op, .bytes = bytes_of(type), .result = register_of(module, value)};
    for (std::size_t i = 0; i < operands.size(); ++i) step.operands.at(i) = register_of(module, operands[i]);
    if (op == Op::input) {
        step.address = module.inputs[immediate].offset;
    } else if (accesses_memory(op)) {
        step.address = memories[immediate];
        step.is_buffer = module.memories[immediate].is_buffer;
    } else if (op != Op::id) {
        step.evaluator = evaluator_for(op, type, module.type_of(operands.back()));
    }
    return step;
}

/// Phi nodes take their values all at once, so one that another reads is saved first.
Interpreter::Edge Interpreter::translate(const Module& module, Label from, Label to,
                                         std::size_t block_index) {
    Edge edge{block_index};
    std::vector<std::pair<std::size_t, std::size_t>> copies;
    for (const auto& [phi, source] : module.moves(from, to)) {
        if (phi == source) continue;
        std::size_t origin = register_of(module, source);
        if (module.blocks[to].latch == from && module.values[source].op == Op::phi)
            origin = edge.copies.emplace_back(allocate(1), origin).first;
        copies.emplace_back(register_of(module, phi), origin);
    }
    edge.copies.insert(edge.copies.end(), copies.begin(), copies.end());
    return edge;
}

void Interpreter::run(std::span<const std::byte> inputs, std::span<std::byte* const> buffers,
                      std::uint32_t first, std::size_t count, Scratch& scratch,
                      const std::atomic<bool>& stop) const {
    if (scratch.empty()) {
        scratch.resize(scratch_size_);
        for (const auto& [address, bits] : constants_) std::fill_n(&scratch[address], batch_size, bits);
    }
    Batch(inputs, buffers, first, scratch.data()).run(blocks_, count, stop);
}

}  // namespace triptych::language
