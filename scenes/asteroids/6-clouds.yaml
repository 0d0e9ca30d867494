format: 1
kind: asteroids
title: Colliding clouds
description: Two clouds of rubble meet off centre. The colour shows how often each body was hit.
generator:
  {shape: clouds, count: 24000, sized_for: 24000, size: 60, offset: 0.7, approach: 5, speed: 0.1, radius: 0.42, max_radius: 3}
restitution: 0.6
dt: 0.1
steps: 300
view: {color: collisions, distance: 290, yaw: -80, pitch: 42, target: [0, 0, 0], plots: true}
