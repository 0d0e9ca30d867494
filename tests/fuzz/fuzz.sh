#!/usr/bin/env bash
# Fuzzes the kernel language's compiler, from the lexer to the validator, under ASan and UBSan. It needs clang-19,
# libclang-rt-19-dev and a configured build. What fails lands in tests/fuzz/found, where a test replays it.
# Usage: fuzz.sh [SECONDS]
set -euo pipefail
cd "$(dirname "$(readlink -f "$0")")/../.."
work=build/fuzz
mkdir -p $work/corpus

{
    find compute/language -name '*.cpp' ! -name executable.cpp ! -name interpreter.cpp
    printf '%s\n' compute/common/{error,text}.cpp tests/fuzz/fuzzer.cpp
} | sed 's/.*/#include "&"/' >$work/all.cpp
clang++-19 -std=c++20 -O1 -gline-tables-only -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all -I. \
    $work/all.cpp build/generated/assets.cpp -lfmt -lSPIRV-Tools -o $work/fuzzer

cp scenes/fractal/*.kernel assets/kernels/{mandelbrot,square}.kernel tests/fuzz/found/* $work/corpus
$work/fuzzer $work/corpus -dict=tests/fuzz/words.txt -max_len=1024 -timeout=20 -max_total_time="${1:-60}" \
    -artifact_prefix=tests/fuzz/found/
