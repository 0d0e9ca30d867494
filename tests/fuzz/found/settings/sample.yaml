format: 1
maximised: false
panel_zoom: 1.125
picture_height: 2160
supersampling: 2
bits: 16
fps: 60
window: [1300, 800]
film_size: [1280, 720]
film_extension: .webm
film_folder: ""
recent:
  - "/scenes/my ring.yaml"
  - "/scenes/回路.yaml"
