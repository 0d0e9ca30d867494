format: 1
kind: asteroids
title: The belt and Jupiter
description: A main belt among the real planets. In time, Jupiter raises the eccentricities at its resonances.
generator:
  shape: belt
  count: 30000
  sized_for: 30000
  size: 3.6
  inner: 0.56
  thickness: 0.1
  eccentricity: 0.05
  radius: 1.0e-7      # 30 km across
  max_radius: 3.0e-6
  mass: 1.4e-14
  speed: 0
planets: [earth, mars, jupiter]
epoch: 2025-01-01
collisions: off
dt: 3
steps: 100
view: {target: [0, 0, -0.3], distance: 15, yaw: -150, pitch: 30, body_scale: 2000, plots: true}
