format: 1
rules:
  - {id: 0, symmetry: rotations, probability: &p 0.5, rule: {prev: .../211/..., next: .../121/...}}
  - id: 9
    probability: *p
    rule:
      prev: [{coord: {x: -1, y: -1}, state: 0}, {coord: {x: 0, y: 0}, state: 2}, {x: 1, y: 1, state: -1}]
      next: [{coord: {x: -1, y: -1}, state: 0}, {coord: {x: 0, y: 0}, state: 1}, {x: 1, y: 1, state: -1}]
