#!/usr/bin/env bash
# Installs what is missing, builds, and runs Triptych with these arguments. Only the program writes to stdout.
set -euo pipefail
root=$(dirname "$(readlink -f "$0")")

(
    cd "$root"
    source third_party/packages.sh
    source third_party/drivers.sh
    install_packages "${program_packages[@]}"
    prepare_gpus
    prepare_mpi
    configure_build
    ninja -C build triptych | sed -u '/^ninja: \(Entering\|no work\)/d; /Re-checking globbed/d'
) >&2

exec "$root/build/triptych" "$@"
