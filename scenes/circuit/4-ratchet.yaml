format: 1
kind: circuit
title: Ratchet
description: A plain wire, a ratchet that lets tokens by, and one that bars them.
constants: {feed: 0.01}
rules: [base]
events:
  # Tokens enter all three wires on the left, and leave on the right if they get there.
  - {name: plain input, cell: [0, 0], state: 1, write_state: 2, probability: feed}
  - {name: plain output, cell: [20, 0], state: 2, write_state: 1}
  - {name: forward input, cell: [0, 5], state: 1, write_state: 2, probability: feed}
  - {name: forward output, cell: [20, 5], state: 2, write_state: 1}
  - {name: backward input, cell: [0, 10], state: 1, write_state: 2, probability: feed}
  - {name: backward output, cell: [20, 10], state: 2, write_state: 1}
global_probability: 0.5
trials: 100
steps: 1000
# A ratchet is a crossing and then a cell with a stub on one side. A token can land on that cell by
# a jump over the crossing, and step off it, but it cannot step onto it. The middle wire's ratchet
# points right, and the bottom wire's left, so loading warns that its output can never fire.
space:
  picture: |
    1111111111111111111111
    ......................
    ......................
    ......................
    ..........11..........
    1111111111111111111111
    ..........1...........
    ......................
    ......................
    ...........1..........
    1111111111111111111111
    ..........11..........
