#!/usr/bin/env bash
# Compiles kernels with Intel's GPU compiler, which needs no GPU. A device without doubles may refuse a file for that
# reason alone, but one of the devices must compile it.
# Usage: ocloc_test.sh PROGRAM FILE DEVICE...   where FILE is a *.cl, or a formula for PROGRAM to translate
set -euo pipefail
folder=$(mktemp -d)
trap 'rm -r "$folder"' EXIT
root=$(readlink -f "$(dirname "$0")/../..")
file=$(readlink -f "$2")
if [[ $file != *.cl ]]; then
    "$1" kernel "$file" --emit opencl -o "$folder/formula.cl"
    file=$folder/formula.cl
fi
shift 2

cd "$folder"
ln -s "$root/compute" compute
compiled=0
for device in "$@"; do
    if ocloc compile -device "$device" -file "$file" -options "-cl-std=CL1.2 -w -I $folder" >log 2>&1; then
        echo "$device: compiled"
        compiled=1
    elif grep -Eq "requires cl_khr_fp64|unknown type name 'f64'" log; then
        echo "$device: has no doubles"
    else
        head -n 50 log
        exit 1
    fi
done
((compiled))
