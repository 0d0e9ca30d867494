format: 1
kind: fractal
title: Deep cubic
description: z³ + c at 1e-23, around a minibrot of period 558.
kernel: step-cubic.kernel
center:
  re: "0.145228340108715523421944299997932"
  im: "0.808725486959526481583576292700876"
span: "5.51e-24"
view: {palette: jade, period: 300, lines: 0.25}
