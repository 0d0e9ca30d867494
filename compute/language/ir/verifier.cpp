#include "compute/language/ir/verifier.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

#include "compute/language/ir/arithmetic.hpp"

namespace triptych::language {
namespace {

std::size_t operand_count(Op op) {
    if (op == Op::input || op == Op::id) return 0;
    if (op == Op::fma || op == Op::select) return 3;
    const bool is_binary =
        (op >= Op::store && op <= Op::less_equal && op != Op::bit_not) || op == Op::join_words;
    return is_binary ? 2 : 1;
}

/// Blocks are known by their places in the layout, where a dominator always comes first.
class Verifier {
public:
    explicit Verifier(const Module& module)
        : module_(module),
          places_(module.blocks.size(), nowhere),
          dominators_(module.layout.size()),
          subtree_ends_(module.layout.size()),
          numbers_(module.layout.size()),
          homes_(module.values.size(), nowhere),
          is_claimed_(module.blocks.size()) {}

    void run() {
        require(!module_.layout.empty(), "there is no block");
        for (; place_ < module_.layout.size(); ++place_) {
            const Label label = module_.layout[place_];
            require(label < places_.size() && places_[label] == nowhere,
                    "a block is unknown, or placed twice");
            places_[label] = place_;
        }
        for (place_ = 0; place_ < module_.layout.size(); ++place_) check_edges();
        number_dominator_tree();
        for (place_ = 0; place_ < module_.layout.size(); ++place_) check_code();
        for (place_ = 0; place_ < module_.layout.size(); ++place_) check_phi_nodes();
    }

private:
    static constexpr std::size_t nowhere = SIZE_MAX;

    void require(bool holds, std::string_view fault) const {
        if (!holds)
            throw std::logic_error(fmt::format("the compiler made faulty SSA: in b{}, {}", place_, fault));
    }

    [[nodiscard]] const Block& block() const { return module_.blocks[module_.layout[place_]]; }

    [[nodiscard]] std::size_t place_of(Label label) const {
        require(label < places_.size() && places_[label] != nowhere, "a block is named that is not placed");
        return places_[label];
    }

    void claim(Label boundary) {
        require(place_of(boundary) > place_ && !is_claimed_[boundary],
                "a merge or a latch is early, or shared");
        is_claimed_[boundary] = true;
    }

    void check_edges() {
        const Label label = module_.layout[place_];
        const Block& here = block();
        const std::size_t exits =
            here.exit == Block::Exit::branch ? 2 : (here.exit == Block::Exit::jump ? 1 : 0);
        require(here.targets.size() == exits, "the exit has the wrong number of targets");
        require((here.exit == Block::Exit::unreachable) == (place_ != 0 && here.predecessors.empty()),
                "a block is unreachable and does not say so, or the reverse");
        if (here.merge) claim(*here.merge);
        if (here.latch) claim(*here.latch);
        require(here.latch ? here.merge && exits == 1 : !here.merge || exits == 2,
                "a header has the wrong exit");

        while (!loops_.empty() && loops_.back()->merge == label) loops_.pop_back();
        if (here.latch) loops_.push_back(&here);
        const auto leaves_loop = [&](Label target) {
            return !loops_.empty() && loops_.back()->merge == target;
        };
        require(exits != 2 || here.merge || leaves_loop(here.targets[1]),
                "a branch has no merge, and leaves no loop");
        for (const Label target : here.targets) {
            require(place_of(target) > place_ || module_.blocks[target].latch == label,
                    "only a latch may jump back");
            require(loops_.empty() || place_of(target) <= place_of(*loops_.back()->merge),
                    "an edge leaves a loop, and not to its merge");
            require(std::ranges::count(module_.blocks[target].predecessors, label) == 1,
                    "a target does not list the block once");
        }
        find_dominator();
    }

    void find_dominator() {
        std::optional<std::size_t> common;
        for (const Label predecessor : block().predecessors) {
            std::size_t other = place_of(predecessor);
            require(std::ranges::count(module_.blocks[predecessor].targets, module_.layout[place_]) == 1,
                    "a predecessor does not lead here");
            if (other >= place_) continue;
            while (common && *common != other) {
                std::size_t& later = *common > other ? *common : other;
                later = dominators_[later];
            }
            common = other;
        }
        dominators_[place_] = common.value_or(0);
    }

