#include "compute/language/backend/native/vectoriser.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "compute/language/backend/native/memory_access.hpp"
#include "compute/language/backend/native/regions.hpp"

namespace triptych::language::native {
namespace {

/// The registers that assignments to a variable write.
std::vector<Register> assigned_registers(const Held& variable) {
    return variable.word ? std::vector{*variable.word} : variable.vectors;
}

/// A block's code runs only if its mask has a lane, so uniform values need no mask.
class Vectoriser {
public:
    Vectoriser(const Module& module, const Regions& regions, Listing& listing)
        : module_(module),
          regions_(regions),
          varies_(find_varying_values(module, regions)),
          selector_(listing),
          memory_(module, listing, selector_),
          values_(module.values.size()),
          roots_(module.values.size()),
          paths_(module.blocks.size()),
          next_label_(module.layout.size() + 1) {}

    void run() {
        paths_[module_.layout[0]].mask = as_mask(*memory_.read_frame(Scalar::u32, frame::lane_mask).word);
        for (const Label label : module_.layout) {
            place_label(regions_[label].position);
            if (module_.blocks[label].exit != Block::Exit::unreachable) translate_block(label);
        }
        place_label(module_.layout.size());
    }

private:
    /// How lanes reach a block.
    struct Path {
        std::optional<Held> mask;
        bool collects = false;  ///< whether each incoming edge adds its lanes to the mask
        bool may_be_empty = false;
        bool has_phi_values = false;
        double frequency = 1;
    };

    /// The one varying value from which a 32-bit integer or a bool is computed, and in how many operations.
    struct Root {
        Value value = 0;
        unsigned depth = 0;
    };

    using Bindings = std::map<Value, Held>;

    static Held as_mask(Register word) { return {Scalar::boolean, true, word}; }

    void place_label(std::size_t number) {
        if (used_labels_.contains(number)) selector_.append({.code = Code::label, .immediate = number});
    }

    void skip(Inst jump, std::vector<Register> tested, std::size_t label) {
        used_labels_.insert(label);
        selector_.append({Code::skip, {}, std::move(tested), jump, label});
    }

    const Held& held(Value value) {
        if (!values_[value])
            values_[value] = selector_.constant(module_.type_of(value), module_.constant_of(value).value());
        return *values_[value];
    }

    Held new_variable(Scalar type, bool varies) {
        Held variable{type, varies};
        if (type == Scalar::boolean || (!varies && fits_word(type))) {
            variable.word = selector_.new_register(false);
        } else {
            variable.vectors.resize(varies ? batch_vectors : 1);
            for (Register& vector : variable.vectors) vector = selector_.new_register(true);
        }
        return variable;
    }

    /// Assigns all lanes. If the assignment may be skipped, the variable's old value must stay alive.
    void assign(const Held& variable, const Held& value, bool may_be_skipped = false) {
        for (std::size_t part = 0; const Register target : assigned_registers(variable)) {
            Operation move{Code::move, {target}, {variable.word ? *value.word : value.part(part++)}};
            if (may_be_skipped) move.sources.push_back(target);
            selector_.append(std::move(move));
        }
    }

    void assign_lanes(const Held& variable, const Held& value, const Held& mask) {
        if (!variable.varies || variable.word) {
            assign(variable, variable.varies ? selector_.select(mask, value, variable) : value, true);
            return;
        }
        // Broadcasting here leaves a loop's counter in its word for as long as no lane leaves.
        const Held source = value.word ? selector_.from_word(value.type, *value.word) : value;
        for (std::size_t part = 0; const Register target : variable.vectors) {
            selector_.append({Code::blend,
                              {target},
                              {*mask.word, source.part(part), target},
                              kIdNone,
                              batch_vectors,
                              {},
                              part});
            ++part;
        }
    }

    /// Gives the block's phi nodes their registers, and returns those.
    std::vector<Register> phi_registers(Label label) {
        std::vector<Register> registers;
        for (const Value value : module_.blocks[label].code) {
            if (module_.values[value].op != Op::phi) break;
            if (!values_[value]) values_[value] = new_variable(module_.type_of(value), varies_[value]);
            std::ranges::copy(assigned_registers(*values_[value]), std::back_inserter(registers));
        }
        return registers;
    }

    std::vector<Register> carried_registers(Label header) {
        std::vector<Register> registers = phi_registers(header);
        registers.push_back(*paths_[header].mask->word);
        return registers;
    }

    /// Prepares the mask of a merge or a latch, before any edge leads there.
    void open_join(Label join, const Held& mask, bool gets_all_lanes) {
        const std::vector<Label>& sources = module_.blocks[join].predecessors;
        Path& path = paths_[join];
        path.frequency = selector_.frequency;
        if (gets_all_lanes) {
            path.mask = mask;
        } else if (sources.size() > 1 || (sources.size() == 1 && !regions_.covers(sources[0], join))) {
            path.mask = new_variable(Scalar::boolean, true);
            path.collects = path.may_be_empty = true;
            assign(*path.mask, selector_.constant(Scalar::boolean, 0));
        }
    }

