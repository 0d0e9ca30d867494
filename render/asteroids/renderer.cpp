#include "render/asteroids/renderer.hpp"

#include <algorithm>
#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>

#include "compute/asteroids/records.h"

namespace triptych::asteroids {
namespace {

// Attribute locations.
constexpr GLuint sphere = 0;
constexpr GLuint corner_and_speed = 1;
constexpr GLuint id_and_hash = 2;

/// Shaders work relative to the eye and in units of the camera's distance, so floats suffice at any scale.
void set_camera(const Shader& shader, const Tableau& tableau, const OrbitCamera& camera, Size size) {
    const double far = 4 + 8 * tableau.extent / camera.distance;
    const glm::dmat4 projection =
        glm::perspective(glm::radians(OrbitCamera::field_of_view), size.aspect(), 0.01, 100 * far);
    shader.use();
    shader.set("to_clip", glm::mat4(projection * glm::lookAt(glm::dvec3(0), -camera.back(), camera.up())));
    shader.set("eye", glm::vec3(camera.eye() - tableau.anchor));
    shader.set("per_distance", 1 / camera.distance);
    shader.set("fade_range", tableau.extent / camera.distance);
}

void point_at_sprites(GLuint sprites) {
    glBindBuffer(GL_ARRAY_BUFFER, sprites);
    // NOLINTBEGIN(performance-no-int-to-ptr): OpenGL takes offsets as pointers
    glVertexAttribPointer(sphere, 4, GL_FLOAT, GL_FALSE, sizeof(Sprite), nullptr);
    glVertexAttribPointer(corner_and_speed, 4, GL_FLOAT, GL_FALSE, sizeof(Sprite),
                          reinterpret_cast<void*>(offsetof(Sprite, cell_corner)));
    glVertexAttribIPointer(id_and_hash, 2, GL_UNSIGNED_INT, sizeof(Sprite),
                           reinterpret_cast<void*>(offsetof(Sprite, id)));
    // NOLINTEND(performance-no-int-to-ptr)
    for (const GLuint attribute : {sphere, corner_and_speed, id_and_hash}) {
        glEnableVertexAttribArray(attribute);
        glVertexAttribDivisor(attribute, 1);
    }
}

void set_constant(GLuint attribute, glm::vec3 position, double last) {
    glVertexAttrib4f(attribute, position.x, position.y, position.z, static_cast<float>(last));
}

}  // namespace

void Renderer::draw(GLuint sprites, const Tableau& tableau, const Look& look, Size size) const {
    const OrbitCamera& camera = look.camera;
    glDepthMask(GL_TRUE);
    glClear(GL_DEPTH_BUFFER_BIT);
    draw_sky(camera, size);
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_BLEND);
    glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);

    set_camera(bodies_, tableau, camera, size);
    bodies_.set("camera_up", glm::vec3(camera.up()));
    bodies_.set("pixel", OrbitCamera::unit_height() / size.height);
    bodies_.set("least_pixels", std::clamp(40 / std::sqrt(static_cast<double>(tableau.bodies)), 0.75, 3.0));
    bodies_.set("tint", static_cast<int>(look.tint));
    bodies_.set("typical_speed", tableau.typical_speed);
    draw_planets(tableau, look);

    bodies_.set("is_planet", 0);
    bodies_.set("magnification", look.magnification);
    glBindVertexArray(sprite_attributes_.name());
    point_at_sprites(sprites);
    glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, static_cast<GLsizei>(tableau.bodies));

    set_camera(lines_, tableau, camera, size);
    draw_lines(tableau, look);
    glDisable(GL_DEPTH_TEST);
    glDisable(GL_BLEND);
}

void Renderer::draw_sky(const OrbitCamera& camera, Size size) const {
    const Shader& shader = sky_.begin(size.aspect());
    shader.set("forward", glm::vec3(-camera.back()));
    shader.set("right", glm::vec3(camera.right() * OrbitCamera::unit_height()));
    shader.set("up", glm::vec3(camera.up() * OrbitCamera::unit_height()));
    shader.set("pixel", OrbitCamera::unit_height() / size.height);
    sky_.draw();
}

void Renderer::draw_planets(const Tableau& tableau, const Look& look) const {
    glm::vec4 shadow_caster{};
    if (!tableau.planets.empty()) {
        const Planet& largest = *std::ranges::max_element(tableau.planets, {}, &Planet::radius);
        shadow_caster =
            glm::dvec4(largest.position - look.camera.eye(), largest.radius) / look.camera.distance;
    }
    bodies_.set("shadow_caster", shadow_caster);
    bodies_.set("is_planet", 1);
    bodies_.set("magnification", 1.0);
    glBindVertexArray(constant_attributes_.name());
    glVertexAttribI4ui(id_and_hash, 0, 0, 0, 0);
    for (const Planet& planet : tableau.planets) {
        set_constant(sphere, planet.position - tableau.anchor, planet.radius);
        glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    }
}

void Renderer::draw_lines(const Tableau& tableau, const Look& look) const {
    constexpr GLsizei cuboid_vertices = 24;
    glDepthMask(GL_FALSE);
    if (look.shows_cells) {
        lines_.set("size", glm::vec3(tableau.cell_size));
        lines_.set("is_cell", 1);
        glDrawArraysInstanced(GL_LINES, 0, cuboid_vertices, static_cast<GLsizei>(tableau.bodies));
    }
    glBindVertexArray(constant_attributes_.name());
    if (tableau.box) {
        lines_.set("size", glm::vec3(tableau.box->size));
        lines_.set("is_cell", 0);
        set_constant(corner_and_speed, tableau.box->corner - tableau.anchor, 0);
        glDrawArrays(GL_LINES, 0, cuboid_vertices);
    }
    glDepthMask(GL_TRUE);
}

}  // namespace triptych::asteroids
