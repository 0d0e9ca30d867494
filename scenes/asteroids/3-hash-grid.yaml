format: 1
kind: asteroids
title: The hash grid
description: Each body wears the colour of its hash index, inside its grid cell.
generator: {count: 160, sized_for: 160, radius: 1, max_radius: 2.4, speed: 1}
box: {min: [0, 0, 0], max: [72, 48, 36], boundary: periodic}
grid: {cell_size: 6}
dt: 0.1
steps: 100
view: {color: cell, cells: true, distance: 128, yaw: -64, pitch: 20, target: [36, 24, 14]}
