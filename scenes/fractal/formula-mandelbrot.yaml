format: 1
kind: fractal
title: Mandelbrot, as a formula
description: The shortest formula, to start your own from.
kernel: formula-mandelbrot.kernel
center: {re: "-0.6", im: "0"}
span: "2.5"
max_iterations: 300
view: {palette: lagoon, density: 2}
