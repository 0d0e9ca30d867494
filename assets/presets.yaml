# The window's built-in presets, for each kind of scene.
asteroids:
  - {title: Billiard balls, description: Collisions lose no energy., collisions: bounce, restitution: 1}
  - {title: Rubble, description: "Collisions are soft, so the field cools and clumps.", collisions: bounce, restitution: 0.3}
  - {title: Accretion, description: Bodies stick together and show their size., collisions: merge, view.color: size}
  - {title: Thermal camera, description: Colour shows speed., view: {color: speed, cells: false, flashes: 0}}
  - {title: Inside the hash grid, description: Each body in its cell., view: {color: cell, cells: true, guides: true}}
  - {title: Photograph, description: Rock and nothing else., view: {color: rock, cells: false, guides: false, flashes: 1, exposure: 1}}
fractal:
  - {title: Soft, description: Wide bands with no shading., view: {density: 0.5, relief: 0, lines: 0}}
  - {title: Embossed, description: Deep relief., view: {density: 1, relief: 1, lines: 0}}
  - {title: Filaments, description: An outline shows the thinnest threads., view: {density: 0.4, relief: 0.2, lines: 1.5}}
  - {title: Busy, description: Narrow bands., view: {density: 4, relief: 0.5, lines: 0}}
circuit:
  - {title: Follow one token, description: One step a frame in one trial., steps_per_frame: 1, view: {sheet: 1, overlay: none, style: wires}}
  - {title: Fast forward, description: 200 steps a frame., steps_per_frame: 200}
  - {title: Where tokens gather, description: Their share of all trials on each cell., steps_per_frame: 20, view: {sheet: 1, overlay: occupancy}}
  - {title: Check the wiring, description: Marks wire that no token can reach., view: {sheet: 1, overlay: unreachable, style: cells}}
