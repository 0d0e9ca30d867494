# shellcheck shell=bash
# What the tests that drive the real window share. They source this file.

# Repeats a command until it succeeds.
eventually() {
    for _ in {1..150}; do
        "$@" && return
        sleep 0.2
    done
    echo "never happened: $*" >&2
    return 1
}
has_title() { xdotool search --onlyvisible --name "$1" >/dev/null; }
# SDL takes notice of a relative move only.
move_to() { xdotool mousemove $(($1 - 1)) "$2" mousemove_relative 1 0 sleep 0.3; }
click() { xdotool mousedown 1 sleep 0.2 mouseup 1 sleep 0.3; }
