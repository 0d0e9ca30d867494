# Palettes of the Mandelbrot world: sRGB colours, evenly spaced around a loop.
ember: ["0a0c2a", "173a7a", "3f8fd0", "d8f0f4", "ffd36b", "f07a1e", "8c1d30", "2a0f30"]
lagoon: ["04141f", "06405a", "0f8b94", "7fdcc0", "fbf6dc", "f2a977", "b04a62", "321c48"]
orchid: ["120824", "43197a", "9a3cc0", "f58cc4", "fff0dc", "8fd0ee", "3468b8", "141f58"]
brass: ["0e0a06", "4a2a10", "a8691e", "f0c060", "fff6dc", "b9b0a0", "4d5560", "1a1e26"]
silver: ["0c0c0e", "55575c", "c4c6ca", "fafafa", "a2a4a8", "3c3e42"]
