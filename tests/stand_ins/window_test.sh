#!/usr/bin/env bash
# Plays a scene in the real window on a simulated GPU, under GLX and under EGL. Any warning, such as that frames are
# copied through the host, fails the test.
# Usage: xvfb-run window_test.sh PROGRAM DEVICE
set -euo pipefail
folder=$(mktemp -d)
trap 'rm -r "$folder"' EXIT
scene=$(dirname "$0")/../../scenes/circuit/2-faulty-join.yaml

for uses_egl in 0 1; do
    SDL_VIDEO_X11_FORCE_EGL=$uses_egl "$1" "$scene" --set trials=2 --device "$2" \
        --screenshot "$folder/$uses_egl.png" --after-frames 5 2>&1 | tee "$folder/messages"
    [[ -s $folder/$uses_egl.png ]]
    if grep -q '^triptych:' "$folder/messages"; then exit 1; fi
done
