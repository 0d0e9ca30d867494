# The rules of Brownian circuits. Rows run top to bottom: . vacant, 1 wire, 2 token, B recycle bin.
# Each shape stands for its four rotations, which take the ids that follow its own.
format: 1
rules:
  - id: 0     # step along a straight wire
    symmetry: rotations
    rule: {prev: .../211/..., next: .../121/...}
  - id: 4     # jump over a crossing
    symmetry: rotations
    rule: {prev: .1./211/.1., next: .1./112/.1.}
  - id: 8     # C-Join: two adjacent tokens go to the opposite arms together
    symmetry: rotations
    rule: {prev: .2./2.1/.1., next: .1./1.2/.2.}
  - id: 12    # jump past one bystander
    symmetry: rotations
    rule: {prev: .2./112/.1., next: .1./112/.2.}
  - id: 16    # jump between two bystanders
    symmetry: rotations
    rule: {prev: .2./112/.2., next: .2./211/.2.}
  - id: 1012  # a bin gives a token, two cells from itself
    symmetry: rotations
    rule: {prev: .../11B/..., next: .../21B/...}
  - id: 1112  # and takes one back
    symmetry: rotations
    rule: {prev: .../21B/..., next: .../11B/...}