    void start_loop(Label header) {
        const Label merge = *module_.blocks[header].merge;
        Path& path = paths_[header];
        const Held entering = *path.mask;
        open_join(merge, entering, true);
        if (!regions_.repeats(header)) return;
        selector_.append({Code::declare, phi_registers(merge)});
        paths_[merge].has_phi_values = true;
        path.mask = new_variable(Scalar::boolean, true);
        assign(*path.mask, entering);
        selector_.append({Code::loop_start, carried_registers(header), carried_registers(header)});
        selector_.frequency *= 16;
        open_join(*module_.blocks[header].latch, *path.mask, false);
    }

    /// Phi nodes take their values all at once, so each goes through a copy.
    void end_loop(Label latch, Label header, const Held& mask) {
        std::vector<std::pair<Held, Held>> copies{{*paths_[header].mask, mask}};
        for (const auto& [phi, source] : module_.moves(latch, header)) {
            copies.emplace_back(held(phi), new_variable(module_.type_of(phi), varies_[phi]));
            assign(copies.back().second, held(source));
        }
        for (const auto& [variable, copy] : copies) assign(variable, copy);
        selector_.append({Code::loop_end, {}, carried_registers(header)});
    }

    void follow_edge(Label from, Label to, const Held& mask, bool may_be_empty) {
        Path& path = paths_[to];
        if (path.collects) {
            assign(*path.mask, selector_.apply(Op::bit_or, *path.mask, mask), true);
        } else if (!path.mask) {
            path.mask = mask;
            path.may_be_empty = may_be_empty;
        }
        if (!regions_[to].owner)
            path.frequency = selector_.frequency / (may_be_empty && module_.blocks[from].merge ? 4 : 1);
        if (phi_registers(to).empty()) return;
        // The first edge writes all lanes, and later ones write their own over that.
        if (!std::exchange(path.has_phi_values, true)) {
            for (const auto& [phi, source] : module_.moves(from, to)) assign(held(phi), held(source));
            return;
        }
        const std::size_t after = next_label_++;
        const double frequency = selector_.frequency;
        if (may_be_empty) {
            skip(kIdJz, {*mask.word}, after);
            selector_.frequency /= 4;
        }
        for (const auto& [phi, source] : module_.moves(from, to)) assign_lanes(held(phi), held(source), mask);
        selector_.frequency = frequency;
        place_label(after);
    }

    void translate_block(Label label) {
        const Block& block = module_.blocks[label];
        const Path& path = paths_[label];
        selector_.frequency = path.frequency;
        if (path.may_be_empty) skip(kIdJz, {*path.mask->word}, regions_[label].end);
        if (block.latch) start_loop(label);
        const Held mask = path.mask.value();
        for (const Value value : block.code) find_root(value);
        for (std::size_t i = 0; i < block.code.size(); ++i) translate(std::span(block.code).subspan(i), mask);

        if (block.exit == Block::Exit::branch) {
            if (block.merge) open_join(*block.merge, mask, regions_[label].escapes.empty());
            const Held taken = selector_.apply(Op::bit_and, mask, held(block.condition));
            const Held others = selector_.apply(Op::bit_xor, mask, taken);
            follow_edge(label, block.targets[0], taken, true);
            follow_edge(label, block.targets[1], others, true);
        } else if (block.exit == Block::Exit::jump && module_.blocks[block.targets[0]].latch == label) {
            end_loop(label, block.targets[0], mask);
        } else if (block.exit == Block::Exit::jump) {
            follow_edge(label, block.targets[0], mask, false);
        }
    }

    /// Translates the first of `code`, which is the rest of a block.
    void translate(std::span<const Value> code, const Held& mask) {
        const Value value = code[0];
        const Instruction& instruction = module_.values[value];
        std::optional<Held>& result = values_[value];
        if (instruction.op == Op::phi && result->word)
            result = selector_.from_word(result->type, *result->word, result->varies);
        if (result) return;
        if (instruction.op == Op::input) {
            result = memory_.read_frame(instruction.type,
                                        frame::inputs + module_.inputs[instruction.immediate].offset);
        } else if (instruction.op == Op::id) {
            result = selector_.apply(Op::add, memory_.read_frame(Scalar::u32, frame::first_id),
                                     selector_.lane_numbers());
        } else if (const std::optional<Value> root = index_root(value)) {
            load_together(*root, loads_from_root(*root, code), mask);
        } else {
            std::vector<Held> operands;
            operands.reserve(instruction.operands.size());
            for (const Value operand : instruction.operands) operands.push_back(held(operand));
            result = execute(instruction, operands, mask);
        }
    }

    Held execute(const Instruction& instruction, const std::vector<Held>& operands, const Held& mask) {
        if (instruction.op == Op::load) return memory_.load(instruction, operands[0], mask);
        if (writes_memory(instruction.op)) return memory_.write(instruction, operands[0], operands[1], mask);
        return selector_.compute(instruction.op, instruction.type, operands);
    }

