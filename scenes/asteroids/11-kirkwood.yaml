format: 1
kind: asteroids
title: The Kirkwood gaps
description: An even belt under Jupiter and Saturn. Within centuries, gaps open where an orbit resonates with Jupiter's.
generator:
  shape: belt
  count: 5000
  sized_for: 5000
  size: 3.6
  inner: 0.63
  even: true
  thickness: 0.03
  eccentricity: 0.05
  radius: 1.0e-7      # 30 km across
  max_radius: 1.0e-6
  mass: 1.4e-14
  speed: 0
planets: [jupiter, saturn]
epoch: 2025-01-01
collisions: planets
integrator: {tolerance: 1.0e-5}
dt: 200
steps: 300
view: {turn_with: jupiter, target: [0.7, 0, 0], distance: 15, yaw: -90, pitch: 65, body_scale: 5000, color: orbit, plots: true}
