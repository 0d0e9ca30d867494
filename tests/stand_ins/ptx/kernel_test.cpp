// The PTX translator, on small cases whose answers follow from the instruction set's definition.
#include "tests/stand_ins/ptx/kernel.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cstring>

namespace triptych::stand_in::ptx {
namespace {

using testing::ElementsAre;
using Words = std::vector<std::uint64_t>;

struct Result {
    Words words;
    Counts counts;
};

/// Runs a kernel's `body`, in which %out points to `count` words of 64 bits, %me is the thread's index, and
/// %mine points to the word of that index. Three instructions come before it, and one after.
Result run(const std::string& body, std::size_t count, Launch launch = {}, const std::string& before = "") {
    const Module module(".version 8.1\n.target sm_89\n.address_size 64\n" + before + R"(
        .visible .entry test(.param .u64 out) {
        .reg .pred %p<4>; .reg .b16 %h<4>; .reg .b32 %r<4>, %me; .reg .b64 %l<4>, %out, %mine;
        .reg .f32 %f<4>; .reg .f64 %d<4>;
        ld.param.u64 %out, [out]; mov.u32 %me, %tid.x; mad.wide.u32 %mine, %me, 8, %out;
        )" + body + "\nret; }");
    Memory memory;
    const std::uint64_t address = memory.allocate(count * 8);
    const std::span bytes = memory.bytes_at(address, count * 8);
    std::ranges::fill(bytes, std::byte{0});
    std::vector<std::byte> variables = initial_variables(module);
    launch.arguments = {std::as_bytes(std::span(&address, 1))};
    launch.variables = variables;
    Result result{Words(count), Kernel(module, "test").run(launch, memory)};
    std::memcpy(result.words.data(), bytes.data(), bytes.size());
    return result;
}

/// Each case leaves its answer in register 0 of the kind that its last instruction writes.
void expect_answers(const std::vector<std::pair<std::string, std::uint64_t>>& cases) {
    const std::map<char, std::string> stores{
        {'h', "st.b16 [%out+{}], %h0;"}, {'r', "st.b32 [%out+{}], %r0;"}, {'f', "st.f32 [%out+{}], %f0;"},
        {'l', "st.b64 [%out+{}], %l0;"}, {'d', "st.f64 [%out+{}], %d0;"}, {'p', "@%p0 st.b32 [%out+{}], 1;"}};
    std::string body;
    for (std::size_t i = 0; const auto& [code, answer] : cases) {
        const char kind = code[code.find('%', code.rfind(';') + 1) + 1];
        body += code + ";" + fmt::format(fmt::runtime(stores.at(kind)), 8 * i++) + "\n";
    }
    const Words found = run(body, cases.size()).words;
    for (std::size_t i = 0; i < cases.size(); ++i) EXPECT_EQ(found[i], cases[i].second) << cases[i].first;
}

TEST(Ptx, IntegersWrapWidenAndCarry) {
    expect_answers({{"add.s32 %r0, 2147483647, 1", 0x80000000},
                    {"add.sat.s32 %r0, 2147483647, 1", 0x7FFFFFFF},
                    {"sub.u16 %h0, 1, 2", 0xFFFF},
                    {"mul.lo.s16 %h0, 300, 300", 90000 - 65536},
                    {"mul.hi.u32 %r0, -1, -1", 0xFFFFFFFE},
                    {"mul.hi.s32 %r0, -1, 5", 0xFFFFFFFF},
                    {"mul.hi.u64 %l0, -1, 16", 15},
                    {"mul.wide.s32 %l0, -2, 3", -6ULL},
                    {"mul.wide.u16 %r0, 65535, 65535", 0xFFFE0001},
                    {"mad.wide.u32 %l0, -1, 2, 3", 0x200000001},
                    {"mul24.lo.s32 %r0, 0xFFFFFF, 7", -7U},
                    {"div.s32 %r0, -7, 2", -3U},
                    {"rem.s32 %r0, -7, 2", -1U},
                    {"div.u32 %r0, 7, -1", 0},
                    {"div.s32 %r0, -2147483648, -1", 0x80000000},
                    {"min.s32 %r0, -1, 1", -1U},
                    {"min.u32 %r0, -1, 1", 1},
                    {"abs.s64 %l0, -9", 9},
                    {"sad.u32 %r0, 3, 10, 100", 107},
                    {"add.cc.u32 %r1, -1, 1; addc.u32 %r0, 5, 5", 11},
                    {"sub.cc.u64 %l1, 0, 1; subc.u64 %l0, 5, 2", 2},
                    {"mad.lo.cc.u32 %r1, -1, -1, -1; madc.hi.u32 %r0, -1, -1, 0", 0xFFFFFFFF},
                    {"dp4a.s32.u32 %r0, 0x000002FF, 0x000003FF, 1000", 1000 - 255 + 6}});
}

TEST(Ptx, BitsAreShiftedCountedAndMoved) {
    expect_answers({{"shl.b32 %r0, 1, 32", 0},
                    {"shr.s32 %r0, -8, 40", -1U},
                    {"shr.u64 %l0, -1, 60", 15},
                    {"shf.l.wrap.b32 %r0, 0x80000000, 1, 33", 3},
                    {"shf.r.clamp.b32 %r0, 1, 2, 40", 2},
                    {"popc.b64 %r0, -1", 64},
                    {"clz.b32 %r0, 0", 32},
                    {"clz.b64 %r0, 1", 63},
                    {"brev.b32 %r0, 6", 0x60000000},
                    {"bfind.u32 %r0, 0", -1U},
                    {"bfind.s32 %r0, -5", 2},
                    {"bfind.shiftamt.u32 %r0, 256", 23},
                    {"bfe.u32 %r0, 0xABCD, 4, 8", 0xBC},
                    {"bfe.s32 %r0, 0xABCD, 4, 8", 0xFFFFFFBC},
                    {"bfi.b32 %r0, 0x12, 0xFFFF, 4, 8", 0xF12F},
                    {"bmsk.clamp.b32 %r0, 4, 3", 0x70},
                    {"szext.wrap.s32 %r0, 0x1C, 3", -4U},
                    {"lop3.b32 %r0, 0xF0, 0xCC, 0xAA, 0x96", 0x96},
                    {"prmt.b32 %r0, 0x03020180, 0x07060504, 0x8714", 0xFF070104},
                    {"mov.b32 %r1, 1; mov.b32 %r2, 2; mov.b64 %l0, {%r1, %r2}", 0x200000001},
                    {"mov.f64 %d1, 0d3FF0000000000000; mov.b64 {_, %r0}, %d1", 0x3FF00000},
                    {"mov.pred %p1, -1; not.pred %p0, %p1", 0}});
}

TEST(Ptx, FloatsRoundAsAskedAndAreNeverFusedUnasked) {
    expect_answers({{"add.rn.f32 %f0, 0f3F800000, 0f33800000", 0x3F800000},
                    {"add.rp.f32 %f0, 0f3F800000, 0f33800000", 0x3F800001},
                    {"div.rz.f32 %f0, 1.0, 3.0", 0x3EAAAAAA},
                    {"div.rn.f32 %f0, 1.0, 3.0", 0x3EAAAAAB},
                    {"mul.rn.f32 %f1, 0f3F800001, 0f3F800001; sub.rn.f32 %f0, %f1, 0f3F800002", 0},
                    {"fma.rn.f32 %f0, 0f3F800001, 0f3F800001, 0fBF800002", 0x28800000},
                    {"mul.rn.f32 %f0, 0f00800000, 0.5", 0x00400000},
                    {"mul.rn.ftz.f32 %f0, 0f00800000, 0.5", 0},
                    {"add.sat.f32 %f0, 0.75, 0.75", 0x3F800000},
                    {"sqrt.rn.f64 %d0, 2.0", 0x3FF6A09E667F3BCD},
                    {"ex2.approx.ftz.f32 %f0, 3.0", 0x41000000},
                    {"min.f32 %f0, 0f7FC00000, 2.0", 0x40000000},
                    {"min.f32 %f0, 0f00000000, 0f80000000", 0x80000000},
                    {"copysign.f32 %f0, -1.0, 2.0", 0xC0000000},
                    {"add.rn.f32 %r0, 0f3F800000, 0f3F800000", 0x40000000},
                    {"setp.ne.f32 %p0, 0f7FC00000, 1.0", 0},
                    {"setp.geu.f32 %p0, 0f7FC00000, 1.0", 1},
                    {"mov.pred %p2, 1; setp.lt.and.s32 %p1|%p0, 2, 1, %p2; mov.pred %p0, %p0", 1},
                    {"set.lt.u32.s32 %r0, -1, 0", -1U},
                    {"testp.subnormal.f32 %p0, 0f00000001", 1},
                    {"slct.u32.s32 %r0, 4, 5, -1", 5}});
}

TEST(Ptx, ConversionsRoundAndSaturate) {
    expect_answers({{"cvt.rni.s32.f32 %r0, 2.5", 2},
                    {"cvt.rmi.s32.f64 %r0, -2.5", -3U},
                    {"cvt.rzi.s32.f32 %r0, 1e20", 0x7FFFFFFF},
                    {"cvt.rzi.u32.f64 %r0, -4.0", 0},
                    {"cvt.rzi.s64.f64 %l0, -1e30", 1ULL << 63},
                    {"cvt.rzi.s32.f32 %r0, 0f7FC00000", 0},
                    {"cvt.rpi.f64.f64 %d0, 1.25", 0x4000000000000000},
                    {"cvt.rn.f32.u32 %f0, -1", 0x4F800000},
                    {"cvt.rz.f32.u32 %f0, -1", 0x4F7FFFFF},
                    {"cvt.rn.f16.f32 %h0, 1.5", 0x3E00},
                    {"mov.b32 %r1, 0x1FE; cvt.s32.s8 %r0, %r1", -2U},
                    {"cvt.sat.u8.s32 %r0, 300", 255},
                    {"cvt.u64.u32 %l0, -1", 0xFFFFFFFF}});
}

TEST(Ptx, EverySpaceOfMemoryIsReachedByNameAndByAGenericAddress) {
    expect_answers(
        {{".local .align 8 .b8 own[16]; st.local.v2.u32 [own+8], {-1, 7}; ld.local.s8 %r0, [own+8]", -1U},
         {"mov.u64 %l1, own; cvta.local.u64 %l1, %l1; add.s64 %l1, %l1, 16; ld.u32 %r0, [%l1+-4]", 7},
         {".shared .u32 common; st.shared.u32 [common], 5; cvta.shared.u64 %l1, common; atom.add.u32 %r0, "
          "[%l1], 2",
          5},
         {"isspacep.shared %p0, %l1", 1},
         {"mov.u32 %r1, common; atom.shared.cas.b32 %r0, [%r1], 7, 9", 7},
         {"red.shared.max.s32 [common], -1; ld.volatile.shared.u32 %r0, [common]", 9},
         {"mov.u64 %l1, out; ld.param.u64 %l2, [%l1]; sub.s64 %l0, %l2, %out", 0}});
}

TEST(Ptx, FunctionsAreCalledWithTheirOwnRegistersAndSeeTheModulesVariables) {
    const std::string functions = R"(
        .const .align 4 .u32 table[3] = {10, 20, 30};
        .func (.param .b32 result) look_up(.param .b32 index) {
            .reg .b32 %r<2>; .reg .b64 %l<2>;
            ld.param.u32 %r1, [index]; mov.u64 %l0, table; mad.wide.u32 %l1, %r1, 4, %l0;
            ld.const.u32 %r1, [%l1]; st.param.b32 [result], %r1; ret;
        })";
    const std::string body = R"(
        mov.u32 %r1, 1;
        { .param .b32 a; .param .b32 b; st.param.b32 [a], %me; call.uni (b), look_up, (a); ld.param.b32 %r0, [b]; }
        targets: .branchtargets once, twice, once;
        brx.idx %me, targets;
        twice: add.u32 %r0, %r0, %r1;
        once: add.u32 %r0, %r0, %r1;
        st.u32 [%mine], %r0;)";
    EXPECT_THAT(run(body, 3, {.block_size = 3}, functions).words, ElementsAre(11, 22, 31));
}

