format: 1
kind: fractal
title: The whole set
description: Drag to pan, and turn the wheel to zoom at the cursor.
center: {re: "-0.743643887037", im: "0.131825904205"}
span: "2.8"
max_iterations: 1000
view: {palette: ember, density: 1.3, offset: 0.82}
