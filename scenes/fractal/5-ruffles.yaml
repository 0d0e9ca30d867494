format: 1
kind: fractal
title: Ruffles
description: A minibrot at 1e-24, in rings that repeat the way down to it.
center:  # the nucleus of a minibrot of period 662
  re: "-1.7497223503279458724267902794570126"
  im: "2.9346931662000177295954128103032089e-05"
span: "1.76e-24"
rotation: -91.5
view: {palette: rose, period: 1500, offset: 0.96, lines: 0.25, relief: 0.6}