TEST(Ptx, ABarrierOrdersThreadsInEitherDirection) {
    const auto pass_on = [](const std::string& barrier, bool runs_backwards) {
        return run(".shared .u32 word; setp.eq.u32 %p0, %me, 0; @%p0 st.shared.u32 [word], 7;" + barrier +
                       "ld.shared.u32 %r0, [word]; add.u32 %r0, %r0, %me; st.u32 [%mine], %r0;",
                   40, {.block_size = 40, .runs_backwards = runs_backwards})
            .words[39];
    };
    EXPECT_EQ(pass_on("bar.sync 0;", false), 46);
    EXPECT_EQ(pass_on("bar.sync 0;", true), 46);
    EXPECT_EQ(pass_on("", false), 46);
    EXPECT_NE(pass_on("", true), 46);
    EXPECT_EQ(run("setp.lt.u32 %p0, %me, 35; bar.red.popc.u32 %r0, 0, %p0; st.u32 [%mine], %r0;", 40,
                  {.block_size = 40})
                  .words[39],
              35);
}

TEST(Ptx, LanesOfAWarpExchangeValues) {
    const auto lanes = [](const std::string& code) {
        const Words words =
            run("setp.lt.u32 %p0, %me, 3;" + code + "; st.u32 [%mine], %r0;", 64, {.block_size = 64}).words;
        return Words{words[0], words[31], words[33]};
    };
    EXPECT_THAT(lanes("shfl.sync.down.b32 %r0|%p1, %me, 2, 31, -1"), ElementsAre(2, 31, 35));
    EXPECT_THAT(lanes("shfl.sync.up.b32 %r0, %me, 1, 0, -1"), ElementsAre(0, 30, 32));
    EXPECT_THAT(lanes("shfl.sync.bfly.b32 %r0, %me, 4, 31, -1"), ElementsAre(4, 27, 37));
    EXPECT_THAT(lanes("shfl.sync.idx.b32 %r0, %me, 1, 0x181F, -1"), ElementsAre(1, 25, 33));
    EXPECT_THAT(lanes("vote.sync.ballot.b32 %r0, %p0, -1"), ElementsAre(7, 7, 0));
    EXPECT_THAT(lanes("shr.u32 %r1, %me, 1; match.any.sync.b32 %r0, %r1, -1"), ElementsAre(3, 3U << 30, 3));
    EXPECT_THAT(lanes("redux.sync.add.u32 %r0, %me, -1"), ElementsAre(496, 496, 1520));
    EXPECT_THAT(lanes("mov.u32 %r0, 0; @!%p0 bra end; activemask.b32 %r0; end: bar.warp.sync -1"),
                ElementsAre(7, 0, 0));
}

