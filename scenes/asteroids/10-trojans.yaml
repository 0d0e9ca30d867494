format: 1
kind: asteroids
title: Trojans and Hildas
description: In a view that turns with Jupiter, Trojans form two swarms and Hildas a triangle.
generator:
  shape: belt
  count: 12000
  sized_for: 12000
  size: 3.1
  inner: 0.7
  resonances: {"1:1": 0.3, "3:2": 0.35}
  thickness: 0.12
  eccentricity: 0.06
  radius: 1.0e-7      # 30 km across
  max_radius: 1.0e-6
  mass: 1.4e-14
  speed: 0
planets: [jupiter]
epoch: 2025-01-01
collisions: planets
dt: 12
steps: 100
view: {turn_with: jupiter, target: [0.4, 0, 0], distance: 17, yaw: -90, pitch: 72, body_scale: 5000, color: orbit, select: 8, trail_time: 8700}
