note: The later items restate two rotations of the first.
rules:
- {id: 0, symmetry: rotations, rule: {prev: .../211/..., next: .../121/...}}
- {id: 1, probability: 0.5, rule: {prev: .../112/..., next: .../121/...}}
- {id: 3, probability: 0.25, rule: {prev: .../211/..., next: .../121/...}}
