format: 1
kind: asteroids
title: Accretion
description: Planetesimals around a young star pull each other, and merge when they touch.
generator:
  {shape: belt, count: 2000, sized_for: 2000, size: 100, inner: 0.35, thickness: 0.02, eccentricity: 0.04, speed: 0,
   radius: 0.3, max_radius: 1}
attractors: [{gm: 2000, radius: 4, star: true}]
gravity: {mutual: true, constant: 0.002}
collisions: merge
dt: 0.08
steps: 400
view: {color: size, distance: 215, yaw: -60, pitch: 30, target: [0, 0, -8], plots: true}
