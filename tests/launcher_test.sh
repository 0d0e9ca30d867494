#!/usr/bin/env bash
# Batch runs under a launcher: ranks with one folder share its trials, and ranks with their own run alone.
# Usage: launcher_test.sh PROGRAM LAUNCHER [OPTION...]
set -euo pipefail
folder=$(mktemp -d)
trap 'rm -r "$folder"' EXIT
scenes=$(readlink -f "$(dirname "$0")/../scenes")
study=("$1" run "$scenes/circuit/2-faulty-join.yaml" --set trials=100 --device cpu)
field=("$1" run "$scenes/asteroids/3-hash-grid.yaml" --steps 2 --device cpu)
shift
cd "$folder"
ranks_in() { sed -n 's/.*"ranks": \([0-9]*\).*/\1/p' "$1/summary.json"; }

# Slurm's tasks without an MPI plug-in know only their count.
SLURM_STEP_NUM_TASKS=4 SLURM_LOCALID=3 "${study[@]}" --out alone
[[ $(wc -l <alone/events.csv) -gt 10 ]]

"$@" -n 3 "${study[@]}" --out shared
[[ $(ranks_in shared) == 3 ]]
cmp {alone,shared}/events.csv

ln -s . link
"$@" -n 1 "${study[@]}" --out pair : -n 1 "${study[@]}" --out link/pair/ : -n 1 "${study[@]}" --out own
[[ $(ranks_in pair) == 2 && $(ranks_in own) == 1 ]]
cmp {alone,pair}/events.csv
cmp {alone,own}/events.csv

if "$@" -n 1 "${study[@]}" --out mixed : -n 1 "${study[@]}" --out mixed --set seed=77 2>errors; then exit 1; fi
grep -q "differ in their scene's" errors

# Runs that cannot or must not share leave MPI alone, so a rank's script may have several.
# shellcheck disable=SC2016
twice=(sh -c '"$@" --out "first-$$" && "$@" --out "second-$$"' -)
"$@" -n 1 "${twice[@]}" "${field[@]}" : -n 1 "${twice[@]}" "${study[@]}" --no-mpi
[[ -s $(echo second-*/bodies.csv) && -s $(echo second-*/events.csv) ]]
