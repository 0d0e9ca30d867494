#!/usr/bin/env bash
# Uses the circuit studio as a person would: draws a wire, drops a token, adds an event, runs, steps back, undoes,
# saves and reopens. Then it crashes with an edit, and takes that back.
# Usage: xvfb-run -s '-screen 0 1280x720x24' studio_test.sh PROGRAM
set -euo pipefail
# shellcheck source=tests/support/window.sh
source "$(dirname "$(readlink -f "$0")")/support/window.sh"
program=$1
folder=$(mktemp -d)
export XDG_PICTURES_DIR=$folder XDG_DATA_HOME=$folder/data XDG_CONFIG_HOME=$folder/config TRIPTYCH_SCALE=1
recovery=$XDG_DATA_HOME/triptych/recovery
window=
trap 'kill -9 $window 2>/dev/null || true; rm -r "$folder"' EXIT
cd "$folder"

start() {
    "$program" "$@" --device cpu &
    window=$!
}
# A new circuit has cell 0, 0 in the middle of the world, and 14 pixels to a cell.
point_at() { move_to $((640 + 14 * $1)) $((337 + 14 * $2)); }
click_at() { point_at "$1" "$2" && click; }
shows_step() { rm -f triptych-*.png && xdotool key F12 sleep 0.3 && [[ -e triptych-circuit-step$1.png ]]; }
keep_picture() { eventually shows_step "$1" && mv "triptych-circuit-step$1.png" "$2"; }
is_autosaved() { grep -qs "$1" "$recovery"/*.yaml; }
tokens_in() { grep -c 'value: 2' "$1"; }

echo '{format: 1, kind: circuit, title: first, space: {picture: "1"}}' >first.yaml
start first.yaml
eventually has_title '^first - '
point_at 0 0
xdotool key ctrl+n
eventually has_title '^untitled - '

xdotool key w
point_at -3 -2
xdotool sleep 1 mousedown 1 sleep 1 # a slow first frame would see the press at the far end
point_at 3 3
xdotool mouseup 1
eventually has_title '^\*untitled - '
xdotool key 2
click_at -3 -2
xdotool mousemove 1083 77 && click # the Events tab, with no move before it, as a finger touches
move_to 997 105 && click           # Add output
click_at 3 2
click_at 3 2
eventually is_autosaved 'name: output, cell: \[3, 2\]'

xdotool key Right Right Right
keep_picture 3 before.png
xdotool key shift+Right
eventually shows_step 103
xdotool key 2
click_at 0 -6
eventually is_autosaved '\.2\.'
xdotool key shift+Left Left Right
keep_picture 3 after.png
cmp <(ffmpeg -v error -i before.png -f rawvideo -) <(ffmpeg -v error -i after.png -f rawvideo -)

xdotool key ctrl+z ctrl+s sleep 1 type 'my wire'
xdotool key Return
eventually has_title '^my wire - '
[[ $(tokens_in 'my wire.pybca/space.yaml') == 1 ]]
xdotool key ctrl+q
wait $window
[[ -z $(ls "$recovery") ]]

# The token gets round the corner in every trial.
"$program" run 'my wire.yaml' --out results --steps 5000 --set trials=20 --device cpu
grep -q '^0,output,20,20,' results/statistics.csv

start 'my wire.yaml'
eventually has_title '^my wire - '
xdotool key 2
click_at 0 -6
eventually is_autosaved '\.2\.'
xdotool key ctrl+q sleep 1
kill -0 $window # it asks first
kill -9 $window
wait $window || true

printf 'format: [\0' >"$recovery/bad.yaml"
touch -d yesterday "$recovery/bad.yaml"
start first.yaml
recovers() { move_to 500 392 && xdotool click 1 sleep 1 && has_title '^\*my wire - '; }
eventually recovers
xdotool key ctrl+s sleep 1 key Return sleep 1 key Return # it proposes the old file, and asks before replacing it
eventually has_title '^my wire - '
[[ $(tokens_in 'my wire.pybca/space.yaml') == 2 ]]
xdotool key ctrl+q
wait $window
