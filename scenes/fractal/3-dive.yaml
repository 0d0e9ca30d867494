format: 1
kind: fractal
title: Spiral dive
description: Zooms into a spiral for as long as double precision lasts.
center: {re: "-0.77568376800905379747", im: "0.13646736829469012473"}
span: "0.004"
max_iterations: 6000
zoom_per_step: 1.015
play: true
view: {palette: lagoon, density: 1.6, offset: 0.3}
