#include "tests/stand_ins/ptx/flow.hpp"

#include <algorithm>
#include <set>

namespace triptych::stand_in::ptx {
namespace {

using Graph = std::vector<std::vector<std::size_t>>;
constexpr std::size_t no_block = SIZE_MAX;

Graph predecessors_in(const Routine& routine) {
    Graph predecessors(routine.blocks.size());
    for (std::size_t block = 0; block < routine.blocks.size(); ++block) {
        for (const std::size_t successor : routine.blocks[block].successors)
            predecessors[successor].push_back(block);
    }
    return predecessors;
}

bool writes_first_operand(const Instruction& instruction) {
    if (instruction.operands.empty() || instruction.operands[0].is_address) return false;
    if (instruction.name().starts_with("bar")) return instruction.opcode.find(".red") != std::string::npos;
    return instruction.name() != "brx" && instruction.name() != "nanosleep";
}

std::vector<std::size_t> registers_in(const Operand& operand) {
    std::vector<std::size_t> registers;
    for (const Term& term : operand.terms) {
        if (term.kind == Term::Kind::reg) registers.push_back(term.index);
    }
    return registers;
}

/// The blocks that read a register before they write it, and those that are sure to write it.
struct Uses {
    std::vector<std::size_t> readers;
    std::set<std::size_t> writers;
};

std::vector<Uses> uses_in(const Routine& routine) {
    std::vector<Uses> uses(routine.registers.size());
    for (std::size_t block = 0; block < routine.blocks.size(); ++block) {
        const auto note_reads = [&](const Operand& operand) {
            for (const std::size_t reg : registers_in(operand)) {
                if (!uses[reg].writers.contains(block)) uses[reg].readers.push_back(block);
            }
        };
        for (const Instruction& instruction : routine.blocks[block].instructions) {
            const bool writes = writes_first_operand(instruction);
            note_reads(instruction.guard);
            std::ranges::for_each(std::span(instruction.operands).subspan(writes ? 1 : 0), note_reads);
            if (!writes || !instruction.guard.terms.empty()) continue;
            for (const std::size_t reg : registers_in(instruction.operands[0]))
                uses[reg].writers.insert(block);
        }
    }
    return uses;
}

void list_in_postorder(const Graph& graph, std::size_t node, std::vector<bool>& is_seen,
                       std::vector<std::size_t>& order) {
    is_seen[node] = true;
    for (const std::size_t next : graph[node]) {
        if (!is_seen[next]) list_in_postorder(graph, next, is_seen, order);
    }
    order.push_back(node);
}

/// The iteration of Cooper, Harvey and Kennedy, on the reversed graph.
std::vector<std::size_t> immediate_post_dominators(const Routine& routine) {
    const std::size_t end = routine.blocks.size() - 1;
    std::vector<bool> is_seen(end + 1);
    std::vector<std::size_t> order;
    list_in_postorder(predecessors_in(routine), end, is_seen, order);
    std::vector<std::size_t> rank(end + 1);
    for (std::size_t i = 0; i < order.size(); ++i) rank[order[i]] = i;

    std::vector<std::size_t> dominators(end + 1, no_block);
    dominators[end] = end;
    const auto meet = [&](std::size_t a, std::size_t b) {
        while (a != b) {
            std::size_t& lower = rank[a] < rank[b] ? a : b;
            lower = dominators[lower];
        }
        return a;
    };
    for (std::vector<std::size_t> before; before != dominators;) {
        before = dominators;
        for (auto block = order.rbegin() + 1; block != order.rend(); ++block) {
            std::size_t common = no_block;
            for (const std::size_t successor : routine.blocks[*block].successors) {
                if (dominators[successor] != no_block)
                    common = common == no_block ? successor : meet(common, successor);
            }
            dominators[*block] = common;
        }
    }
    return dominators;
}

}  // namespace

std::vector<bool> registers_kept(const Routine& routine) {
    const Graph predecessors = predecessors_in(routine);
    std::vector<bool> are_kept;
    for (Uses& uses : uses_in(routine)) {
        std::vector<std::size_t>& live_in = uses.readers;
        while (!live_in.empty() && !routine.blocks[live_in.back()].waits()) {
            const std::size_t block = live_in.back();
            live_in.pop_back();
            for (const std::size_t earlier : predecessors[block]) {
                if (uses.writers.insert(earlier).second) live_in.push_back(earlier);  // each only once
            }
        }
        are_kept.push_back(!live_in.empty());
    }
    return are_kept;
}

WarpCounter::WarpCounter(const Routine& routine) : post_dominators_(immediate_post_dominators(routine)) {
    for (const BasicBlock& block : routine.blocks) sizes_.push_back(block.instructions.size());
}

std::uint64_t WarpCounter::count(std::span<const Trace> traces) const {
    std::vector<Lane> lanes(traces.begin(), traces.end());
    std::vector<Lane*> all;
    all.reserve(lanes.size());
    for (Lane& lane : lanes) all.push_back(&lane);
    return count_until(all, no_block);
}

std::uint64_t WarpCounter::count_until(std::vector<Lane*> lanes, std::size_t end) const {
    std::uint64_t count = 0;
    std::size_t meeting = end;
    while (true) {
        std::erase_if(lanes, [&](const Lane* lane) { return lane->empty() || lane->front() == end; });
        if (lanes.empty()) return count;
        const unsigned block = lanes[0]->front();
        if (std::ranges::all_of(lanes, [&](const Lane* lane) { return lane->front() == block; })) {
            count += sizes_[block];
            meeting = post_dominators_[block];
            for (Lane* lane : lanes) *lane = lane->subspan(1);
            continue;
        }
        std::map<unsigned, std::vector<Lane*>> paths;
        for (Lane* lane : lanes) paths[lane->front()].push_back(lane);
        for (const auto& path : paths) count += count_until(path.second, meeting);
    }
}

}  // namespace triptych::stand_in::ptx
