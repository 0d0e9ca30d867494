#!/usr/bin/env bash
# The Debian package holds a program that shows its gallery from any folder, and completion that knows its options.
# Usage: xvfb-run install_test.sh BUILD_FOLDER
set -euo pipefail
folder=$(mktemp -d)
trap 'rm -r "$folder"' EXIT
# An empty entry in the search path would load libraries from the working folder.
if readelf --dynamic "$1/triptych" | grep -E 'PATH.*(\[:|::|:\])'; then exit 1; fi
cpack --config "$1/CPackConfig.cmake" -B "$folder/package" >/dev/null
dpkg-deb --field "$folder"/package/*.deb Depends | grep -q libsdl2
if dpkg-deb --field "$folder"/package/*.deb Depends | grep mpi; then exit 1; fi
dpkg-deb --extract "$folder"/package/*.deb "$folder/moved here"
prefix="$folder/moved here/usr"
cd /

# Where the simulated CUDA driver is built, the package brings all else that CUDA needs.
if [[ -e $1/tests/stand_ins/libcuda.so.1 ]]; then
    LD_LIBRARY_PATH=$1/tests/stand_ins LD_DEBUG=libs "$prefix/bin/triptych" devices >"$folder/devices" 2>&1
    grep -q "calling init: $prefix/.*libnvrtc" "$folder/devices"
    grep -q "^cuda:0 .*NVRTC" "$folder/devices"
fi

# With one scene left, the gallery must be that one's, and no other folder's.
find "$prefix/share/triptych/scenes" -name '*.yaml' ! -name 1-whole-set.yaml -delete
XDG_CACHE_HOME=$folder/cache "$prefix/bin/triptych" --device cpu --screenshot "$folder/gallery.png"
[[ $(find "$folder/cache/triptych/thumbnails" -type f | wc -l) == 1 ]]

# shellcheck source=packaging/completion.sh
source "$prefix/share/bash-completion/completions/triptych"
completed() {
    COMP_WORDS=("$prefix/bin/triptych" "$@")
    COMP_CWORD=$#
    _triptych
    echo "${COMPREPLY[*]}"
}
[[ $(completed ren) == render && $(completed render --su) == --supersample && $(completed run --ou) == --out ]]
for command in $("$prefix/bin/triptych" --help | sed -n '/^Subcommands:/,$s/^  \([a-z]\+\) .*/\1/p'); do
    grep -q "^\.BI\? $command" "$prefix/share/man/man1/triptych.1"
done
