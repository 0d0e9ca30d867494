// The back end that interprets SSA on the processor.
#pragma once

#include <atomic>

#include "compute/language/ir/arithmetic.hpp"

namespace triptych::language {

/// Runs a hosted module on the processor. Each instruction is applied to a batch of invocations at once, so
/// that deciding what it does costs little.
class Interpreter {
public:
    static constexpr std::size_t batch_size = 64;

    /// A thread's registers and arrays. It is empty until its first use.
    using Scratch = std::vector<Bits>;

    explicit Interpreter(const Module& module);

    /// Runs up to a batch of invocations, with global ids from `first` on. Threads may call it together, each
    /// with its own scratch. Setting `stop` ends the run early.
    void run(std::span<const std::byte> inputs, std::span<std::byte* const> buffers, std::uint32_t first,
             std::size_t count, Scratch& scratch, const std::atomic<bool>& stop) const;

private:
    /// A decoded instruction. Registers are offsets in the scratch, where each has a word for each lane.
    struct Step {
        Op op = Op::constant;
        unsigned bytes = 0;
        Evaluator evaluator = nullptr;
        std::size_t result = 0;
        std::array<std::size_t, 3> operands{};
        std::size_t address = 0;  ///< an input's offset, a buffer's number, or an array's first register
        bool is_buffer = false;
    };

    struct Edge {
        std::size_t target = 0;
        std::vector<std::pair<std::size_t, std::size_t>>
            copies{};  ///< the phi moves in order, each (to, from)
    };

    struct DecodedBlock {
        std::vector<Step> steps;
        std::size_t condition = 0;
        std::vector<Edge> edges;
    };

    class Batch;

    std::size_t allocate(std::size_t registers);
    std::size_t register_of(const Module& module, Value value);
    Step translate(const Module& module, Value value, std::span<const std::size_t> memories);
    Edge translate(const Module& module, Label from, Label to, std::size_t block_index);

    std::vector<DecodedBlock> blocks_;  // one for each block, in the layout's order
    std::map<Value, std::size_t> registers_;
    std::vector<std::pair<std::size_t, Bits>> constants_;
    std::size_t scratch_size_ = batch_size;  // register 0 stands for an absent operand
};

}  // namespace triptych::language
