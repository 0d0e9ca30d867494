#!/usr/bin/env bash
# Uses the real window as a person would: picks a scene from the gallery, steps it and saves a picture.
# Usage: xvfb-run -s '-screen 0 1280x720x24' window_test.sh PROGRAM
set -euo pipefail
# shellcheck source=tests/support/window.sh
source "$(dirname "$(readlink -f "$0")")/support/window.sh"
program=$1
XDG_PICTURES_DIR=$(mktemp -d)
export XDG_PICTURES_DIR XDG_DATA_HOME=$XDG_PICTURES_DIR TRIPTYCH_SCALE=1

"$program" --device cpu &
window=$!
trap 'kill $window 2>/dev/null || true; rm -r "$XDG_PICTURES_DIR"' EXIT

opens_on_click() { xdotool mousemove "$1" "$2" sleep 0.2 click 1 sleep 0.5 && has_title "$3"; }
saves() { xdotool key F12 sleep 0.3 && [[ -e $XDG_PICTURES_DIR/$1 ]]; }

eventually has_title '^Triptych$'
eventually opens_on_click 640 130 'The whole set'
xdotool key Right Right Right
eventually saves triptych-fractal-step3.png
xdotool key shift+Right
eventually saves triptych-fractal-step103.png
xdotool key r
eventually saves triptych-fractal-step0.png
xdotool key ctrl+q
wait $window

"$program" "$XDG_PICTURES_DIR/triptych-fractal-step3.png" --device cpu --screenshot "$XDG_PICTURES_DIR/whole.png"
"$program" render "$XDG_PICTURES_DIR/whole.png" -o "$XDG_PICTURES_DIR/again.png" --size 32x32 | grep 'step 3 '
