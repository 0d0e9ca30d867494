format: 1
kind: asteroids
title: Spun until it sheds
description: Sunlight spins a rubble pile ever faster. It flattens, and rocks leave its equator.
generator: {shape: pile, count: 1800, sized_for: 1800, radius: 1, max_radius: 2.4, spin: 0.74}
gravity: {mutual: true}
forces: {spin_up: 0.03}
journal: [{step: 280, key: forces.spin_up, value: 0}]
restitution: 0.3
friction: 0.7
rolling_friction: 0.3
contacts: {overlap: 0.03}
dt: 0.04
steps: 290
view: {center: field, distance: 115, yaw: -70, pitch: 24, dust: 0.25, flashes: 0, sun: [0.85, 0.05, 0.5]}
