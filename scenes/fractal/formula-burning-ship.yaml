format: 1
kind: fractal
title: Burning Ship
description: The largest ship of the armada, drawn by a whole main function.
kernel: formula-burning-ship.kernel
center: {re: "-1.762", im: "0.033"}
span: "0.1"
max_iterations: 300
view: {palette: ember, density: 1.5, offset: 0.55}
