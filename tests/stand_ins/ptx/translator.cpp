#include "tests/stand_ins/ptx/translator.hpp"

#include <fmt/core.h>

#include "tests/stand_ins/ptx/arithmetic.hpp"

namespace triptych::stand_in::ptx {
namespace {

/// What an atomic operation or a warp's reduction makes of the variables `old`, b and c.
std::string_view combination(Operands& in) {
    static const std::map<std::string, std::string_view> values{{"add", "old + b"},
                                                                {"min", "MIN(old, b)"},
                                                                {"max", "MAX(old, b)"},
                                                                {"and", "old & b"},
                                                                {"or", "old | b"},
                                                                {"xor", "old ^ b"},
                                                                {"exch", "b"},
                                                                {"cas", "old == b ? c : old"},
                                                                {"inc", "old >= b ? 0 : old + 1"},
                                                                {"dec", "old == 0 || old > b ? b : old - 1"}};
    const std::string operation =
        in.take({"add", "min", "max", "and", "or", "xor", "exch", "cas", "inc", "dec"});
    if (operation.empty()) in.refuse();
    return values.at(operation);
}

std::string load_or_store(Operands& in) {
    const bool stores = in.name() == "st";
    const Type type = in.type();
    const std::vector<Term>& values = in.terms(stores ? 1 : 0);
    in.take_memory_hints();
    in.take({"v2", "v4", "v8"});
    std::string text =
        fmt::format("{{{}* const p = {};", c_type(type), in.pointer(stores ? 0 : 1, type, values.size()));
    for (std::size_t i = 0; i < values.size(); ++i) {
        text += stores ? fmt::format("p[{}] = {};", i, in.read(values[i], type))
                       : in.write(values[i], type, fmt::format("p[{}]", i));
    }
    return text + "}";
}

/// `atom`, and `red`, which has no result.
std::string atomic_operation(Operands& in) {
    const Type type = in.type();
    const std::size_t address = in.name() == "atom" ? 1 : 0;
    in.take_memory_hints();
    return fmt::format("{{{0}* const p = {1}; const {0} old = *p, b = {2}, c = {3}; *p = {4}; {5}}}",
                       c_type(type), in.pointer(address, type, 1), in.read(address + 1, type),
                       in.read(in.size() - 1, type), combination(in),
                       address == 1 ? in.write(type, "old") : "");
}

/// `cvta` and `isspacep`.
std::string address_operation(Operands& in) {
    const std::string space = in.take({"global", "shared", "local", "const", "param"});
    const std::string address = in.read(1, long_word);
    if (in.name() == "cvta") {
        const char* sign = in.take("to") ? " - " : " + ";
        return in.write(in.type(), space == "shared" ? address + sign + "WINDOW(PTX_SHARED)" : address);
    }
    if (space == "const") in.refuse();
    const std::map<std::string, std::string> tests{{"global", ">= PTX_MODULE"},
                                                   {"shared", "== PTX_SHARED"},
                                                   {"local", "== PTX_LOCAL"},
                                                   {"param", "== PTX_PARAMETERS"}};
    return in.write(predicate, address + " >> PTX_OFFSET_BITS " + tests.at(space));
}

std::string branch(Operands& in) {
    in.take("uni");
    if (!in.take("idx")) return fmt::format("goto block{};", in.terms(0)[0].index);
    std::string text = fmt::format("switch ({}) {{", in.read(0, word));
    for (std::size_t i = 0; const Term& target : in.terms(1))
        text += fmt::format("case {}: goto block{};", i++, target.index);
    return text +
           fmt::format("default: t->fail(t, {}, \"a branch has no target\");}}", in.instruction().line);
}

std::string translate_plain(Operands& in) {
    const std::string_view name = in.name();
    if (name == "ld" || name == "ldu" || name == "st") return load_or_store(in);
    if (name == "atom" || name == "red") return atomic_operation(in);
    if (name == "cvta" || name == "isspacep") return address_operation(in);
    if (name == "bra" || name == "brx") return branch(in);
    if (name == "trap") return fmt::format("t->fail(t, {}, \"it ran into a trap\");", in.instruction().line);
    if (name == "call" || name == "membar" || name == "fence" || name == "nanosleep" ||
        name.starts_with("prefetch")) {
        in.take_memory_hints();
        in.take({"global", "local"});
        return "";
    }
    return translate_arithmetic(in);
}

/// An instruction that waits for other threads.
struct Wait {
    std::string lanes;  ///< empty at a barrier
    std::string offered = "0";
    std::string afterwards{};
};

Wait barrier(Operands& in) {
    in.take("cta");
    in.take("aligned");
    if (in.take("warp")) return {in.read(0, word)};
    const bool reduces = in.take("red");
    if (in.size() != (reduces ? 3U : 1U)) in.refuse();  // it is for only some of the threads
    if (!reduces) return {};
    const std::string operation = in.take({"popc", "and", "or"});
    return {"", in.read(2, predicate),
            in.write(in.type(), operation == "popc" ? "t->votes"
                                : operation == "or" ? "t->votes != 0"
                                                    : "t->votes == t->block_size")};
}

std::string shuffle(Operands& in) {
    const std::string mode = in.take({"up", "down", "bfly", "idx"});
    if (mode.empty()) in.refuse();
    return fmt::format("{{const s32 source = shuffled_lane(t, '{}', {}, {}); {}{}}}", mode[0],
                       in.read(2, word), in.read(3, word),
                       in.write(word, "source < 0 ? t->offered : t->received[source]"),
                       in.terms(0).size() == 2 ? in.write(in.terms(0)[1], predicate, "source >= 0") : "");
}

/// `vote` and `match`.
std::string poll(Operands& in) {
    const std::string mode = in.take({"all", "any", "uni", "ballot"});
    const std::string all_agree = "lanes_with(t, t->offered) == t->lanes";
    if (in.name() == "match") {
        if (mode == "any") return in.write(word, "lanes_with(t, t->offered)");
        return in.write(word, all_agree + " ? t->lanes : 0") +
               (in.terms(0).size() == 2 ? in.write(in.terms(0)[1], predicate, all_agree) : "");
    }
    if (mode == "ballot") return in.write(word, "lanes_with(t, 1)");
    return in.write(predicate, mode == "uni"   ? all_agree
                               : mode == "all" ? "lanes_with(t, 0) == 0"
                                               : "lanes_with(t, 1) != 0");
}

std::string reduction(Operands& in) {
    if (in.type().is_float()) in.refuse();
    return fmt::format(
        "{{{0} old = t->offered; for (u32 rest = t->lanes & ~(1U << LANE); rest != 0; rest &= rest - 1) "
        "{{const {0} b = t->received[__builtin_ctz(rest)]; old = {1};}} {2}}}",
        c_type(in.type()), combination(in), in.write(in.type(), "old"));
}

Wait translate_wait(Operands& in) {
    const std::string_view name = in.name();
    if (name == "activemask") return {"0", "0", in.write(word, "t->lanes")};
    const bool synchronises = in.take("sync");
    if (name.starts_with("bar")) return barrier(in);
    if (!synchronises) in.refuse();
    return {in.read(in.size() - 1, word), in.read(1, name == "vote" ? predicate : in.type()),
            name == "shfl"    ? shuffle(in)
            : name == "redux" ? reduction(in)
                              : poll(in)};
}

std::string translate_block(const Routine& routine, std::size_t index, bool traces) {
    const BasicBlock& block = routine.blocks[index];
    const std::string visit = traces ? fmt::format("t->visit(t->trace, {});", index) : "";
    std::string text = fmt::format("block{}:;{}\n", index, block.waits() ? "" : visit);
    for (const Instruction& instruction : block.instructions) {
        Operands in(routine, instruction);
        std::string code;
        if (instruction
                .waits()) {  // a thread's trace is cut where it waits, and this block is in the later part
            const Wait wait = translate_wait(in);
            code = fmt::format(
                "t->offered = {0}; t->lanes = {1}; t->resume = {2}; return {3}; resume{2}:; {4}{5}",
                wait.offered, wait.lanes.empty() ? "0" : wait.lanes, index + 1,
                wait.lanes.empty() ? "PTX_AT_BARRIER" : "PTX_AT_WARP_OPERATION", visit, wait.afterwards);
        } else {
            code = translate_plain(in);
        }
        in.finish();
        if (!instruction.guard.terms.empty()) {
            code = fmt::format("if ({}) {{{}}} else {{{}}}", in.read(instruction.guard, predicate), code,
                               instruction.waits() ? visit : "");
        }
        text += code + '\n';
    }
    return text;
}

}  // namespace

std::string translate(const Routine& routine, const std::vector<bool>& kept, bool traces) {
    std::string members;
    std::string text = "int run(PtxThread* const t) {\nKept* const kept = t->kept;\n";
    for (const auto& region : routine.region_bytes)
        text += fmt::format("char* const region{0} = t->regions[{0}].start;\n", region.first);
    for (std::size_t i = 0; i < routine.registers.size(); ++i) {
        const std::string type = c_type(routine.registers[i]);
        if (kept[i]) members += fmt::format("{} m{};\n", type, i);
        text +=
            kept[i] ? fmt::format("#define r{0} (kept->m{0})\n", i) : fmt::format("{} r{} = 0;\n", type, i);
    }
    text += "switch (t->resume) {\n";
    for (std::size_t i = 0; i < routine.blocks.size(); ++i) {
        if (routine.blocks[i].waits()) text += fmt::format("case {0}: goto resume{0};\n", i + 1);
    }
    text += "}\n";
    for (std::size_t i = 0; i < routine.blocks.size(); ++i) text += translate_block(routine, i, traces);
    return "typedef struct {\n" + members + "} Kept;\n" + text + "return PTX_EXITED;\n}\n";
}

}  // namespace triptych::stand_in::ptx
