#!/usr/bin/env bash
# Every shader passes Khronos's reference compiler, and avoids what only some drivers take.
set -euo pipefail
shopt -s globstar nullglob
cd "$(dirname "$0")/../../assets/shaders"

# A shader is compiled after the libraries of the top folder and of its own.
shaders=(**/*.{vert,geom,frag,comp})
((${#shaders[@]} > 0))
for shader in "${shaders[@]}"; do
    libraries=(./*.glsl)
    [[ $shader != */* ]] || libraries+=("${shader%/*}"/*.glsl)
    { echo '#version 330 core' && cat "${libraries[@]}" "$shader"; } | glslangValidator --stdin -S "${shader##*.}" ||
        { echo "in $shader" && exit 1; }
done
for type in float double; do
    printf '#version 430\n#define real %s\n' $type | cat - ../kernels/multiply_adds.inc | glslangValidator --stdin -S comp
done

# GLSL leaves smoothstep undefined unless its edges rise.
if grep -rnoE 'smoothstep\(-?[0-9.]+, *-?[0-9.]+,' . | awk -F'[(,]' '$2 >= $3 + 0' | grep .; then exit 1; fi
# An old compiler of NVIDIA's shifts an unsigned number only by another.
if grep -rnP '(?<!gl_VertexID )(>>|<<) *[0-9]+\b' .; then exit 1; fi
