format: 1
kind: asteroids
title: The Kirkwood gaps
description: Jupiter opens a gap in an even belt at the 2:1 resonance, and later splits it at 3:1.
generator:
  shape: belt
  count: 5000
  sized_for: 5000
  size: 3.6
  inner: 0.63
  even: true
  thickness: 0.02
  eccentricity: 0.008
  radius: 1.0e-7      # 30 km across
  max_radius: 1.0e-6
  mass: 1.4e-14
  speed: 0
planets: [jupiter, saturn]
epoch: 2025-01-01
collisions: planets
integrator: {tolerance: 1.0e-5}
dt: 4332.6            # one orbit of Jupiter, so that it seems to stand still
steps: 100
view: {turn_with: jupiter, target: [0.8, 0, 0], distance: 16, yaw: -90, pitch: 85, body_scale: 5000, color: orbit, plots: true}
