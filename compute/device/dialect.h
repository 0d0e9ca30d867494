// The C subset that OpenCL C, CUDA and C++ all compile. Kernels (*.cl) and the per-element maths that
// the cpu engines share with them (*.h) use only what this file defines.
#ifndef TRIPTYCH_DIALECT_H
#define TRIPTYCH_DIALECT_H

#if defined(__OPENCL_VERSION__)

#pragma OPENCL FP_CONTRACT OFF
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

typedef char i8;
typedef uchar u8;
typedef int i32;
typedef uint u32;
typedef long i64;
typedef ulong u64;

#define BEGIN_SHARED_CODE(world)
#define END_SHARED_CODE
// PoCL 3.1 loses track of a local variable whose address is folded into a function that was not inlined.
#define SHARED_FUNCTION static inline __attribute__((always_inline))
#define KERNEL __kernel
#define GLOBAL __global
#define LOCAL __local
#define LOCAL_POINTER __local

#define GLOBAL_ID ((u32)get_global_id(0))
#define GLOBAL_SIZE ((u32)get_global_size(0))
#define LOCAL_ID ((u32)get_local_id(0))
#define LOCAL_SIZE ((u32)get_local_size(0))
#define GROUP_ID ((u32)get_group_id(0))
#define GROUP_COUNT ((u32)get_num_groups(0))
#define GROUP_BARRIER() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)

#define ATOMIC_ADD(pointer, value) atomic_add(pointer, value)
#define ATOMIC_MIN(pointer, value) atomic_min(pointer, value)
#define ATOMIC_EXCHANGE(pointer, value) atomic_xchg(pointer, value)
#define LOWEST_BIT(word) (31U - clz((word) & (0U - (word))))

#elif defined(__CUDACC__)

typedef signed char i8;
typedef unsigned char u8;
typedef int i32;
typedef unsigned int u32;
typedef long long i64;
typedef unsigned long long u64;

#define BEGIN_SHARED_CODE(world)
#define END_SHARED_CODE
#define SHARED_FUNCTION __device__ __forceinline__
#define KERNEL extern "C" __global__
#define GLOBAL
#define LOCAL __shared__
#define LOCAL_POINTER

#define GLOBAL_ID (blockIdx.x * blockDim.x + threadIdx.x)
#define GLOBAL_SIZE (gridDim.x * blockDim.x)
#define LOCAL_ID threadIdx.x
#define LOCAL_SIZE blockDim.x
#define GROUP_ID blockIdx.x
#define GROUP_COUNT gridDim.x
#define GROUP_BARRIER() __syncthreads()

#define ATOMIC_ADD(pointer, value) atomicAdd(pointer, value)
#define ATOMIC_MIN(pointer, value) atomicMin(pointer, value)
#define ATOMIC_EXCHANGE(pointer, value) atomicExch(pointer, value)
#define LOWEST_BIT(word) ((u32)__ffs((int)(word)) - 1U)

#else

#include <cmath>
#include <cstdint>

namespace triptych {
using i8 = std::int8_t;
using u8 = std::uint8_t;
using i32 = std::int32_t;
using u32 = std::uint32_t;
using i64 = std::int64_t;
using u64 = std::uint64_t;
using std::fabs, std::floor, std::rint, std::sqrt;
}  // namespace triptych

#define BEGIN_SHARED_CODE(world) namespace triptych::world {
#define END_SHARED_CODE }
// Inlining lets a caller that Highway compiles for a newer processor use its instructions here too.
#define SHARED_FUNCTION [[gnu::always_inline]] inline
#define GLOBAL

#define ATOMIC_ADD(pointer, value) __atomic_fetch_add(pointer, value, __ATOMIC_RELAXED)
#define ATOMIC_EXCHANGE(pointer, value) __atomic_exchange_n(pointer, value, __ATOMIC_RELAXED)
#define LOWEST_BIT(word) static_cast<u32>(__builtin_ctz(word))

#endif

#define ALIGNED_16 __attribute__((aligned(16)))
/// The most work-items in a group that a kernel must allow for.
#define MAX_GROUP_SIZE 256
/// Visits 0 .. count - 1 with all work-items of the launch, or of one group.
#define FOR_EACH_GLOBAL(index, count) for (u32 index = GLOBAL_ID; (index) < (count); (index) += GLOBAL_SIZE)
#define FOR_EACH_LOCAL(index, count) for (u32 index = LOCAL_ID; (index) < (count); (index) += LOCAL_SIZE)
/// Goes before a kernel's loop that has few iterations, or a large body.
#define NO_UNROLLING _Pragma("unroll 1")

// Sets of bits in words that several work-items share.
#if defined(__OPENCL_VERSION__)
#define ATOMIC_AND(pointer, value) atomic_and(pointer, value)
#define ATOMIC_OR(pointer, value) atomic_or(pointer, value)
#define COUNT_BITS(word) popcount(word)
#elif defined(__CUDACC__)
#define ATOMIC_AND(pointer, value) atomicAnd(pointer, value)
#define ATOMIC_OR(pointer, value) atomicOr(pointer, value)
#define COUNT_BITS(word) ((u32)__popc(word))
#endif

#endif
