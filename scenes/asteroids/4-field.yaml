format: 1
kind: asteroids
title: Through the field
description: Fly with W, A, S and D, drag to look around, and press L to throw a rock.
generator: {count: 8000, sized_for: 8000, radius: 0.35, max_radius: 14, size_exponent: 1.9, speed: 0.6, seed: 4}
box: {min: [-200, -200, -45], max: [200, 200, 45], boundary: walls}
dt: 0.1
steps: 100
view: {camera: fly, target: [0, 0, 0], distance: 70, yaw: -125, pitch: 4, guides: false, sun: [0.62, -0.6, 0.45]}
