#include "render/asteroids/renderer.hpp"

#include <algorithm>
#include <glm/gtc/type_ptr.hpp>

#include "render/asteroids/labels.hpp"

namespace triptych::asteroids {

void Renderer::draw(GLuint sprites, const DrawList& draw_list, const RenderSettings& settings,
                    const TileRegion& region) {
    const Size size = region.size;
    GLint canvas = 0;
    glGetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &canvas);
    if (!sky_) sky_.emplace();
    if (!shadows_) shadows_.emplace();
    const PassContext pass{draw_list, settings, region};
    shadows_->update(pass, sprites);
    const bool is_ring = draw_list.shear_shift && settings.shows_images;
    if (is_ring && !ring_plane_) ring_plane_.emplace();
    if (is_ring) ring_plane_->update(pass, sprites);
    if (settings.is_smooth && (!samples_ || !samples_->suits(size, region.bits)))
        samples_.emplace(size, region.bits);
    const bool is_smooth = settings.is_smooth && samples_->is_usable();
    is_smooth ? samples_->bind() : glBindFramebuffer(GL_FRAMEBUFFER, static_cast<GLuint>(canvas));
    glViewport(0, 0, size.width, size.height);

    glEnable(GL_PROGRAM_POINT_SIZE);
    glDepthMask(GL_TRUE);
    glClear(GL_DEPTH_BUFFER_BIT);
    // A sky that spun behind a turning view would only distract.
    RenderSettings unturned = settings;
    unturned.camera.yaw -= draw_list.turn;
    sky_->draw({draw_list, unturned, region});
    glEnable(GL_DEPTH_TEST);
    is_ring ? draw_ring(pass, sprites) : draw_bodies(pass, sprites);

    glEnable(GL_BLEND);
    glDepthMask(GL_FALSE);
    globes_.draw_rings(pass);
    guides_.draw(pass, sprites);
    dust_.draw(pass);
    glBlendFunc(GL_ONE_MINUS_DST_COLOR, GL_ONE);  // adds light, and levels off towards white
    draw_flashes(pass, sprites);
    sky_->draw_glare(pass);
    glDisable(GL_DEPTH_TEST);
    glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    draw_labels(pass, sprites, lettering_);

    glDepthMask(GL_TRUE);
    glDisable(GL_BLEND);
    glDisable(GL_PROGRAM_POINT_SIZE);
    if (is_smooth) samples_->resolve_into(static_cast<GLuint>(canvas));
}

void Renderer::draw_bodies(const PassContext& pass, GLuint sprites) {
    const double mesh_pixels = rocks_.draw(pass, sprites);
    globes_.draw(pass);
    glEnable(GL_BLEND);
    glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    draw_floor(pass);
    draw_impostors(pass, sprites, mesh_pixels);
    glDisable(GL_BLEND);
}

void Renderer::draw_primary(const PassContext& pass) {
    if (!pass.draw_list.primary) return;
    // It is shrunk towards the eye, where the depth buffer can tell its two sides apart.
    const OrbitCamera& camera = pass.settings.camera;
    Globe globe = *pass.draw_list.primary;
    const double scale = camera.distance / glm::distance(globe.position, camera.eye());
    globe.position = glm::mix(camera.eye(), globe.position, scale);
    globe.radius *= scale;
    DrawList alone = pass.draw_list;
    alone.globes = {globe};
    globes_.draw({alone, pass.settings, pass.region});
    glClear(GL_DEPTH_BUFFER_BIT);
}

void Renderer::draw_ring(const PassContext& pass, GLuint sprites) {
    draw_primary(pass);
    const std::vector<glm::dvec3> images = near_images_of(pass);
    glDisable(GL_DEPTH_TEST);
    ring_plane_->draw(pass, images);
    glEnable(GL_DEPTH_TEST);
    for (const glm::dvec3& offset : images) {
        DrawList image = pass.draw_list;
        image.anchor += offset;
        for (Globe& globe : image.globes) globe.position += offset;
        if (offset != glm::dvec3(0)) image.selected.reset();
        draw_bodies({image, pass.settings, pass.region}, sprites);
    }
}

void Renderer::draw_points(const PassContext& pass, GLuint sprites) const {
    glBindVertexArray(point_attributes_.name());
    bind_sprite_attributes(sprites, false);
    glDrawArrays(GL_POINTS, 0, static_cast<GLsizei>(pass.draw_list.bodies));
}

