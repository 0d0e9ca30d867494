// A star for each vertex, crowded towards the galaxy's band.
out vec3 glow;
out vec2 corner;

void main() {
    vec3 coarse = scatter(uint(3 * gl_VertexID));
    vec3 traits = scatter(uint(3 * gl_VertexID + 1));
    vec2 coordinates = coarse.xy + scatter(uint(3 * gl_VertexID + 2)).xy / 1023.0;
    float height = (2.0 * coordinates.x - 1.0) * (traits.z < 0.45 ? 0.3 * coarse.z : 1.0);
    vec3 pole = normalize(vec3(0.55, 0.42, 0.72));
    vec3 first = normalize(cross(pole, vec3(0.0, 0.0, 1.0)));
    float angle = 6.2832 * coordinates.y;
    vec3 ray = height * pole + sqrt(max(1.0 - height * height, 0.0)) * (cos(angle) * first + sin(angle) * cross(pole, first));
    gl_Position = to_clip * vec4(ray, 0.0);
    gl_Position.z = 0.0;
    corner = vec2(0.0);

    float brightness = 0.07 + 0.3 * pow(traits.x, 5.0) + 0.9 * pow(traits.x, 90.0);
    float width = (0.0011 + 0.0016 * brightness) / pixel;
    gl_PointSize = 2.0 * clamp(width, 1.3, 120.0);
    glow = mix(vec3(0.65, 0.78, 1.0), vec3(1.0, 0.84, 0.66), traits.y) * brightness * min(width / 1.3, 1.0) * sqrt(exposure);
}