    void find_root(Value value) {
        constexpr unsigned max_depth = 16;
        const Instruction& instruction = module_.values[value];
        roots_[value] = {value};
        if (instruction.op < Op::add) return;
        std::optional<Root> root;
        for (const Value operand : instruction.operands) {
            if (!varies_[operand]) continue;
            const Root& other = roots_[operand];
            if (!fits_word(module_.type_of(other.value)) || other.depth == max_depth ||
                (root && root->value != other.value))
                return;
            root = {other.value, std::max(other.depth + 1, root ? root->depth : 0)};
        }
        if (root) roots_[value] = *root;
    }

    /// The root of the index, if this loads from shared memory at a varying one.
    std::optional<Value> index_root(Value value) const {
        const Instruction& access = module_.values[value];
        if (access.op != Op::load || memory_.is_private(access) || !varies_[access.operands[0]])
            return std::nullopt;
        return roots_[access.operands[0]].value;
    }

    /// The loads up to the next write whose indices have this root and can be computed now, and their range
    /// guards.
    std::vector<Value> loads_from_root(Value root, std::span<const Value> code) const {
        constexpr std::size_t max_distance = 400;
        std::set<Value> available;
        std::vector<Value> group;
        const auto is_available = [&](Value value) {
            if (available.contains(value) || module_.constant_of(value)) return true;
            return values_[value] && (!varies_[value] || roots_[value].value == root);
        };
        for (const Value value : code.first(std::min(code.size(), max_distance))) {
            const Instruction& instruction = module_.values[value];
            if (writes_memory(instruction.op)) break;
            if (values_[value] || !std::ranges::all_of(instruction.operands, is_available)) continue;
            const bool is_guard =
                instruction.op == Op::select && std::ranges::count(group, instruction.operands[1]) != 0;
            if (is_guard || index_root(value) == root) {
                group.push_back(value);
            } else if (instruction.op < Op::add || (varies_[value] && roots_[value].value != root)) {
                continue;
            }
            available.insert(value);
        }
        return group;
    }

    /// Computes a value anew from those in `bindings`.
    Held recompute(Value value, Bindings& bindings, const Held& mask) {
        if (const auto found = bindings.find(value); found != bindings.end()) return found->second;
        if (!varies_[value] && (values_[value] || module_.constant_of(value))) return held(value);
        const Instruction& instruction = module_.values[value];
        std::vector<Held> operands;
        operands.reserve(instruction.operands.size());
        for (const Value operand : instruction.operands)
            operands.push_back(recompute(operand, bindings, mask));
        return bindings[value] = execute(instruction, operands, mask);
    }

    /// Neighbouring invocations often read the same element, such as the same point of an orbit. So the code
    /// tests whether all active lanes have the same root. If so, indices and guards are scalar, and loads are
    /// broadcasts.
    void load_together(Value root, const std::vector<Value>& group, const Held& mask) {
        const Held lanes = held(root);
        Operation pick{Code::first_lane, {}, lanes.vectors};
        pick.sources.insert(pick.sources.begin(), *mask.word);
        const Held first = selector_.from_word(lanes.type, selector_.produce(false, std::move(pick)));
        const Held dissenting =
            selector_.apply(Op::bit_and, mask, selector_.apply(Op::not_equal, lanes, first));
        std::vector<Held> results;
        results.reserve(group.size());
        for (const Value value : group) results.push_back(new_variable(module_.type_of(value), true));
        const auto load_from = [&](const Held& source, bool is_second) {
            Bindings bindings{{root, source}};
            for (std::size_t i = 0; i < group.size(); ++i)
                assign(results[i], recompute(group[i], bindings, mask), is_second);
        };
        const std::size_t gathering = next_label_++;
        const std::size_t after = next_label_++;
        skip(kIdJnz, {*dissenting.word}, gathering);
        load_from(first, false);
        skip(kIdJmp, {}, after);
        place_label(gathering);
        load_from(lanes, true);
        place_label(after);
        for (std::size_t i = 0; i < group.size(); ++i) values_[group[i]] = results[i];
    }

    const Module& module_;
    const Regions& regions_;
    std::vector<bool> varies_;
    Selector selector_;
    MemoryAccess memory_;
    std::vector<std::optional<Held>> values_;
    std::vector<Root> roots_;
    std::vector<Path> paths_;
    std::size_t next_label_;  // the labels before it are positions in the layout
    std::set<std::size_t> used_labels_;
};

}  // namespace

Listing vectorise(Module module, std::size_t width) {
    const Regions regions(module);
    share_and_hoist(module, regions);
    close_loops(module, regions);
    Listing listing{width};
    listing.reserve(frame::inputs + module.input_bytes());
    Vectoriser(module, regions, listing).run();
    return listing;
}

}  // namespace triptych::language::native
