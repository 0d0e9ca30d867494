# Saved by Triptych, which keeps no comments.
format: 1
kind: circuit
rules: [base]
seed: 7
trials: 3
view.trial: 2
steps: 30
space:
  origin: [-5, 0]
  picture: |
    B112112111B
    ...........
    11211111121
