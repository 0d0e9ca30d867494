format: 1
kind: asteroids
title: Hard-sphere gas
description: Coloured by speed. Lower the restitution, and it cools and clumps.
generator: {count: 8000, sized_for: 8000, radius: 1, speed: 1}
box: {min: [0, 0, 0], max: [120, 80, 60], boundary: walls}
dt: 0.2
steps: 100
view: {color: speed, flashes: 0, plots: true, distance: 215, yaw: -62, pitch: 20, target: [60, 40, 23]}
