format: 1
kind: fractal
title: Rosette
description: At 1e-30, a Julia set folded four times around the next minibrot.
center:  # the nucleus of a minibrot of period 1093
  re: "-1.768778819436466844637835235445309926992126526"
  im: "0.001738991386544208062930698096382044608629585849"
span: "7.57e-31"
rotation: 15.8
view: {palette: jade, period: 279, offset: 0.06, lines: 0.25, relief: 0.6}