void Renderer::draw_floor(const PassContext& pass) const {
    const DrawList& draw_list = pass.draw_list;
    const OrbitCamera& camera = pass.settings.camera;
    if (!draw_list.floor || !draw_list.box || camera.eye().z <= draw_list.box->corner.z) return;
    constexpr double reach = 2.5;  // of a floor without edges, in the camera's distances
    glm::dvec3 low = draw_list.box->corner;
    glm::dvec3 high = low + draw_list.box->size * glm::dvec3(1, 1, 0);
    glm::vec2 fading{};
    for (int axis = 0; axis < 2; ++axis) {
        if (!draw_list.floor->is_endless[axis]) continue;
        low[axis] = camera.target[axis] - reach * camera.distance;
        high[axis] = camera.target[axis] + reach * camera.distance;
        fading[axis] = static_cast<float>(1 / reach);
    }
    const double spacing = std::pow(10, std::round(std::log10(8 * draw_list.typical_radius)));
    pass.prepare(floor_);
    floor_.set("low", pass.eye_relative(low));
    floor_.set("high", pass.eye_relative(high));
    floor_.set("grid", glm::vec3(glm::vec2(pass.eye_relative(glm::round(camera.target / spacing) * spacing)),
                                 spacing / camera.distance));
    floor_.set("fading", fading);
    floor_.set("target", glm::vec2(pass.eye_relative(camera.target)));
    glBindVertexArray(no_attributes_.name());
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
}

void Renderer::draw_impostors(const PassContext& pass, GLuint sprites, double mesh_pixels) const {
    // The more of the picture the bodies could cover, the smaller and fainter the least of them is.
    const bool is_endless = pass.draw_list.shear_shift && pass.settings.shows_images;
    const double pixels_each = is_endless ? 0
                                          : static_cast<double>(pass.size.pixels()) /
                                                static_cast<double>(pass.draw_list.bodies) /
                                                (pass.supersampling() * pass.supersampling());
    pass.prepare(impostors_);
    impostors_.set("to_view", pass.to_view());
    impostors_.set("mesh_pixels", mesh_pixels);
    impostors_.set("least_pixels",
                   pass.supersampling() * std::clamp(0.05 * std::sqrt(pixels_each), 0.7, 2.5));
    impostors_.set("least_opacity", std::clamp(0.16 * std::sqrt(pixels_each), 0.08, 1.0));
    draw_points(pass, sprites);
}

void Renderer::draw_flashes(const PassContext& pass, GLuint sprites) const {
    const DrawList& draw_list = pass.draw_list;
    if (pass.settings.flashes == 0 || draw_list.is_rubble || draw_list.hits_per_body == 0) return;
    // Where many flash at once, each is fainter.
    const double at_once = draw_list.hits_per_body * static_cast<double>(draw_list.bodies) *
                           pass.settings.flash_steps /
                           std::max(static_cast<double>(draw_list.step), pass.settings.flash_steps);
    pass.prepare(flashes_);
    flashes_.set("lifetime", pass.settings.flash_steps);
    flashes_.set("strength", pass.settings.flashes * std::clamp(14 / std::sqrt(at_once), 0.02, 1.0));
    const double max_pixels = std::max(120.0, pass.size.height / 9.0);
    const bool as_squares = max_pixels > point_reach;
    flashes_.set("max_pixels", max_pixels);
    flashes_.set("as_squares", static_cast<int>(as_squares));
    if (!as_squares) {
        draw_points(pass, sprites);
        return;
    }
    glBindVertexArray(point_attributes_.name());
    bind_sprite_attributes(sprites, true);
    glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, static_cast<GLsizei>(draw_list.bodies));
}

std::optional<u32> pick_body(GLuint sprites, const DrawList& draw_list, const RenderSettings& settings,
                             const glm::dvec3& ray, double tolerance) {
    const glm::dvec3 eye = settings.camera.eye() - draw_list.anchor;
    std::optional<u32> picked;
    std::pair best(tolerance, 0.0);  // the angle by which the ray misses, and the distance
    std::vector<Sprite> slice;
    glBindBuffer(GL_ARRAY_BUFFER, sprites);
    for (std::size_t first = 0; first < draw_list.bodies; first += slice.size()) {
        slice.resize(std::min<std::size_t>(draw_list.bodies - first, 1 << 16));
        glGetBufferSubData(GL_ARRAY_BUFFER, static_cast<GLintptr>(first * sizeof(Sprite)),
                           static_cast<GLsizeiptr>(slice.size() * sizeof(Sprite)), slice.data());
        for (const Sprite& sprite : slice) {
            const glm::dvec3 offset = glm::dvec3(glm::make_vec3(sprite.position)) - eye;
            const double ahead = glm::dot(offset, ray);
            if (sprite.radius < 0 || ahead <= 0) continue;
            // A planet wins over the small bodies around it.
            const bool is_planet = draw_list.is_globe(sprite.id);
            const double radius = is_planet ? std::max<double>(sprite.radius, tolerance * ahead)
                                            : sprite.radius * settings.magnification;
            const std::pair found(std::max(glm::length(offset - ahead * ray) - radius, 0.0) / ahead, ahead);
            if (found >= best) continue;
            best = found;
            picked = sprite.id;
        }
    }
    return picked;
}

}  // namespace triptych::asteroids
