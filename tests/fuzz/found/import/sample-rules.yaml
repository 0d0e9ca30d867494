constants: {slip: 0.01}
conv: [{prev: 4, next: 3}]
rules: [{id: 0, probability: slip, rule: {prev: .../211/..., next: .../121/...}}]
