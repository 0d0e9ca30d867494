// The C that every translated kernel starts with, after thread.h. It includes nothing, to compile quickly.

typedef unsigned char u8;
typedef unsigned short u16;
typedef unsigned u32;
typedef unsigned long long u64;
typedef unsigned __int128 u128;
typedef signed char s8;
typedef short s16;
typedef int s32;
typedef long long s64;
typedef __int128 s128;
typedef float f32;
typedef double f64;
#define f16 _Float16

#define CAST_BITS(From, To, x) \
    (((union {                 \
         From from;            \
         To to;                \
     }){x})                    \
         .to)
#define WINDOW(region) ((u64)(region) << PTX_OFFSET_BITS)
#define LANE (t->index % PTX_WARP_SIZE)
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define CLAMP(x, low, high) MIN(MAX(x, low), high)

/// Where the `bytes` at a device address are. They must be aligned, and inside one allocation.
static __attribute__((noinline)) void* at(const PtxThread* t, u64 address, u64 bytes, int line) {
    const u64 region = address >> PTX_OFFSET_BITS;
    const u64 offset = address - WINDOW(region);
    if (region >= t->region_count || offset + bytes > t->regions[region].bytes)
        t->fail(t, line, "memory was used that is not allocated or mapped");
    if ((offset & (bytes - 1)) != 0) t->fail(t, line, "an access is misaligned");
    return (char*)t->regions[region].start + offset;
}

// Floating point.

int fesetround(int mode);
/// The expression's operands must be volatile, so that they are read while the mode holds.
#define ROUNDED(mode, Type, expression)       \
    ({                                        \
        fesetround(mode);                     \
        volatile Type rounded = (expression); \
        fesetround(0);                        \
        rounded;                              \
    })

static inline f32 flush(f32 x) {
    return __builtin_fabsf(x) < 0x1p-126F ? __builtin_copysignf(0, x) : x;
}

static inline f64 saturate(f64 x) {
    return x > 0 ? MIN(x, 1) : 0;
}

/// These two pass over a NaN, and take -0 to be less than 0.
static inline f64 least(f64 a, f64 b) {
    return b != b || a < b || (a == b && __builtin_signbit(a)) ? a : b;
}

static inline f64 greatest(f64 a, f64 b) {
    return b != b || a > b || (a == b && __builtin_signbit(b)) ? a : b;
}

/// The quick approximations in double precision have only the upper word.
static inline f64 upper_word(f64 x) {
    return CAST_BITS(u64, f64, CAST_BITS(f64, u64, x) >> 32 << 32);
}

// Bits.

static inline u64 low_bits(u32 count) {
    return count >= 64 ? ~0ULL : (1ULL << count) - 1;
}

static inline u32 leading_zeros(u64 x, u32 width) {
    return x == 0 ? width : __builtin_clzll(x) - (64 - width);
}

static inline u32 find_top_bit(u64 x, u32 width, int is_signed, int as_shift) {
    if (is_signed && (s64)x < 0) x = ~x;
    if (x == 0) return ~0U;
    return as_shift ? leading_zeros(x, width) : 63 - __builtin_clzll(x);
}

static inline u64 reverse_bits(u64 x, u32 width) {
    x = __builtin_bswap64(x);
    x = (x & 0x0F0F0F0F0F0F0F0F) << 4 | (x >> 4 & 0x0F0F0F0F0F0F0F0F);
    x = (x & 0x3333333333333333) << 2 | (x >> 2 & 0x3333333333333333);
    x = (x & 0x5555555555555555) << 1 | (x >> 1 & 0x5555555555555555);
    return x >> (64 - width);
}

/// A signed `x` comes with its sign extended.
static inline u64 extract_field(u64 x, u8 start, u8 length, int is_signed) {
    const u64 shifted = is_signed ? (u64)((s64)x >> MIN(start, 63)) : start < 64 ? x >> start : 0;
    const int is_negative = is_signed && length != 0 && (shifted >> MIN(length - 1, 63) & 1) != 0;
    return is_negative ? shifted | ~low_bits(length) : shifted & low_bits(length);
}

static inline u64 insert_field(u64 field, u64 x, u8 start, u8 length) {
    return start >= 64 ? x : (x & ~(low_bits(length) << start)) | (field & low_bits(length)) << start;
}

static inline u32 look_up_bits(u32 a, u32 b, u32 c, u32 table) {
    u32 result = 0;
    for (u32 row = 0; row < 8; ++row) {
        if (table >> row & 1) result |= (row & 4 ? a : ~a) & (row & 2 ? b : ~b) & (row & 1 ? c : ~c);
    }
    return result;
}

static inline u32 permute_bytes(u32 a, u32 b, u32 selectors) {
    u32 result = 0;
    for (u32 i = 0; i < 4; ++i, selectors >>= 4) {
        const s8 byte = ((u64)b << 32 | a) >> 8 * (selectors & 7);
        result |= (u32)(u8)(selectors & 8 ? byte >> 7 : byte) << 8 * i;
    }
    return result;
}

static inline u32 dot_bytes(u32 a, int a_is_signed, u32 b, int b_is_signed, u32 sum) {
    for (u32 i = 0; i < 32; i += 8)
        sum += extract_field(a, i, 8, a_is_signed) * extract_field(b, i, 8, b_is_signed);
    return sum;
}

// Warps. These run once the lanes have exchanged what they offer.

/// The lanes that offered `value`.
static inline u32 lanes_with(const PtxThread* t, u64 value) {
    u32 lanes = 0;
    for (u32 lane = 0; lane < PTX_WARP_SIZE; ++lane) lanes |= (u32)(t->received[lane] == value) << lane;
    return lanes & t->lanes;
}

/// The lane that a shuffle reads, or -1 if that is out of range. `mode` is the first letter of its name.
static inline s32 shuffled_lane(const PtxThread* t, char mode, u32 operand, u32 limits) {
    const s32 lane = LANE;
    const s32 b = operand & 31;
    const s32 segment = limits >> 8 & 31;
    const s32 limit = (lane & segment) | (limits & 31 & ~segment);
    if (mode == 'u') return lane - b >= limit ? lane - b : -1;
    const s32 source = mode == 'd' ? lane + b : mode == 'b' ? lane ^ b : (lane & segment) | (b & ~segment);
    return source <= limit ? source : -1;
}
