format: 1
kind: asteroids
title: Inside the Roche limit
description: A planet's tides stretch a rubble pile, and tear it into the start of a ring.
generator:
  {shape: pile, count: 1800, sized_for: 1800, radius: 1, max_radius: 2.4, center: [440, 0, 0], velocity: [0, 202.3, 0],
   spin: 0.46}
attractors: [{gm: 1.8e7, radius: 260, color: [0.8, 0.66, 0.5]}]
gravity: {mutual: true}
restitution: 0.3
friction: 0.4
contacts: {overlap: 0.03}
dt: 0.03
steps: 190
view: {center: field, turn_with: field, distance: 190, yaw: -32, pitch: 22, dust: 0.3, flashes: 0,
       sun: [0.3, 0.6, 0.74]}
