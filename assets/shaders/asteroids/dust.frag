// A ragged cloud, or a grain.
uniform sampler2D billows;
flat in vec4 colour;
flat in vec3 wisps;  // a place in the noise, and 1 for a cloud
in vec2 corner;
out vec4 fragment;

void main() {
    float rim = max(1.0 - dot(corner, corner), 0.0);
    float thickness = max(rim + 1.6 * textureLod(billows, 0.33 * corner + wisps.xy, 0.0).r - 1.0, 0.0);
    fragment = colour * mix(min(2.0 * rim, 1.0), 1.4 * rim * thickness, wisps.z);
}
