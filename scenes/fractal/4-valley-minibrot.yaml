format: 1
kind: fractal
title: A copy in the valley
description: A minibrot of period 60 among the seahorses.
center:  # the nucleus of a minibrot of period 60
  re: "-0.745737761075488"
  im: "0.10900312440172"
span: "2.68e-4"
rotation: -168.0
view: {palette: ember, period: 332, offset: 0.76, lines: 0.15, relief: 0.6}
