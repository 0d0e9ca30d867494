#!/usr/bin/env bash
# Packs the program and its libraries into a folder that runs on another Linux machine with only a GPU driver.
# Usage: pack.sh PROGRAM FOLDER
set -euo pipefail
program=$1
folder=$2
here=$(dirname "$(readlink -f "$0")")
build=$(dirname "$program")
limit_mib=58

rm -rf "${folder:?}"/{bin,lib,spare,scenes,licences,nvrtc,nvrtc.tar.*}
mkdir -p "$folder"/{bin,lib,spare,licences}
strip -o "$folder/bin/triptych" "$program"
# It unpacks NVRTC, and a bare machine may have no xz of its own.
xz=$(command -v xz)
cp -L "$xz" "$folder/bin/xz"
cp "$here/triptych" "$here/report" "$folder"
cp -r "$here/../../scenes" "$folder"
readelf --program-headers "$program" | sed -n 's/.*interpreter: \(.*\)]/\1/p' >"$folder/loader"

# The OpenCL loader is opened at run time, so ldd does not list it.
opened=$(PATH=$PATH:/sbin ldconfig -p | sed -n 's/^\slibOpenCL\.so\.1 .*=> //p' | tail -n 1)
mapfile -t libraries < <({ cat "$folder/loader"; ldd "$program" "$xz" | sed -n 's/.* => \(\/.*\) (0x.*/\1/p'; echo "$opened"; } | grep . | sort -u)
# Drivers need these parts of the C library too, and all parts must be of one version.
libc=$(ldd "$program" | sed -n 's/^\slibc\.so\.6 => \(.*\) (0x.*/\1/p')
libraries+=("$(dirname "$libc")"/{libdl.so.2,libm.so.6,libpthread.so.0,libresolv.so.2,librt.so.1,libutil.so.1})
for library in "${libraries[@]}"; do
    name=$(basename "$library")
    case $name in
        libfmt* | libhwy* | libtbb* | libmpfr* | libstb* | libyaml*) cp -L "$library" "$folder/lib" ;;
        *) cp -L "$library" "$folder/spare" ;;
    esac
    package=$(dpkg-query --search "*/$(basename "$(readlink -f "$library")")" 2>/dev/null | sed -n '1s/:.*//p') || continue
    cp "/usr/share/doc/$package/copyright" "$folder/licences/$package" 2>/dev/null || true
done

find "$build/lib" -name 'libtriptych-*.so' -exec cp -t "$folder/lib" {} +
if "$here/../../third_party/nvidia.sh" nvrtc "$build"; then
    (cd "$build/lib" && tar -cf - libnvrtc*) | xz -1 >"$folder/nvrtc.tar.xz"
    cp "$build/lib/NVIDIA-licence.txt" "$folder/licences/nvrtc"
else
    echo "The folder has no NVRTC, so CUDA will need a toolkit on the other machine." >&2
fi

mib=$(du -sm --apparent-size "$folder" | cut -f1)
echo "$folder: $mib MiB. Copy it to the other machine, and run ./report there."
((mib < limit_mib)) || { echo "That is over the limit of $limit_mib MiB." >&2; exit 1; }
