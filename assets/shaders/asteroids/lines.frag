// Lines in the colour that the vertex shader gives them.
in vec4 colour;
out vec4 fragment;

void main() {
    fragment = colour;
}
