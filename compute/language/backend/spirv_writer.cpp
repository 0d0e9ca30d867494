#include "compute/language/backend/spirv_writer.hpp"

#include <spirv/unified1/GLSL.std.450.h>
#include <spirv/unified1/spirv.hpp>

#include <algorithm>
#include <cstring>
#include <set>

namespace triptych::language {
namespace {

using Words = std::vector<std::uint32_t>;
using Id = std::uint32_t;

void append_instruction(Words& section, spv::Op opcode, Words operands,
                        std::optional<std::string_view> text = {}, const Words& rest = {}) {
    if (text) {
        const std::string_view kept = text->substr(0, 1024);
        const std::size_t start = operands.size();
        operands.resize(start + kept.size() / 4 + 1);
        std::memcpy(&operands[start], kept.data(), kept.size());
    }
    operands.insert(operands.end(), rest.begin(), rest.end());
    section.push_back(static_cast<std::uint32_t>(operands.size() + 1) << spv::WordCountShift | opcode);
    section.insert(section.end(), operands.begin(), operands.end());
}

/// The opcode of `op` for operands of `type`. OpNop if no single opcode computes it.
spv::Op opcode_for(Op op, Scalar type) {
    constexpr spv::Op none = spv::OpNop;
    const auto by_type = [&](spv::Op logical, spv::Op signed_one, spv::Op unsigned_one, spv::Op real) {
        if (type == Scalar::boolean) return logical;
        return is_float(type) ? real : (is_signed(type) ? signed_one : unsigned_one);
    };
    switch (op) {
        case Op::add: return by_type(none, spv::OpIAdd, spv::OpIAdd, spv::OpFAdd);
        case Op::subtract: return by_type(none, spv::OpISub, spv::OpISub, spv::OpFSub);
        case Op::multiply: return by_type(none, spv::OpIMul, spv::OpIMul, spv::OpFMul);
        case Op::divide: return by_type(none, spv::OpSDiv, spv::OpUDiv, spv::OpFDiv);
        case Op::remainder: return by_type(none, none, spv::OpUMod, none);
        case Op::bit_and: return by_type(spv::OpLogicalAnd, spv::OpBitwiseAnd, spv::OpBitwiseAnd, none);
        case Op::bit_or: return by_type(spv::OpLogicalOr, spv::OpBitwiseOr, spv::OpBitwiseOr, none);
        case Op::bit_xor: return by_type(spv::OpLogicalNotEqual, spv::OpBitwiseXor, spv::OpBitwiseXor, none);
        case Op::bit_not: return by_type(spv::OpLogicalNot, spv::OpNot, spv::OpNot, none);
        case Op::shift_left: return spv::OpShiftLeftLogical;
        case Op::shift_right:
            return by_type(none, spv::OpShiftRightArithmetic, spv::OpShiftRightLogical, none);
        case Op::equal: return by_type(spv::OpLogicalEqual, spv::OpIEqual, spv::OpIEqual, spv::OpFOrdEqual);
        case Op::not_equal:
            return by_type(spv::OpLogicalNotEqual, spv::OpINotEqual, spv::OpINotEqual, spv::OpFUnordNotEqual);
        case Op::less: return by_type(none, spv::OpSLessThan, spv::OpULessThan, spv::OpFOrdLessThan);
        case Op::less_equal:
            return by_type(none, spv::OpSLessThanEqual, spv::OpULessThanEqual, spv::OpFOrdLessThanEqual);
        case Op::negate: return by_type(none, spv::OpSNegate, spv::OpSNegate, spv::OpFNegate);
        case Op::select: return spv::OpSelect;
        case Op::bitcast: return spv::OpBitcast;
        default: return none;
    }
}

class SpirvWriter {
public:
    SpirvWriter(const Module& module, std::optional<std::uint32_t> even_input)
        : module_(module),
          even_input_(even_input),
          value_ids_(module.values.size()),
          label_ids_(module.blocks.size()) {}

