format: 1
kind: fractal
title: Newton's method
description: Which root of z^n = 1 each start leads to, and how soon.
kernel: formula-newton.kernel
center: {re: "0", im: "0"}
span: "2.6"
max_iterations: 2000
view: {palette: lagoon, relief: 0, offset: 0.03}
