format: 1
kind: fractal
center: {re: "-0.75", im: 1e-9}
kernel: {source: "fn escape(x: f64, y: f64, m: u32) { 1 }"}
view.colours: ["ff0000", "#00ff00"]
keyframes: [{step: 1, span: 3, params.c: [0, 1]}, {step: 8, span: 1e-400, center: {re: -1.25, im: 0}, params: {c: [1, 0]}}]
