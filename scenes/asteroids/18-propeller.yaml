format: 1
kind: asteroids
title: A propeller
description: A moonlet in Saturn's A ring is too small to open a full gap. It clears two short ones, ahead and behind.
generator: {shape: patch, count: 28000, optical_depth: 0.7, aspect: 3, radius: 1}
box: {orbit_radius: 1.3e8}
attractors: [{gm: 5.5e-5, radius: 9, color: [0.85, 0.82, 0.78]}]
restitution_law: bridges
dt: 320
steps: 900
view: {target: [0, 0, 0], distance: 580, yaw: -14, pitch: 60, flashes: 0, guides: false, plots: true, sun: [0.8, -0.45, 0.4]}
