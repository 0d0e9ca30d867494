format: 1
kind: fractal
title: The whole set
description: Hold the left button to zoom in at the cursor, and the right to zoom out.
center: {re: "-0.743643887037", im: "0.131825904205"}
span: "2.8"
view: {palette: ember, density: 1.3, offset: 0.82}
