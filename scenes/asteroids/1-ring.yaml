format: 1
kind: asteroids
title: Planetary ring
description: 30,000 rocks orbit a planet, and bounce off each other.
generator:
  shape: ring
  count: 30000
  size: 100
  inner: 0.52
  thickness: 0.012
  radius: 0.13
  max_radius: 1.3
  speed: 0.12
attractors: [{gm: 1500, position: [0, 0, 0], radius: 34}]
dt: 0.04
steps: 100
view: {target: [12, -8, -12], distance: 235, yaw: -38, pitch: 21}
