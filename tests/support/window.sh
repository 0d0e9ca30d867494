# shellcheck shell=bash
# Drives the real window with xdotool. The program describes its widgets and its state in the file that
# TRIPTYCH_UI_REPORT names (app/window/ui_report.hpp), so a test finds a widget by its label and waits for a state.
# Source this file after setting `program`. It makes the scratch folder `folder`, and removes it at the end.
# Labels and values are shell patterns.

folder=$(mktemp -d)
report=$folder/ui-report
pid=
trap '[[ -z $pid ]] || kill -9 $pid 2>/dev/null || true; rm -r "$folder"' EXIT

# Repeats a command until it succeeds. After 90 seconds, or once the program has ended, it ends the test.
eventually() {
    local deadline=$((SECONDS + 90))
    until "$@"; do
        if ((SECONDS > deadline)) || ! kill -0 "$pid" 2>/dev/null; then
            echo "${BASH_SOURCE[-1]##*/}:${BASH_LINENO[-2]}: never happened: $*. The window last reported:" >&2
            cat "$report" >&2
            exit 1
        fi
        sleep 0.05
    done
}

# has_state NAME VALUE [NAME VALUE...]: whether one frame had all these states. Sets `value` to the last of them.
has_state() {
    local lines line
    [[ -e $report ]] && mapfile -t lines <"$report" || return
    while (($#)); do
        unset value
        for line in "${lines[@]}"; do
            # shellcheck disable=SC2053  # the right side is a pattern
            if [[ $line == $1$'\t'$2 ]]; then value=${line##*$'\t'}; fi
        done
        [[ -v value ]] || return
        shift 2
    done
}
wait_for() { eventually has_state "$@"; }
state() { wait_for "$1" '*' && echo "$value"; }
has_title() { xdotool search --onlyvisible --name "$1" >/dev/null; }

# Starts the program with these arguments, and waits for its first frame.
start() {
    rm -f "$report"
    TRIPTYCH_UI_REPORT=$report "${program:?}" "$@" &
    pid=$!
    wait_for releases 0
    window=$(xdotool search --onlyvisible --name Triptych)
}
resize() { xdotool windowmove "$window" 0 0 windowsize "$window" "$1" "$2" && wait_for window "$1,$2" settled yes; }
# Waits for the program to end, and returns its status.
finish() {
    local ending=$pid
    pid=
    wait "$ending"
}
quit() { xdotool key ctrl+q && finish; }

# Sends input that ends by releasing one key or button, and waits until the window has drawn what came of it.
send() {
    wait_for releases '*'
    local count=$((value + 1))
    xdotool "$@"
    wait_for releases $count settled yes
}
press() {
    local key
    for key; do send key "$key"; done
}
# Types lower-case text into the field that takes the keyboard.
type_text() {
    wait_for typing yes settled yes releases '*'
    local count=$((value + ${#1}))
    xdotool type "$1"
    wait_for releases $count settled yes
}

# has_widget LABEL [COLUMNS ROWS]: sets `x` and `y` to the middle of the topmost widget with that label, or to a
# point that many of its widths and heights away.
has_widget() {
    has_state settled yes widget "$1"$'\t*' || return
    local left top width height
    read -r left top width height <<<"${value//./}" # in hundredths
    x=$(((left + width * (2 * ${2:-0} + 1) / 2) / 100))
    y=$(((top + height * (2 * ${3:-0} + 1) / 2) / 100))
}
# SDL takes notice of a relative move only.
move_pointer() { xdotool mousemove --window "$window" $((x - 1)) "$y" mousemove_relative 1 0; }
# The pointer follows a widget that is still moving, and waits for one that is covered.
reaches_widget() { has_state hovered "$1" settled yes || { has_widget "$1" && move_pointer && false; }; }
point_at() { eventually reaches_widget "$1"; }

# ImGui sees only the state of the mouse in each frame, so each change waits for one.
mouse_down() { xdotool mousedown 1 && wait_for 'mouse down' yes; }
mouse_up() { send mouseup 1; }
click() {
    local label
    for label; do point_at "$label" && mouse_down && mouse_up; done
}
# Clicks as a finger does, with no move of the pointer before it.
touch_widget() { eventually has_widget "$1" && xdotool mousemove --window "$window" "$x" "$y" && mouse_down && mouse_up; }

# screenshot NAME: presses F12, and waits for the picture that it should save in the scratch folder.
screenshot() {
    rm -f "$folder/$1"
    press F12
    eventually test -e "$folder/$1"
}
