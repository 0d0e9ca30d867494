format: 1
kind: fractal
title: Julia set
description: The point is the start, and c is a slider.
kernel: formula-julia.kernel
center: {re: "0", im: "0"}
span: "2.2"
max_iterations: 400
view: {palette: orchid, density: 1.6}
