#!/usr/bin/env bash
# Fuzzes our readers and the compiler under ASan and UBSan. It needs clang-19 and libclang-rt-19-dev. Each folder in
# tests/fuzz/found is a target: its files are the first inputs, what fails lands there, and a test replays them all.
# Usage: fuzz.sh [SECONDS [TARGET...]]
set -euo pipefail
cd "$(dirname "$(readlink -f "$0")")/../.."
work=build/fuzz
seconds=${1:-60}
targets=("${@:2}")
((${#targets[@]} > 0)) || mapfile -t targets < <(ls tests/fuzz/found)

CC=clang-19 CXX=clang++-19 cmake -S . -B $work -G Ninja -DTRIPTYCH_TESTS=ON \
    -DTRIPTYCH_SANITIZE=address,undefined,fuzzer-no-link >/dev/null
ninja -C $work fuzzer

status=0
for target in "${targets[@]}"; do
    mkdir -p "$work/corpus/$target"
    TRIPTYCH_FUZZ_TARGET=$target $work/fuzzer "$work/corpus/$target" "tests/fuzz/found/$target" -dict=tests/fuzz/words.txt \
        -max_len=4096 -timeout=20 -max_total_time="$seconds" -artifact_prefix="tests/fuzz/found/$target/" || status=1
done
exit $status
