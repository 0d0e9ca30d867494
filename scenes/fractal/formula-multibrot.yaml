format: 1
kind: fractal
title: Multibrot
description: z to any power, plus c.
kernel: formula-multibrot.kernel
center: {re: "0", im: "0"}
span: "2.5"
max_iterations: 100
view: {palette: brass, density: 1.3}
