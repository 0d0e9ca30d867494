format: 1
kind: asteroids
title: Wakes in Saturn's A ring
description: Boulders of ice gather under their own gravity, and the shear draws the clumps out into trailing wakes.
generator: {shape: patch, count: 12000, surface_density: 400, density: 450, radius: 1, max_radius: 2}
box: {orbit_radius: 1.3e8}
gravity: {mutual: true}
restitution_law: bridges
dt: 240
steps: 500
view: {target: [0, 0, 0], distance: 620, yaw: -40, pitch: 15, flashes: 0, guides: false, plots: true, sun: [0.8, -0.45, 0.4]}