    Words write() && {
        const Id void_type = declare(spv::OpTypeVoid, {});
        const Id main = next_id_++;
        append_instruction(
            code_, spv::OpFunction,
            {void_type, main, spv::FunctionControlMaskNone, declare(spv::OpTypeFunction, {void_type})});
        for (const Label label : module_.layout) {
            label_ids_[label] = next_id_++;
            for (const Value value : module_.blocks[label].code) value_ids_[value] = next_id_++;
            if (const std::optional<Label> latch = module_.blocks[label].latch) headers_[*latch] = label;
        }
        declare_inputs();
        for (const Label label : module_.layout) write_block(label);
        append_instruction(code_, spv::OpFunctionEnd, {});

        Words all{spv::MagicNumber, 0x0001'0000, 0, next_id_, 0};
        for (const spv::Capability capability : capabilities_)
            append_instruction(all, spv::OpCapability, {capability});
        append_instruction(all, spv::OpExtInstImport, {glsl_}, "GLSL.std.450");
        append_instruction(all, spv::OpMemoryModel, {spv::AddressingModelLogical, spv::MemoryModelGLSL450});
        Words interface;
        for (const auto& entry : built_ins_) interface.push_back(entry.second);
        append_instruction(all, spv::OpEntryPoint, {spv::ExecutionModelGLCompute, main}, "main", interface);
        const Extent& size = module_.group_size;
        append_instruction(all, spv::OpExecutionMode,
                           {main, spv::ExecutionModeLocalSize, size[0], size[1], size[2]});
        for (const Words* section : {&names_, &decorations_, &globals_, &code_})
            all.insert(all.end(), section->begin(), section->end());
        return all;
    }

private:
    /// Declares a type or, if `type` is given, a constant. Each is declared once.
    Id declare(spv::Op opcode, Words operands, Id type = 0) {
        const auto [found, is_new] = declared_.try_emplace({opcode, type, operands});
        if (!is_new) return found->second;
        operands.insert(operands.begin(), found->second = next_id_++);
        if (type != 0) operands.insert(operands.begin(), type);
        append_instruction(globals_, opcode, operands);
        return found->second;
    }

    Id type_id(Scalar type) {
        if (type == Scalar::boolean) return declare(spv::OpTypeBool, {});
        if (bytes_of(type) == 8)
            capabilities_.insert(is_float(type) ? spv::CapabilityFloat64 : spv::CapabilityInt64);
        if (is_float(type)) return declare(spv::OpTypeFloat, {8 * bytes_of(type)});
        return declare(spv::OpTypeInt, {8 * bytes_of(type), is_signed(type) ? 1U : 0U});
    }

    Id words_type(std::uint32_t count) { return declare(spv::OpTypeVector, {type_id(Scalar::u32), count}); }
    Id pointer_type(spv::StorageClass storage, Id type) {
        return declare(spv::OpTypePointer, {storage, type});
    }

    Id constant(Scalar type, Bits bits) {
        if (type == Scalar::boolean)
            return declare(bits != 0 ? spv::OpConstantTrue : spv::OpConstantFalse, {}, type_id(type));
        Words words{static_cast<std::uint32_t>(bits), static_cast<std::uint32_t>(bits >> 32)};
        words.resize(bytes_of(type) / 4);
        return declare(spv::OpConstant, words, type_id(type));
    }

    Id id_of(Value value) {
        const std::optional<Bits> bits = module_.constant_of(value);
        return bits && value_ids_[value] == 0 ? constant(module_.type_of(value), *bits) : value_ids_[value];
    }

    Id load_input(std::uint32_t index, Id id = 0) {
        const Id type = type_id(module_.inputs[index].type);
        const Id pointer = pointer_type(spv::StorageClassUniform, type);
        return compute(spv::OpLoad, type,
                       {compute(spv::OpAccessChain, pointer, {inputs_, constant(Scalar::u32, index)})}, id);
    }

    /// Returns `value` XORed with a run-time zero, so that the driver cannot fold it.
    Id make_opaque(Id value, Scalar type, Id id = 0) {
        const Id word = type_id(Scalar::u32);
        if (type == Scalar::f64) {
            const Id both =
                compute(spv::OpExtInst, words_type(2), {glsl_, GLSLstd450UnpackDouble2x32, value});
            const Id zeros = compute(spv::OpCompositeConstruct, words_type(2), {opaque_zero_, opaque_zero_});
            return compute(
                spv::OpExtInst, type_id(type),
                {glsl_, GLSLstd450PackDouble2x32, compute(spv::OpBitwiseXor, words_type(2), {both, zeros})},
                id);
        }
        if (type == Scalar::f32) {
            const Id bits =
                compute(spv::OpBitwiseXor, word, {compute(spv::OpBitcast, word, {value}), opaque_zero_});
            return compute(spv::OpBitcast, type_id(type), {bits}, id);
        }
        const Id zero = bytes_of(type) == 8 ? compute(spv::OpUConvert, type_id(Scalar::u64), {opaque_zero_})
                                            : opaque_zero_;
        return compute(spv::OpBitwiseXor, type_id(type), {value, zero}, id);
    }

    /// Makes all float constants opaque. This is emitted in the first block, so that no loop repeats it.
    void make_float_constants_opaque(std::uint32_t even_input) {
        opaque_zero_ = compute(spv::OpBitwiseAnd, type_id(Scalar::u32),
                               {load_input(even_input), constant(Scalar::u32, 1)});
        for (const Label label : module_.layout) {
            for (const Value value : module_.blocks[label].code) {
                for (const Value operand : module_.values[value].operands) {
                    if (value_ids_[operand] == 0 && is_float(module_.type_of(operand)))
                        value_ids_[operand] = make_opaque(id_of(operand), module_.type_of(operand));
                }
            }
        }
    }

    Id variable(Words& section, spv::StorageClass storage, Id type, std::string_view name,
                const Words& initial = {}) {
        const Id pointer = pointer_type(storage, type);
        const Id id = next_id_++;
        append_instruction(section, spv::OpVariable, {pointer, id, storage}, {}, initial);
        append_instruction(names_, spv::OpName, {id}, name);
        return id;
    }

    /// Declares a bound block, and returns the ids of its type and its variable. The struct type is never
    /// shared, since it is decorated.
    std::pair<Id, Id> bind_block(const Words& members, spv::Decoration kind, std::uint32_t binding,
                                 std::string_view name) {
        const Id type = next_id_++;
        append_instruction(globals_, spv::OpTypeStruct, {type}, {}, members);
        append_instruction(decorations_, spv::OpDecorate, {type, kind});
        const Id id = variable(globals_, spv::StorageClassUniform, type, name);
        append_instruction(decorations_, spv::OpDecorate, {id, spv::DecorationDescriptorSet, 0});
        append_instruction(decorations_, spv::OpDecorate, {id, spv::DecorationBinding, binding});
        return {type, id};
    }

    void declare_inputs() {
        if (module_.inputs.empty()) return;
        Words members;
        for (const Input& input : module_.inputs) members.push_back(type_id(input.type));
        const auto [type, id] = bind_block(members, spv::DecorationBlock, 0, "inputs");
        inputs_ = id;
        for (std::uint32_t member = 0; const Input& input : module_.inputs) {
            append_instruction(names_, spv::OpMemberName, {type, member}, input.name);
            append_instruction(decorations_, spv::OpMemberDecorate,
                               {type, member++, spv::DecorationOffset, input.offset});
        }
    }

    Id declare_memory(const Memory& memory) {
        const Id element = type_id(memory.type);
        if (memory.is_buffer) {
            const Id array = next_id_++;
            append_instruction(globals_, spv::OpTypeRuntimeArray, {array, element});
            append_instruction(decorations_, spv::OpDecorate,
                               {array, spv::DecorationArrayStride, bytes_of(memory.type)});
            const auto [type, id] = bind_block({array}, spv::DecorationBufferBlock,
                                               static_cast<std::uint32_t>(memories_.size() + 1), memory.name);
            append_instruction(decorations_, spv::OpMemberDecorate, {type, 0, spv::DecorationOffset, 0});
            return id;
        }
        const Id array = declare(spv::OpTypeArray, {element, constant(Scalar::u32, memory.length)});
        Words items;
        for (const Bits bits : memory.table) items.push_back(constant(memory.type, bits));
        return variable(code_, spv::StorageClassFunction, array, memory.name,
                        items.empty() ? Words() : Words{declare(spv::OpConstantComposite, items, array)});
    }

    Id built_in(IdKind kind) {
        const auto [found, is_new] = built_ins_.try_emplace(kind);
        if (!is_new) return found->second;
        constexpr std::array which{spv::BuiltInWorkgroupId, spv::BuiltInLocalInvocationId,
                                   spv::BuiltInGlobalInvocationId};
        const auto index = static_cast<std::size_t>(kind);
        found->second = variable(globals_, spv::StorageClassInput, words_type(3),
                                 std::array{"group", "local", "global"}.at(index));
        append_instruction(decorations_, spv::OpDecorate,
                           {found->second, spv::DecorationBuiltIn, which.at(index)});
        return found->second;
    }

    /// Emits an instruction that has a result. The result gets a new id unless `id` is given.
    Id compute(spv::Op opcode, Id type, const Words& operands, Id id = 0) {
        if (id == 0) id = next_id_++;
        append_instruction(code_, opcode, {type, id}, {}, operands);
        return id;
    }

    Id element_pointer(const Instruction& access, Id index) {
        const Id memory = memories_[access.immediate];
        const bool is_buffer = module_.memories[access.immediate].is_buffer;
        const Id type = pointer_type(is_buffer ? spv::StorageClassUniform : spv::StorageClassFunction,
                                     type_id(access.type));
        return compute(spv::OpAccessChain, type,
                       is_buffer ? Words{memory, constant(Scalar::u32, 0), index} : Words{memory, index});
    }

    void write_conversion(Id id, Scalar to, Id operand, Scalar from) {
        spv::Op opcode = spv::OpBitcast;
        if (is_float(from)) {
            opcode =
                is_float(to) ? spv::OpFConvert : (is_signed(to) ? spv::OpConvertFToS : spv::OpConvertFToU);
        } else if (is_float(to)) {
            opcode = is_signed(from) ? spv::OpConvertSToF : spv::OpConvertUToF;
        } else if (is_signed(from) && bytes_of(from) != bytes_of(to)) {
            opcode = spv::OpSConvert;
        } else if (bytes_of(from) != bytes_of(to)) {
            opcode = is_signed(to) ? spv::OpBitcast : spv::OpUConvert;  // which gives only unsigned types
            if (is_signed(to))
                operand = compute(spv::OpUConvert, type_id(to == Scalar::i64 ? Scalar::u64 : Scalar::u32),
                                  {operand});
        }
        compute(opcode, type_id(to), {operand}, id);
    }

    void write_instruction(const Block& block, Value value) {
        const Instruction& instruction = module_.values[value];
        const Id id = value_ids_[value];
        const Id type = type_id(instruction.type);
        Words operands;
        for (std::size_t i = 0; const Value operand : instruction.operands) {
            operands.push_back(id_of(operand));
            if (instruction.op == Op::phi) operands.push_back(label_ids_[block.predecessors[i++]]);
        }
        const bool needs_opaque = opaque_zero_ != 0 && is_float(instruction.type);
        const bool is_cast = instruction.op == Op::convert || instruction.op == Op::bitcast ||
                             instruction.op == Op::join_words;
        for (std::size_t i = 0; needs_opaque && is_cast && i < operands.size(); ++i) {
            if (const Scalar from = module_.type_of(instruction.operands[i]); !is_float(from))
                operands[i] = make_opaque(operands[i], from);
        }
        const auto extended = [&](GLSLstd450 function) {
            operands.insert(operands.begin(), {glsl_, function});
            compute(spv::OpExtInst, type, operands, id);
        };
        const auto immediate = static_cast<std::uint32_t>(instruction.immediate);
        switch (instruction.op) {
            case Op::phi: compute(spv::OpPhi, type, operands, id); return;
            case Op::input: load_input(immediate, id); return;
            case Op::id: {
                const Id all =
                    compute(spv::OpLoad, words_type(3), {built_in(static_cast<IdKind>(immediate / 3))});
                compute(spv::OpCompositeExtract, type, {all, immediate % 3}, id);
                return;
            }
            case Op::load: {
                const bool is_known = needs_opaque && !module_.memories[immediate].table.empty();
                const Id loaded = compute(spv::OpLoad, type, {element_pointer(instruction, operands[0])},
                                          is_known ? 0 : id);
                if (is_known) make_opaque(loaded, instruction.type, id);
                return;
            }
            case Op::store:
                append_instruction(code_, spv::OpStore,
                                   {element_pointer(instruction, operands[0]), operands[1]});
                return;
            case Op::atomic_add:
                compute(spv::OpAtomicIAdd, type,
                        {element_pointer(instruction, operands[0]), constant(Scalar::u32, spv::ScopeDevice),
                         constant(Scalar::u32, spv::MemorySemanticsMaskNone), operands[1]},
                        id);
                return;
            case Op::abs: extended(GLSLstd450FAbs); break;
            case Op::floor: extended(GLSLstd450Floor); break;
            case Op::sqrt: extended(GLSLstd450Sqrt); break;
            case Op::fma: extended(GLSLstd450Fma); break;
            case Op::convert:
                write_conversion(id, instruction.type, operands[0], module_.type_of(instruction.operands[0]));
                break;
            case Op::high_word:
            case Op::low_word: {
                const Id both =
                    compute(spv::OpExtInst, words_type(2), {glsl_, GLSLstd450UnpackDouble2x32, operands[0]});
                compute(spv::OpCompositeExtract, type, {both, instruction.op == Op::high_word ? 1U : 0U}, id);
                return;
            }
            case Op::join_words:
                operands = {compute(spv::OpCompositeConstruct, words_type(2), {operands[1], operands[0]})};
                extended(GLSLstd450PackDouble2x32);
                return;
            default: write_arithmetic(instruction, type, operands, id);
        }
        // This also keeps a driver from assuming that there is no NaN, and no negative zero.
        if (is_float(instruction.type) || is_float(module_.type_of(instruction.operands.back())))
            append_instruction(decorations_, spv::OpDecorate, {id, spv::DecorationNoContraction});
    }

    void write_arithmetic(const Instruction& instruction, Id type, const Words& operands, Id id) {
        const spv::Op opcode = opcode_for(instruction.op, module_.type_of(instruction.operands.back()));
        if (opcode != spv::OpNop) {
            compute(opcode, type, operands, id);
            return;
        }
        // OpenGL and Vulkan leave OpSRem undefined for negative operands.
        const Id product = compute(spv::OpIMul, type, {compute(spv::OpSDiv, type, operands), operands[1]});
        compute(spv::OpISub, type, {operands[0], product}, id);
    }

    void write_block(Label label) {
        const Block& block = module_.blocks[label];
        append_instruction(code_, spv::OpLabel, {label_ids_[label]});
        if (label == module_.layout[0]) {
            for (const Memory& memory : module_.memories) memories_.push_back(declare_memory(memory));
            if (even_input_) make_float_constants_opaque(*even_input_);
        }
        for (const Value value : block.code) write_instruction(block, value);
        if (block.latch) {
            append_instruction(
                code_, spv::OpLoopMerge,
                {label_ids_[*block.merge], label_ids_[*block.latch], spv::LoopControlMaskNone});
        } else if (block.merge) {
            append_instruction(code_, spv::OpSelectionMerge,
                               {label_ids_[*block.merge], spv::SelectionControlMaskNone});
        }
        // A loop has its back edge even if no path leads there.
        if (const auto header = headers_.find(label); header != headers_.end()) {
            append_instruction(code_, spv::OpBranch, {label_ids_[header->second]});
        } else if (block.exit == Block::Exit::jump) {
            append_instruction(code_, spv::OpBranch, {label_ids_[block.targets[0]]});
        } else if (block.exit == Block::Exit::branch) {
            append_instruction(
                code_, spv::OpBranchConditional,
                {id_of(block.condition), label_ids_[block.targets[0]], label_ids_[block.targets[1]]});
        } else {
            append_instruction(code_, block.exit == Block::Exit::finish ? spv::OpReturn : spv::OpUnreachable,
                               {});
        }
    }

    const Module& module_;
    std::optional<std::uint32_t> even_input_;
    Id opaque_zero_ = 0;  // a zero computed from `even_input_`
    Id next_id_ = 1;
    Id glsl_ = next_id_++;
    Id inputs_ = 0;
    std::vector<Id> value_ids_;
    std::vector<Id> label_ids_;
    std::vector<Id> memories_;
    std::map<Label, Label> headers_;  // the loop header of each latch
    std::map<IdKind, Id> built_ins_;
    std::map<std::tuple<spv::Op, Id, Words>, Id> declared_;
    std::set<spv::Capability> capabilities_{spv::CapabilityShader};
    Words names_;
    Words decorations_;
    Words globals_;
    Words code_;
};

}  // namespace

std::vector<std::uint32_t> write_spirv(const Module& module, std::optional<std::uint32_t> even_input) {
    return SpirvWriter(module, even_input).write();
}

}  // namespace triptych::language
