- coord: {x: -1, y: 2}
  value: 1
- {coord: {x: 3, y: 2}, value: -1}
