format: 1
kind: fractal
title: Seahorse valley
description: The cleft between the main cardioid and the largest disc.
center: {re: "-0.7453", im: "0.1127"}
span: "0.0062"
max_iterations: 2000
view: {palette: ember, density: 1.4, offset: 0.1}
