# Saved by Triptych, which keeps no comments.
format: 1
kind: fractal
center.re: -1.25
center.im: 0.02
span: 0.9
rotation: 30
max_iterations: 60
view.colours: ["102040", "ffd36b"]
steps: 5
