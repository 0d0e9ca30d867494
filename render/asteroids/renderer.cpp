#include "render/asteroids/renderer.hpp"

#include <algorithm>
#include <glm/gtc/type_ptr.hpp>

namespace triptych::asteroids {

void Renderer::draw(GLuint sprites, const DrawList& draw_list, const RenderSettings& look,
                    const TileRegion& region) {
    const Size size = region.size;
    GLint canvas = 0;
    glGetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &canvas);
    if (!sky_) sky_.emplace();
    if (look.is_smooth && (!samples_ || !samples_->suits(size, region.bits)))
        samples_.emplace(size, region.bits);
    const bool is_smooth = look.is_smooth && samples_->is_usable();
    is_smooth ? samples_->bind() : glBindFramebuffer(GL_FRAMEBUFFER, static_cast<GLuint>(canvas));
    glViewport(0, 0, size.width, size.height);

    const Stage stage{draw_list, look, region};
    glEnable(GL_PROGRAM_POINT_SIZE);
    glDepthMask(GL_TRUE);
    glClear(GL_DEPTH_BUFFER_BIT);
    sky_->draw(stage);
    glEnable(GL_DEPTH_TEST);
    const double mesh_pixels = rocks_.draw(stage, sprites);
    draw_globes(stage);

    glEnable(GL_BLEND);
    glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    draw_specks(stage, sprites, mesh_pixels);
    glDepthMask(GL_FALSE);
    guides_.draw(stage, sprites);
    glBlendFunc(GL_ONE_MINUS_DST_COLOR, GL_ONE);  // adds light, and levels off towards white
    draw_flashes(stage, sprites);
    sky_->draw_glare(stage);

    glDepthMask(GL_TRUE);
    for (const GLenum state : std::array<GLenum, 3>{GL_DEPTH_TEST, GL_BLEND, GL_PROGRAM_POINT_SIZE})
        glDisable(state);
    if (is_smooth) samples_->resolve_into(static_cast<GLuint>(canvas));
}

void Renderer::draw_globes(const Stage& stage) const {
    stage.prepare(globes_);

    for (const Globe& globe : stage.draw_list.globes) {
        if (globe.is_star) continue;
        const glm::vec3 centre = stage.seen(globe.position);
        const double radius = globe.radius / stage.look.camera.distance;
        // A planet that is too small to see is drawn larger, and with a night side that shows.
        const double least =
            std::max(3 * stage.grain(), stage.size.height / 160.0) * stage.pixel() * glm::length(centre);
        globes_.set("globe", glm::vec4(centre, std::max(radius, least)));
        globes_.set("colour", globe.colour);
        globes_.set("night_light", radius < least ? 0.3 : 0.012);
        const Ball& ball = radius < 4 * least ? coarse_ball_ : fine_ball_;
        ball.bind();
        ball.draw(1);
    }
}

void Renderer::draw_points(const Stage& stage, GLuint sprites) const {
    glBindVertexArray(point_attributes_.name());
    point_at_sprites(sprites, false);
    glDrawArrays(GL_POINTS, 0, static_cast<GLsizei>(stage.draw_list.bodies));
}

void Renderer::draw_specks(const Stage& stage, GLuint sprites, double mesh_pixels) const {
    // The more of the picture the bodies could cover, the smaller and fainter the least of them is.
    const double pixels_each = static_cast<double>(stage.size.pixels()) /
                               static_cast<double>(stage.draw_list.bodies) / (stage.grain() * stage.grain());
    stage.prepare(specks_);
    specks_.set("to_view", stage.to_view());
    specks_.set("mesh_pixels", mesh_pixels);
    specks_.set("least_pixels", stage.grain() * std::clamp(0.05 * std::sqrt(pixels_each), 0.7, 2.5));
    specks_.set("least_opacity", std::clamp(0.16 * std::sqrt(pixels_each), 0.08, 1.0));
    draw_points(stage, sprites);
}

void Renderer::draw_flashes(const Stage& stage, GLuint sprites) const {
    const DrawList& draw_list = stage.draw_list;
    if (stage.look.flashes == 0 || draw_list.hits_per_body == 0) return;
    // Where many flash at once, each is fainter.
    const double at_once = draw_list.hits_per_body * static_cast<double>(draw_list.bodies) *
                           stage.look.flash_steps /
                           std::max(static_cast<double>(draw_list.step), stage.look.flash_steps);
    stage.prepare(flashes_);
    flashes_.set("lifetime", stage.look.flash_steps);
    flashes_.set("strength", stage.look.flashes * std::clamp(14 / std::sqrt(at_once), 0.02, 1.0));
    const double max_pixels = std::max(120.0, stage.size.height / 9.0);
    const bool as_squares = max_pixels > point_reach;
    flashes_.set("max_pixels", max_pixels);
    flashes_.set("as_squares", static_cast<int>(as_squares));
    if (!as_squares) {
        draw_points(stage, sprites);
        return;
    }
    glBindVertexArray(point_attributes_.name());
    point_at_sprites(sprites, true);
    glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, static_cast<GLsizei>(draw_list.bodies));
}

std::optional<u32> pick_body(GLuint sprites, const DrawList& draw_list, const RenderSettings& look,
                             const glm::dvec3& ray, double tolerance) {
    const glm::dvec3 eye = look.camera.eye() - draw_list.anchor;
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
            // A planet wins over the specks around it.
            const bool is_planet = draw_list.is_globe(sprite.id);
            const double radius =
                std::max(sprite.radius * look.magnification, is_planet ? tolerance * ahead : 0);
            const std::pair found(std::max(glm::length(offset - ahead * ray) - radius, 0.0) / ahead, ahead);
            if (found >= best) continue;
            best = found;
            picked = sprite.id;
        }
    }
    return picked;
}

}  // namespace triptych::asteroids
