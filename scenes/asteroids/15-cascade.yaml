format: 1
kind: asteroids
title: Collisional cascade
description: Two swarms of boulders meet. They shatter, and their fragments break more.
generator:
  {shape: clouds, count: 160, sized_for: 160, size: 42, offset: 0.3, approach: 12, speed: 0.6, radius: 2.4, max_radius: 9}
collisions: fragment
fragments: {strength: 5, budget: 4000, per_impact: 24, min_radius: 0.5}
gravity: {constant: 0.01}
restitution: 0.5
dt: 0.06
steps: 220
view: {target: [0, 0, 0], distance: 190, yaw: -76, pitch: 20, dust: 0.5, sun: [0.8, -0.25, 0.5]}
