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

"$@" -n 2 "${study[@]}" --out pair : -n 1 "${field[@]}" --out field
[[ $(ranks_in pair) == 2 && -s field/bodies.csv ]]
cmp {alone,pair}/events.csv

"$@" -n 1 "${study[@]}" --out own : -n 1 "${field[@]}" --out other
[[ $(ranks_in own) == 1 ]]
cmp {field,other}/bodies.csv
