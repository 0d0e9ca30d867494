#!/usr/bin/env bash
# Runs every kernel under Oclgrind, which finds the races and reads of uninitialised memory that PoCL hides.
# Usage: oclgrind_test.sh TEST_PROGRAM LAYER KERNEL_FILE FILTER [PATTERN_OF_HARMLESS_LINES]
set -euo pipefail
folder=$(mktemp -d)
trap 'rm -r "$folder"' EXIT

# The layer tells which kernels ran. Oclgrind 21.10's own instruction counter must stay off: it writes past the end
# of its table when work-groups call different functions, which corrupts the heap for some orders of the groups.
# Optimising and inlining leave LLVM intrinsics that Oclgrind does not know.
OCL_ICD_VENDORS=/usr/lib/oclgrind/liboclgrind-rt-icd.so OPENCL_LAYERS=$2 OPENCL_STAND_IN=plain \
    OCLGRIND_DATA_RACES=1 OCLGRIND_UNIFORM_WRITES=1 OCLGRIND_UNINITIALIZED=1 OCLGRIND_CHECK_API=1 \
    OCLGRIND_BUILD_OPTIONS="-O0 -Dalways_inline=unused" \
    OPENCL_STAND_IN_LAUNCHES=$folder/launches OCLGRIND_MAX_ERRORS=5 XDG_CACHE_HOME=$folder TRIPTYCH_TEST_DEVICES=opencl:0 \
    "$1" --gtest_filter="$4" >"$folder/out" 2>"$folder/findings" || echo "the tests failed" >>"$folder/findings"

cat "$folder/out"
sed -n 's/^KERNEL void \([a-z_]*\)(.*/\1/p' "$3" | while read -r kernel; do
    grep -qx "$kernel" "$folder/launches" || echo "no test ran $kernel" >>"$folder/findings"
done
sed -i '/^Compiling the .* kernels for /d' "$folder/findings"
[[ -z ${5:-} ]] || sed -i "/$5/d" "$folder/findings"
cat "$folder/findings"
[[ ! -s $folder/findings ]]
