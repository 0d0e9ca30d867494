format: 1
kind: fractal
title: Deep ship
description: The Burning Ship at 1e-30, on the way to a mini of period 162.
kernel: step-ship.kernel
center:
  re: "-1.777031837097089641336538067617914070724156"
  im: "0.03974058883754804863651465878812483837446299"
span: "9.42e-31"
skew: [1.00668, -0.125451, -0.125451, 1.009]
view: {palette: ember, period: 120, lines: 0.25}
