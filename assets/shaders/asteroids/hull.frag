// A ball's two surfaces, of which blending keeps the outermost.
flat in vec2 ball;
out vec4 fragment;

void main() {
    vec2 disc = 2.0 * gl_PointCoord - 1.0;
    float squared = dot(disc, disc);
    fragment = vec4(squared > 1.0 ? vec2(-1.0) : vec2(ball.x, -ball.x) + 0.7 * ball.y * sqrt(1.0 - squared), 0.0, 0.0);
}
