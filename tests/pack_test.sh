#!/usr/bin/env bash
# The pack runs from another folder, and needs none of this machine's libraries to start.
# Usage: pack_test.sh PROGRAM
set -euo pipefail
folder=$(mktemp -d)
trap 'rm -r "$folder"' EXIT
"$(dirname "$0")/../cmake/pack/pack.sh" "$1" "$folder/made"
mv "$folder/made" "$folder/moved here"
cd "$folder"

"moved here/triptych" selftest --device cpu
[[ -e "moved here/spare/librt.so.1" && -e "moved here/spare/libdl.so.2" ]] # which NVIDIA's driver needs
stand_ins=$(dirname "$1")/tests/stand_ins
if [[ -e $stand_ins/libcuda.so.1 ]]; then
    [[ $(LD_LIBRARY_PATH=$stand_ins "moved here/triptych" devices) == *"cuda:0 "*NVRTC* && -e "moved here/nvrtc/libnvrtc.so.12" ]]
fi
export TRIPTYCH_SPARE_FIRST=1
LD_DEBUG=libs LD_DEBUG_OUTPUT=$folder/loaded \
    "moved here/triptych" run "moved here/scenes/asteroids/3-hash-grid.yaml" --out results --device cpu
log=$(grep -l 'transferring control: .*/bin/triptych' loaded.*)
sed -n '/calling init: .*moved here/,$s/.*calling init: //p' "$log" >libraries
grep -q libtbb libraries
if grep -v "moved here" libraries; then exit 1; fi