    /// So that each subtree is a range of numbers.
    void number_dominator_tree() {
        std::vector<std::size_t> sizes(dominators_.size(), 1);
        for (std::size_t place = sizes.size() - 1; place > 0; --place)
            sizes[dominators_[place]] += sizes[place];
        subtree_ends_[0] = 1;
        for (std::size_t place = 1; place < sizes.size(); ++place) {
            numbers_[place] = subtree_ends_[dominators_[place]];
            subtree_ends_[dominators_[place]] += sizes[place];
            subtree_ends_[place] = numbers_[place] + 1;
        }
    }

    void check_use(Value value, std::size_t place) const {
        require(value < homes_.size(), "an operand is unknown");
        if (module_.values[value].op == Op::constant) return;
        const std::size_t home = homes_[value];
        require(home != nowhere && module_.values[value].op != Op::store &&
                    numbers_[home] <= numbers_[place] && numbers_[place] < subtree_ends_[home],
                "a definition does not dominate its use");
    }

    [[nodiscard]] bool has_sound_types(const Instruction& instruction) const {
        const auto& [op, type, operands, immediate] = instruction;
        if (op == Op::input)
            return immediate < module_.inputs.size() && module_.inputs[immediate].type == type;
        if (op == Op::id) return immediate < 9 && type == Scalar::u32;
        const Scalar first = module_.type_of(operands[0]);
        const Scalar last = module_.type_of(operands.back());
        if (op == Op::load || op == Op::store) {
            return immediate < module_.memories.size() && module_.memories[immediate].type == type &&
                   first == Scalar::u32 &&
                   (op == Op::load || (last == type && module_.memories[immediate].table.empty()));
        }
        return first == (op == Op::select ? Scalar::boolean : last) &&
               module_.type_of(operands[operands.size() / 2]) == last &&
               evaluator_for(op, type, last) != nullptr;
    }

    void check_code() {
        bool is_past_phi_nodes = false;
        for (const Value value : block().code) {
            require(value < homes_.size() && homes_[value] == nowhere,
                    "a value is unknown, or defined twice");
            const Instruction& instruction = module_.values[value];
            if (instruction.op == Op::phi) {
                require(!is_past_phi_nodes, "a phi node follows another instruction");
            } else {
                is_past_phi_nodes = true;
                require(instruction.op != Op::constant &&
                            instruction.operands.size() == operand_count(instruction.op),
                        "an instruction has the wrong number of operands");
                for (const Value operand : instruction.operands) check_use(operand, place_);
                require(has_sound_types(instruction), "an instruction has the wrong types");
            }
            homes_[value] = place_;
        }
        if (block().exit != Block::Exit::branch) return;
        check_use(block().condition, place_);
        require(module_.type_of(block().condition) == Scalar::boolean, "a condition is no bool");
    }

    void check_phi_nodes() const {
        for (const Value value : block().code) {
            const Instruction& phi = module_.values[value];
            if (phi.op != Op::phi) return;
            require(phi.operands.size() == block().predecessors.size() && !phi.operands.empty(),
                    "a phi node lacks an operand for each predecessor");
            for (std::size_t i = 0; i < phi.operands.size(); ++i) {
                check_use(phi.operands[i], places_[block().predecessors[i]]);
                require(module_.type_of(phi.operands[i]) == phi.type, "a phi node has the wrong types");
            }
        }
    }

    const Module& module_;
    std::size_t place_ = 0;
    std::vector<std::size_t> places_;  // of each label
    std::vector<std::size_t> dominators_;
    std::vector<std::size_t> subtree_ends_;
    std::vector<std::size_t> numbers_;
    std::vector<std::size_t> homes_;  // of each value
    std::vector<bool> is_claimed_;
    std::vector<const Block*> loops_;  // the headers of those around the present block
};

}  // namespace

void verify(const Module& module) {
    Verifier(module).run();
}

}  // namespace triptych::language
