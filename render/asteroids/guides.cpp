#include "render/asteroids/guides.hpp"

#include <algorithm>
#include <glm/gtc/type_ptr.hpp>
#include <numbers>

namespace triptych::asteroids {
namespace {

using std::numbers::pi;

std::vector<glm::vec3> edges_of(const PassContext& pass, const Cuboid& cuboid) {
    std::vector<glm::vec3> ends;
    for (int axis = 0; axis < 3; ++axis) {
        for (int bits = 0; bits < 8; ++bits) {
            glm::dvec3 unit;
            for (int i = 0; i < 3; ++i) unit[(axis + i) % 3] = bits >> i & 1;
            ends.push_back(pass.eye_relative(cuboid.corner + unit * cuboid.size));
        }
    }
    return ends;
}

/// Points along an orbit. They crowd around the body, so that the line passes through it however close the
/// camera is.
std::vector<glm::vec3> points_on(const PassContext& pass, const DrawnOrbit& drawn) {
    constexpr int half = 200;
    const double e = drawn.orbit.eccentricity;
    const glm::dvec3 x = glm::make_vec3(drawn.orbit.in_space(1, 0).data());
    const glm::dvec3 y = glm::make_vec3(drawn.orbit.in_space(0, 1).data());
    const glm::dvec3 offset = drawn.body - drawn.centre;
    const double now = std::atan2(glm::dot(offset, y), glm::dot(offset, x));
    const double width = drawn.orbit.pericentre * (1 + e);
    const double farthest = 20 * std::max(glm::length(offset), pass.draw_list.extent);
    const double least_cosine = (width / farthest - 1) / std::max(e, 1e-9);
    const double end = least_cosine > -1 ? std::acos(std::min(least_cosine, 1.0)) : 2 * pi;
    const std::array ends{std::max(now - pi, -end), std::min(now + pi, end)};
    std::vector<glm::vec3> points;
    for (int i = -half; i <= half; ++i) {
        const double anomaly =
            std::lerp(now, ends.at(i < 0 ? 0 : 1), std::pow(std::abs(i) / double{half}, 3));
        const glm::dvec3 direction = std::cos(anomaly) * x + std::sin(anomaly) * y;
        points.push_back(pass.eye_relative(drawn.centre + direction * width / (1 + e * std::cos(anomaly))));
    }
    return points;
}

/// How strongly an orbit shows. A planet's fades as the planet grows on screen. Close to a planet that the
/// view moves with, all orbits around the Sun fade, since they are not the paths that are seen there.
float strength_of(const PassContext& pass, const DrawnOrbit& drawn) {
    const OrbitCamera& camera = pass.settings.camera;
    double strength =
        1 - glm::smoothstep(0.004, 0.02, drawn.radius / glm::distance(drawn.body, camera.eye()));
    if (pass.draw_list.is_centred && !drawn.is_around_planet)
        strength *= glm::smoothstep(0.03, 0.3, camera.distance / glm::distance(camera.target, drawn.centre));
    return static_cast<float>(strength);
}

/// Four arcs around the body, facing the eye.
std::vector<glm::vec3> reticle_of(const PassContext& pass, const Highlight& body) {
    const OrbitCamera& camera = pass.settings.camera;
    const double radius = pass.reticle_radius();
    std::vector<glm::vec3> ends;
    for (int segment = 0; segment < 48; ++segment) {
        for (int end = 0; end < 2 && segment % 12 >= 3 && segment % 12 < 9; ++end) {
            const double angle = (segment + end) * pi / 24;
            ends.push_back(pass.eye_relative(
                body.position + radius * (std::cos(angle) * camera.right() + std::sin(angle) * camera.up())));
        }
    }
    return ends;
}

}  // namespace

void Guides::draw(const PassContext& pass, GLuint sprites) const {
    const DrawList& draw_list = pass.draw_list;
    glLineWidth(static_cast<float>(std::max(pass.supersampling(), std::floor(pass.size.height / 1080.0))));
    if (pass.settings.shows_cells) {
        pass.prepare(cells_);
        cells_.set("size", glm::vec3(draw_list.cell_size));
        glBindVertexArray(cell_attributes_.name());
        bind_sprite_attributes(sprites, true);
        glDrawArraysInstanced(GL_LINES, 0, 24, static_cast<GLsizei>(draw_list.bodies));
    }

    pass.prepare(lines_);
    if (pass.settings.shows_guides) {
        if (draw_list.box) draw_lines(GL_LINES, edges_of(pass, *draw_list.box), {0.55, 0.65, 0.85, 0.55});
        for (const DrawnOrbit& drawn : draw_list.orbits) {
            const float strength = strength_of(pass, drawn);
            if (strength > 0)
                draw_lines(GL_LINE_STRIP, points_on(pass, drawn),
                           drawn.colour * glm::vec4(1, 1, 1, strength));
        }
    }
    for (const Trail& trail : draw_list.trails) {
        std::vector<glm::vec3> points;
        points.reserve(trail.points.size());
        for (const glm::dvec3& point : trail.points) points.push_back(pass.eye_relative(point));
        draw_lines(GL_LINE_STRIP, points, trail.colour, true);
    }
    if (!draw_list.selected) return;
    if (draw_list.selected->is_cell_used || pass.settings.shows_cells) {
        const Cuboid& cell = draw_list.selected->cell;
        draw_lines(GL_LINES, edges_of(pass, cell), {0.35, 0.95, 0.6, 0.8});
        draw_lines(GL_LINES, edges_of(pass, {cell.corner - cell.size, 3.0 * cell.size}),
                   {0.35, 0.95, 0.6, 0.3});
    }
    glDisable(GL_DEPTH_TEST);
    draw_lines(GL_LINES, reticle_of(pass, *draw_list.selected), {1, 0.75, 0.3, 1});
    glEnable(GL_DEPTH_TEST);
}

void Guides::draw_lines(GLenum mode, std::span<const glm::vec3> points, glm::vec4 colour, bool fades) const {
    lines_.set("fading", fades ? 1 / static_cast<double>(points.size()) : 0);
    lines_.set("line_colour", colour);
    glBindVertexArray(line_attributes_.name());
    glBindBuffer(GL_ARRAY_BUFFER, points_.name());
    glBufferData(GL_ARRAY_BUFFER, static_cast<GLsizeiptr>(points.size_bytes()), points.data(),
                 GL_STREAM_DRAW);
    glVertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, 0, nullptr);
    glEnableVertexAttribArray(0);
    glDrawArrays(mode, 0, static_cast<GLsizei>(points.size()));
}

}  // namespace triptych::asteroids
