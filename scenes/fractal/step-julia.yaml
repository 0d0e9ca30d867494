format: 1
kind: fractal
title: Deep Julia set
description: At 1e-20 around the critical point of the Julia set of i, where pixels come within 1e-40 of each other.
kernel: step-julia.kernel
center:
  re: "0"
  im: "0"
span: "1e-20"
view: {palette: daylight, period: 24, lines: 0.5}
