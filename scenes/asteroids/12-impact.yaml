format: 1
kind: asteroids
title: Impact on a rubble pile
description: A rock digs a crater, and the debris falls back. Press L and click to throw another.
generator: {shape: pile, count: 6000, sized_for: 2500, radius: 1, max_radius: 4.4, axes: [1.25, 1, 0.9], spin: 0.06}
gravity: {mutual: true}
launches: [{step: 25, position: [112, -26, 90], velocity: [-255, 58, -200], radius: 4.2, mass: 120}]
restitution: 0.75
friction: 0.35
rolling_friction: 0.1
contacts: {overlap: 0.03}
dt: 0.012
steps: 135
view: {center: field, target: [14, 0, 11], distance: 145, dust: 0.55, yaw: -78, pitch: 14, sun: [0.85, 0.12, 0.5]}
