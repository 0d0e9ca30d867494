# Saved by Triptych, which keeps no comments.
format: 1
kind: asteroids
bodies: asteroids-1.csv
restitution: 0.5
view.color: speed
view.flashes: 0
view.distance: 14
steps: 20
keyframes:
  - {step: 0, view.yaw: 0}
  - {step: 40, ease: true, view.yaw: 80, dt: 0.2}
