#include "render/asteroids/pass_context.hpp"

#include <algorithm>
#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>
#include <glm/gtc/type_ptr.hpp>

namespace triptych::asteroids {
namespace {

constexpr float sun_map_depth = 4;  // as in common.glsl

void prepare_shadows(const PassContext& pass, const Shader& shader) {
    shader.set("sun_map", sun_map_unit);
    shader.set("hull_map", hull_map_unit);
    const Ball ball = pass.shaded();
    const glm::vec3 centre = pass.eye_relative(ball.centre);
    const auto radius = static_cast<float>(ball.radius / pass.settings.camera.distance);
    shader.set("shaded", glm::vec4(centre, radius));
    if (radius == 0) return;
    const glm::vec4 sun = pass.sun();
    glm::vec3 to_sun = glm::vec3(sun) - sun.w * centre;
    to_sun = glm::length(to_sun) > 0 ? glm::normalize(to_sun) : glm::vec3(0, 0, 1);
    const glm::vec3 up = std::abs(to_sun.z) < 0.99F ? glm::vec3(0, 0, 1) : glm::vec3(1, 0, 0);
    shader.set("to_sun_map",
               glm::ortho(-radius, radius, -radius, radius, -sun_map_depth * radius, sun_map_depth * radius) *
                   glm::lookAt(centre, centre - to_sun, up));
}

}  // namespace

glm::vec3 PassContext::eye_relative(const glm::dvec3& position) const {
    return (position - settings.camera.target) / settings.camera.distance - settings.camera.back();
}

glm::mat4 PassContext::to_view() const {
    return glm::lookAt(glm::dvec3(0), -settings.camera.back(), settings.camera.up());
}

glm::dvec3 PassContext::to_region() const {
    const OrbitCamera& camera = settings.camera;
    return (region.right() * camera.right() + region.up() * camera.up()) * OrbitCamera::unit_height() -
           camera.back();
}

double PassContext::reticle_radius() const {
    const Highlight body = draw_list.selected.value_or(Highlight{});
    return 1.3 * body.radius * (draw_list.is_globe(body.id) ? 1 : settings.magnification) +
           9 * supersampling() * pixel() * glm::distance(body.position, settings.camera.eye());
}

glm::vec4 PassContext::sun() const {
    const auto star = std::ranges::find_if(draw_list.globes, &Globe::is_star);
    return star != draw_list.globes.end() ? glm::vec4(eye_relative(star->position), 1)
                                          : glm::vec4(settings.to_sun, 0);
}

Ball PassContext::shaded() const {
    if (!draw_list.bulk) return {};
    const double grain = draw_list.typical_radius * settings.magnification;
    Ball ball{draw_list.bulk->centre, 1.8 * draw_list.bulk->radius + 4 * grain};
    const double in_view = std::max(0.8 * settings.camera.distance, 24 * grain);
    if (in_view < ball.radius) ball = {settings.camera.target, in_view};
    // Sizes change in steps, so that the shadows of a pile at rest do not shimmer.
    ball.radius = std::exp2(std::ceil(4 * std::log2(ball.radius)) / 4);
    return ball;
}

void PassContext::prepare(const Shader& shader) const {
    const OrbitCamera& camera = settings.camera;
    // Near enough to fly between the bodies, and far enough for 24 bits of depth.
    const double near =
        std::clamp(0.4 * draw_list.typical_radius * settings.magnification / camera.distance, 2e-4, 0.01);
    glm::dmat4 projection = glm::tweakedInfinitePerspective(glm::radians(OrbitCamera::field_of_view),
                                                            region.size.aspect(), near, 1e-6);
    for (const auto& [axis, offset] : {std::pair{0, region.right()}, {1, region.up()}}) {
        projection[axis][axis] /= region.height();
        projection[2][axis] = projection[axis][axis] * offset * OrbitCamera::unit_height();
    }
    shader.use();
    shader.set("to_clip", glm::mat4(projection) * to_view());
    shader.set("eye", glm::vec3(camera.target - draw_list.anchor + camera.distance * camera.back()));
    shader.set("per_distance", 1 / camera.distance);
    shader.set("fade_range", draw_list.extent / camera.distance);
    shader.set("pixel", pixel());
    shader.set("supersampling", supersampling());
    shader.set("clip_scale", glm::vec2(projection[0][0], projection[1][1]));
    shader.set("view_axis", glm::vec3(glm::normalize(to_region())));
    // Away from the view's centre, the same length takes up a smaller angle.
    const double half_diagonal =
        0.5 * OrbitCamera::unit_height() * region.height() * std::hypot(1.0, region.size.aspect());
    shader.set("half_diagonal", region.is_whole() ? std::atan(half_diagonal) : half_diagonal);
    shader.set("exposure", settings.exposure);
    shader.set("sun", sun());
    prepare_shadows(*this, shader);

    Globe caster;
    for (const Globe& globe : draw_list.globes) {
        if (!globe.is_star && globe.radius > caster.radius) caster = globe;
    }
    shader.set("caster", glm::vec4(eye_relative(caster.position), caster.radius / camera.distance));
    shader.set("caster_colour", caster.colour * caster.colour);

    shader.set("step", static_cast<int>(draw_list.step % 65'536));
    shader.set("magnification", settings.magnification);
    shader.set("tint", static_cast<int>(settings.tint));
    shader.set("typical", glm::vec3(draw_list.typical_speed, draw_list.typical_radius,
                                    std::max(draw_list.hits_per_body, 0.7)));
    shader.set("typical_motion", glm::vec2(draw_list.typical_spin, draw_list.typical_stress));
    shader.set("plumpness", draw_list.is_rubble ? 1.16 : 1.0);
    shader.set("hub", glm::vec4(glm::make_vec3(draw_list.hub.position) - draw_list.anchor,
                                draw_list.hub.gm / std::pow(draw_list.typical_speed, 2)));
    shader.set("first_planet", static_cast<int>(draw_list.first_planet));
    shader.set("first_added", static_cast<int>(draw_list.first_added));
    shader.set("globe_mask", static_cast<int>(draw_list.globe_mask));
    const Cuboid cell =
        draw_list.selected && draw_list.selected->is_cell_used ? draw_list.selected->cell : Cuboid{};
    shader.set("selected", draw_list.selected ? static_cast<int>(draw_list.selected->id) : -1);
    shader.set("neighbourhood_centre", glm::vec3(cell.corner + 0.5 * cell.size - draw_list.anchor));
    shader.set("neighbourhood_reach", glm::vec3(1.5 * cell.size));
}

void bind_sprite_attributes(GLuint sprites, bool per_instance) {
    glBindBuffer(GL_ARRAY_BUFFER, sprites);
    glVertexAttribPointer(0, 4, GL_FLOAT, GL_FALSE, sizeof(Sprite), nullptr);
    glVertexAttribPointer(1, 4, GL_FLOAT, GL_FALSE, sizeof(Sprite),
                          buffer_offset(offsetof(Sprite, cell_corner)));
    glVertexAttribIPointer(2, 4, GL_UNSIGNED_INT, sizeof(Sprite), buffer_offset(offsetof(Sprite, id)));
    glVertexAttribIPointer(4, 4, GL_UNSIGNED_INT, sizeof(Sprite), buffer_offset(offsetof(Sprite, turn)));
    for (const GLuint attribute : {0U, 1U, 2U, 4U}) {
        glEnableVertexAttribArray(attribute);
        glVertexAttribDivisor(attribute, per_instance ? 1 : 0);
    }
}

void capture_points(const GlBuffer& to, const std::function<void()>& draw) {
    glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, to.name());
    glEnable(GL_RASTERIZER_DISCARD);
    glBeginTransformFeedback(GL_POINTS);
    draw();
    glEndTransformFeedback();
    glDisable(GL_RASTERIZER_DISCARD);
    glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, 0);
}

}  // namespace triptych::asteroids
