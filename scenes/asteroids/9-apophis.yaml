format: 1
kind: asteroids
title: Apophis in 2029
description: On 13 April a rock 340 m across passes the Earth, ten times closer than the Moon.
catalog: apophis.csv   # orbit solution 199 of NASA's Jet Propulsion Laboratory, from its Small-Body Database
planets: [mercury, venus, earth, moon, mars, jupiter, saturn, uranus, neptune]
epoch: 2029-04-13.84
forces: {relativity: true}
collisions: planets
dt: 0.0003             # 26 seconds
steps: 300
view: {center: earth, select: 0, distance: 0.0009, yaw: 70, pitch: 32, trail_time: 1, approaches: true}
