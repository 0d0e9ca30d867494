format: 1
kind: asteroids
title: Planetary ring
description: 30,000 rocks orbit a planet and bounce off each other, while a moonlet stirs its neighbours.
generator:
  shape: ring
  count: 30000
  sized_for: 30000
  size: 100
  inner: 0.52
  thickness: 0.008
  radius: 0.13
  max_radius: 1.1
  speed: 0.08
attractors: [{gm: 1500, position: [0, 0, 0], radius: 34}]
planets: [{name: Moonlet, position: [28, -75, 0], velocity: [4.0551, 1.5139, 0], radius: 2.4, mass: 200000}]
gravity: {constant: 2.0e-6}
restitution: 0.7
dt: 0.04
steps: 100
view: {target: [16, -12, -6], distance: 170, yaw: -48, pitch: 15, flashes: 0.5, sun: [-0.45, -0.8, 0.36]}
