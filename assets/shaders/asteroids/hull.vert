// With hull.frag, finds how far the bodies reach in both directions of an axis.
layout(location = 0) in vec4 sphere;
layout(location = 2) in uvec4 tags;
layout(location = 4) in uvec4 motion;
uniform int axis;
uniform float side;  // of the map, in texels
flat out vec2 ball;  // its coordinate on the axis and its radius, in radii of the shaded region

void main() {
    vec3 at = ((sphere.xyz - eye) * per_distance - shaded.xyz) / shaded.w;
    at = axis == 0 ? at.yzx : axis == 1 ? at.zxy : at;
    ball = vec2(at.z, sphere.w * drawn_share(sphere, motion) * magnification * per_distance / shaded.w);
    gl_Position = radius_in_pixels(sphere, tags.x) > 0.0 ? vec4(at, 1.0) : nowhere;
    gl_PointSize = clamp(ball.y * side, 1.0, 63.0);
}