TEST(Ptx, AWarpPaysForEveryPathOfItsLanesAndReconverges) {
    const auto counted = [](const std::string& body, unsigned threads) {
        const Counts counts = run(body, 1, {.blocks = 2, .block_size = threads, .counts = true}).counts;
        return std::pair{counts.warp_instructions / 2, counts.longest_chain};
    };
    const std::string work = "add.u32 %r0, %r0, 1;";
    // Of 4 + 2 + 1 instructions in common, with 3 on the path of the first 8 threads and 2 on the other.
    const std::string fork = "setp.lt.u32 %p0, %me, 8; @%p0 bra low;" + work + "bra.uni join; low:" + work +
                             work + work + "join:" + work;
    EXPECT_THAT(counted(fork, 8), testing::Pair(10, 10));
    EXPECT_THAT(counted(fork, 32), testing::Pair(12, 12));
    EXPECT_THAT(counted(fork, 33), testing::Pair(12 + 9, 12));
    // Thread i takes i + 1 turns of 3 instructions.
    const std::string loop = "mov.u32 %r0, 0; again:" + work + "setp.le.u32 %p0, %r0, %me; @%p0 bra again;";
    EXPECT_THAT(counted(loop, 64), testing::Pair(5 + 3 * 32 + 5 + 3 * 64, 5 + 3 * 64));
    // The two warps are slow on different sides of the barrier.
    const std::string turns =
        "setp.lt.u32 %p0, %me, 32; @%p0 bra a;" + work + "a: bar.sync 0; @!%p0 bra b;" + work + "b:";
    EXPECT_THAT(counted(turns, 64), testing::Pair(2 * 9, 10));
}

