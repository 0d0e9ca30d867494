format: 1
kind: asteroids
title: A heap of sand
description: Dry grains pour into a heap, as steep as friction allows. Colour them by force to see the chains that carry it.
generator: {shape: column, count: 7, radius: 1, max_radius: 1.4, size: 5, height: 4, center: [0, 0, 26]}
launches:
  - {step: 1, position: [0, 0, 58], velocity: [0, 0, -4], radius: 1, max_radius: 1.4, mass: 1, width: 13.2, every: 5, count: 4000}
box: {min: [-100, -100, 0], max: [100, 100, 200], boundary: [open, open, walls]}
gravity: {uniform: [0, 0, -1]}
restitution: 0.15
friction: 0.8
rolling_friction: 0.6
contacts: {overlap: 0.03}
dt: 0.15
steps: 900
view: {target: [0, 0, 20], distance: 108, yaw: -60, pitch: 14, guides: false, dust: 0.15, flashes: 0, sun: [0.75, -0.1, 0.6]}
