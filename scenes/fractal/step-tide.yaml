format: 1
kind: fractal
title: Tide
description: A quotient with a conjugate in it, at 1e-13, around a mini of period 55.
kernel: step-tide.kernel
center:
  re: "-0.0407211407765608043228"
  im: "0.902574482295010570047"
span: "1.6e-13"
skew: [1.04746, -0.0713237, -0.0713237, 0.959546]
view: {palette: brass, period: 100, lines: 0.25}