TEST(Ptx, AFaultEndsTheProcessWithItsCause) {
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    const Launch two{.block_size = 2};
    EXPECT_DEATH(run("st.u32 [%mine], 0;", 1, two),
                 "not allocated or mapped, in thread 1 of block 0 of test");
    EXPECT_DEATH(run("st.u32 [%out+-4], 0;", 1), "not allocated");
    EXPECT_DEATH(run(".shared .u32 word; st.shared.u32 [word+4], 0;", 1), "not allocated");
    EXPECT_DEATH(run("ld.v2.u32 {%r0, %r1}, [%out+4];", 2), "misaligned");
    EXPECT_DEATH(run("setp.eq.u32 %p0, %me, 0; @%p0 ret; bar.sync 0;", 1, two), "unequal barriers");
    EXPECT_DEATH(run("setp.eq.u32 %p0, %me, 0; @%p0 bar.sync 0; @!%p0 bar.sync 0;", 1, two),
                 "unequal barriers");
    EXPECT_DEATH(run("setp.eq.u32 %p0, %me, 0; @%p0 bar.warp.sync 3; bar.sync 0;", 1, two), "never come");
    EXPECT_DEATH(run("fns.b32 %r0, 1, 2, 3;", 1), "line 9: the instruction fns.b32 is unknown");
    EXPECT_DEATH(run("min.relu.s32 %r0, 1, 2;", 1), "min.relu.s32 is unknown");
}

}  // namespace
}  // namespace triptych::stand_in::ptx
