format: 1
kind: asteroids
title: A heap of sand
description: Friction holds damp grains in a heap. Colour them by force to see the chains that carry it.
generator: {shape: column, count: 2000, sized_for: 2000, radius: 1, max_radius: 1.5, size: 11, height: 140, center: [0, 0, 74]}
box: {min: [-100, -100, 0], max: [100, 100, 2000], boundary: [open, open, walls]}
gravity: {uniform: [0, 0, -1]}
restitution: 0.1
friction: 1.2
rolling_friction: 1.2
cohesion: 1.2
contacts: {overlap: 0.03}
dt: 0.08
steps: 420
view: {target: [0, 0, 14], distance: 115, yaw: -60, pitch: 16, guides: false, dust: 0.25, flashes: 0, sun: [0.75, -0.1, 0.6]}
