format: 1
kind: asteroids
title: Cooling granular gas
description: Each bounce loses energy. The gas cools by Haff's law, and then gathers into clumps and streams.
generator: {count: 16000, sized_for: 16000, radius: 1, speed: 4}
box: {min: [0, 0, 0], max: [300, 190, 10], boundary: periodic}
restitution: 0.6
dt: 0.25
steps: 600
view: {color: collisions, flashes: 0, distance: 330, yaw: -90, pitch: 62, target: [150, 88, 5], plots: true}
