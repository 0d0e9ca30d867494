#!/usr/bin/env bash
# The core's tests link nothing of the desktop, the source keeps to its layers, and the check of that finds each
# kind of breach.
# Usage: layers_test.sh COMPUTE_TESTS
set -euo pipefail
root=$(dirname "$(readlink -f "$0")")/..

libraries=$(ldd "$1")
if grep -E 'lib(SDL|X11|EGL|GL|OpenGL|imgui|fontconfig)' <<<"$libraries"; then
    echo "The core's tests link these libraries of the desktop" >&2
    exit 1
fi
"$root/.ci/layers"

copy=$(mktemp -d)
trap 'rm -r "$copy"' EXIT
cp -r "$root"/{app,compute,mpi,render} "$copy"

# Adds a file with one line to the copy, and expects a complaint with these words.
expect_breach() {
    mkdir -p "$(dirname "$copy/$1")"
    echo "$2" >"$copy/$1"
    local found
    if found=$("$root/.ci/layers" "$copy") || [[ $found != *"$3"* ]]; then
        echo "'$2' in $1 should give '$3', not '$found'" >&2
        exit 1
    fi
    rm "$copy/$1"
}

expect_breach compute/scene/new.cpp '#include "compute/run/world.hpp"' 'later layer'
expect_breach compute/circuit/engine/new.cpp '#include "compute/circuit/io/readers.hpp"' 'later layer'
expect_breach render/new.cpp '#include "app/session/player.hpp"' 'later layer'
expect_breach compute/circuit/sim/new.cpp '#include "compute/fractal/model/location.hpp"' 'named outside'
expect_breach app/window/new.cpp 'if (scene.schema().kind == "circuit")' 'named outside'
expect_breach compute/run/new.cpp 'asteroids::Body body;' 'named outside'
expect_breach render/new.cpp '#include <SDL.h>' 'only app/'
expect_breach compute/scene/new.cpp '#include <compute/run/world.hpp>' 'later layer'
expect_breach app/session/new.cpp '#include <imgui.h>' 'without a window'
expect_breach app/session/new.cpp '#include <SDL.h>' 'without a window'
expect_breach compute/run/new.cpp 'fmt::println("late");' 'prints nothing'
expect_breach compute/io/new.cpp '#include <EGL/egl.h>' 'only device/gl/'
expect_breach compute/run/new.cpp 'fmt::print(stderr, "late");' 'prints nothing'
expect_breach compute/run/new.cpp 'std::signal(SIGINT, handler);' 'no signals'
expect_breach compute/extra/new.cpp '' 'in no layer'
expect_breach compute/fractal/extra/new.cpp '' 'a world has the folders'
