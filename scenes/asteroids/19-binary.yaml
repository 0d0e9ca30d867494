format: 1
kind: asteroids
title: Birth of a binary asteroid
description: A cloud of pebbles spins too fast to fall into one body, and becomes two that orbit each other.
generator: {shape: ball, count: 20000, sized_for: 20000, size: 100, radius: 0.25, max_radius: 0.6, mass: 0.58, spin: 0.155}
gravity: {mutual: true, softening: 0.5}
collisions: merge
dt: 0.04
steps: 1000
view: {target: [0, 0, 0], distance: 300, pitch: 40}
