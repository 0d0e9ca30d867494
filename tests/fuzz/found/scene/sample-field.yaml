format: 1
kind: asteroids
generator: {count: 5, speed: &s 1e-3}
bodies: b.csv
title: "a\tb"
launches: [{step: 1, position: [0, 0, 1], velocity: [*s, 0, 0], radius: 1, mass: 2}]
keyframes:
  - {step: 0, view: {yaw: 0, distance: 3}, max_rounds: 2}
  - {step: 9, ease: true, view.distance: 30, view.target: [1, 2, 3], view.color: size, max_rounds: 9}
journal: [{step: 2, key: dt, value: 0.5}]
inputs: [{name: b.csv, sha256: "0", text: "x,y\n"}]
