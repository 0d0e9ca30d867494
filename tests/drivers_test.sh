#!/usr/bin/env bash
# What start.sh gets or names for each kind of GPU. Nothing is installed or fetched: the commands are only printed.
set -euo pipefail
folder=$(mktemp -d)
trap 'rm -r "$folder"' EXIT
# shellcheck source=third_party/drivers.sh
source "$(dirname "$0")/../third_party/drivers.sh"
cd "$folder"
mkdir -p third_party pci/display pci/network vendors driver
printf '#!/bin/sh\necho fetch "$@"\n' >third_party/nvidia.sh
chmod +x third_party/nvidia.sh
echo 0x020000 >pci/network/class
echo 0x8086 >pci/network/vendor
echo 0x030200 >pci/display/class
export TRIPTYCH_PCI_DEVICES=pci OCL_ICD_VENDORS=vendors LD_LIBRARY_PATH=driver

mesa=22.3.6-1 intel=22.43-1
install_packages() { echo install "$@"; }
ldconfig() { :; }
apt-cache() { [[ $2 == mesa* ]] && echo "  Candidate: $mesa" || echo "  Candidate: $intel"; }
# Usage: expect VENDOR PATTERN
expect() {
    echo "$1" >pci/display/vendor
    local said
    said=$(prepare_gpus 2>&1)
    [[ $said =~ ^$2$ ]] || { echo "For $1: $said" && exit 1; }
}

expect 0x1234 ''
expect 0x8086 'install intel-opencl-icd'
mesa=25.0.7-2 intel='(none)' expect 0x8086 'install mesa-opencl-icd'
expect 0x1002 '.*no OpenCL 1.2 driver.*mesa-opencl-icd.*'
mesa=25.0.7-2~bpo12+1 expect 0x1002 '.*no OpenCL 1.2 driver.*'
mesa=25.0.7-2 expect 0x1002 'install mesa-opencl-icd'
touch vendors/amdocl64.icd
expect 0x1002 ''
expect 0x10de '.*install nvidia-driver.*'
touch driver/libcuda.so.1 # the driver came later
expect 0x10de '.*fetch nvrtc build'
mkdir -p build/lib && touch build/lib/libnvrtc.so.12
expect 0x10de ''
