#!/usr/bin/env bash
# Uses the real window as a person would: opens scenes, tweaks them, switches device, takes pictures, records and saves.
# Usage: xvfb-run -s '-screen 0 1280x720x24' window_test.sh PROGRAM
set -euo pipefail
tests=$(dirname "$(readlink -f "$0")")
# shellcheck source=tests/support/window.sh
source "$tests/support/window.sh"
program=$1
# Only a build folder in the checkout finds the gallery by itself.
[[ -d $(dirname "$program")/../scenes ]] || export TRIPTYCH_SCENES=$tests/../scenes
folder=$(mktemp -d)
mkdir "$folder/work"
export XDG_PICTURES_DIR=$folder XDG_VIDEOS_DIR=$folder XDG_DATA_HOME=$folder/data XDG_CONFIG_HOME=$folder/config
unset TRIPTYCH_SCALE
window=
trap 'kill -9 $window 2>/dev/null || true; rm -r "$folder"' EXIT
trap 'echo "failed on line $LINENO" >&2' ERR
cd "$folder/work"

click_on() { move_to "$1" "$2" && click; }
opens_on_click() { click_on "$1" "$2" && has_title "$3"; }
saves() { xdotool key F12 sleep 0.3 && [[ -e $folder/$1 ]]; }
size_of() { ffprobe -v error -show_entries stream=width,height -of csv=p=0 "$1"; }
view_is() { rm -f "$folder"/triptych-*.png && saves "$1" && [[ $(size_of "$folder/$1") == "$2" ]]; }
ticks() { cut -d' ' -f14,15 "/proc/$window/stat"; }
is_idle() { local before && before=$(ticks) && sleep 1.5 && [[ $(ticks) == "$before" ]]; }
runs_on() { grep -qs "$1" "/proc/$window/maps"; }

"$program" --device cpu &
window=$!
eventually has_title '^Triptych$'
eventually opens_on_click 640 150 'The whole set'
xdotool key Right Right Right
eventually saves triptych-fractal-step3.png
click_on 250 231 # Device
click_on 250 282
eventually runs_on libpocl
xdotool key shift+Right
eventually saves triptych-fractal-step103.png
click_on 250 231
click_on 250 262
xdotool key r
eventually saves triptych-fractal-step0.png
mv "$folder/triptych-fractal-step3.png" "$folder/zoom.png"

# The panels follow the desktop's scale, and leave less room for the world.
eventually view_is triptych-fractal-step0.png 950,671
xrdb -nocpp -merge <<<'Xft.dpi: 192'
eventually view_is triptych-fractal-step0.png 620,623
xrdb -nocpp -merge <<<'Xft.dpi: 96'
eventually view_is triptych-fractal-step0.png 310,311 # the window shrinks with them; it had no room to grow
xdotool search --onlyvisible --name Triptych windowmove 0 0 windowsize 1280 720
eventually view_is triptych-fractal-step0.png 950,671

scene=$folder/小惑星-rocks.yaml
printf 'format: 1\nkind: asteroids\nplay: false\ngenerator: {count: 50, size: 20}\n' >"$scene"
printf 'file://%s' "$scene" | xclip -selection clipboard
xdotool key ctrl+shift+v
eventually has_title 'rocks - '
echo 'title: Edited' >>"$scene"
eventually has_title '^Edited - '

click_on 250 379 # Restitution
xdotool key Right Right
eventually saves triptych-asteroids-step2.png

move_to 800 400
xdotool key F9 sleep 1 key space sleep 2 key space sleep 1 key F9
eventually test -e "$folder/triptych-asteroids.mp4"
frames=$(ffprobe -v error -count_frames -show_entries stream=nb_read_frames -of csv=p=0 "$folder/triptych-asteroids.mp4")
((frames > 1))
eventually saves "triptych-asteroids-step$((frames + 1)).png" # one frame for each step from 2 on

xdotool key ctrl+e sleep 0.5
click_on 640 457
xdotool sleep 0.5 type large
xdotool key Return
eventually test -e "$folder/large.png"
[[ $(size_of "$folder/large.png") == 3058,2160 ]]

xdotool sleep 0.5 key ctrl+s sleep 1 type tweaked
xdotool key Return
eventually grep -qs '^restitution: 0\.' "$folder/tweaked.yaml"
xdotool key ctrl+z
eventually has_title '^\*Edited - '
xdotool key ctrl+s
eventually has_title '^Edited - '
[[ $(grep -c '^restitution: 0' "$folder/tweaked.yaml") == 0 ]]

eventually is_idle
xdotool key ctrl+q
wait $window
grep -q tweaked.yaml "$XDG_CONFIG_HOME/triptych/settings.yaml"
[[ -z $(ls -A) ]]

"$program" "$folder/zoom.png" --device cpu --screenshot whole.png
"$program" render whole.png -o again.png --size 32x32 | grep 'step 3 '

# F2 leaves a view alone that is too deep for a formula.
printf 'format: 1\nkind: fractal\ntitle: Deep\nplay: false\ncenter: {re: 0, im: 1}\nspan: 1e-30\n' >deep.yaml
echo mine >times.csv
rm -f "$folder"/triptych-*.png
"$program" deep.yaml --device cpu --timings times.csv &
window=$!
eventually has_title '^Deep - '
xdotool key F2 sleep 1
eventually saves triptych-fractal-step0.png
"$program" run "$folder/triptych-fractal-step0.png" --out deep --size 8x8 --device cpu

# A signal ends the window without a question, and keeps the unsaved keyframe.
xdotool key k
eventually has_title '^\*Deep - '
kill -HUP $window
wait $window
grep -q '^keyframes' "$XDG_DATA_HOME"/triptych/recovery/Deep*.yaml
[[ $(cat times.csv.~1~) == mine ]]

# Ctrl+Q does not wait for a step that takes hours.
"$program" asteroids --clean-start --device opencl --set title=Stalling --set generator.count=8000 --set max_rounds=1000 \
    --set 'box={min: [0, 0, 0], max: [70, 70, 70]}' --set dt=1e6 &
window=$!
eventually has_title '^Stalling - '
xdotool sleep 1 key ctrl+q
wait $window
