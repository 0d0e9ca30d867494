// Passes on the sprites that cull.vert accepts, for transform feedback to capture.
layout(points) in;
layout(points, max_vertices = 1) out;
in vec4 given_sphere[], given_corner_and_speed[];
flat in uvec4 given_tags[], given_motion[];
flat in int passes[];
out vec4 kept_sphere, kept_corner_and_speed;
flat out uvec4 kept_tags, kept_motion;

void main() {
    if (passes[0] == 0) return;
    kept_sphere = given_sphere[0];
    kept_corner_and_speed = given_corner_and_speed[0];
    kept_tags = given_tags[0];
    kept_motion = given_motion[0];
    EmitVertex();
}
