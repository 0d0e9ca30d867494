format: 1
kind: fractal
title: Hybrid
description: Mandelbrot and Burning Ship steps in turn, at 1e-27. The skew undoes a stretch of 800 to 1.
kernel: step-hybrid.kernel
center:
  re: "-1.7495004895876676120983103808940098413257"
  im: "0.0011585446624630644218962295138801146936493"
span: "4.54e-28"
skew: [0.141357, 1.72202, 1.72202, 28.052]
view: {palette: orchid, period: 400, lines: 0.25}
