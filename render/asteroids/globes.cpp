#include "render/asteroids/globes.hpp"

#include <algorithm>

#include "render/asteroids/coastlines.hpp"

namespace triptych::asteroids {
namespace {

double least_radius(const PassContext& pass, const Globe& globe) {
    return std::max(3 * pass.supersampling(), pass.size.height / 160.0) * pass.pixel() *
           glm::distance(globe.position, pass.settings.camera.eye());
}

void set_globe(const PassContext& pass, const Shader& shader, const Globe& globe) {
    const double radius = drawn_radius(pass, globe);
    pass.prepare(shader);
    shader.set("globe", glm::vec4(pass.eye_relative(globe.position), radius / pass.settings.camera.distance));
    shader.set("colour", globe.colour);
    // A planet that is drawn larger than it is has a night side that shows.
    shader.set("night_light", radius > globe.radius ? 0.3 : 0.012);
    shader.set("surface", static_cast<int>(globe.surface));
    shader.set("pole", glm::vec3(globe.pole));
    shader.set("meridian", glm::vec3(globe.meridian));
    shader.set("flattening", globe.flattening);
    shader.set("globe_pixels",
               radius / (pass.pixel() * glm::distance(globe.position, pass.settings.camera.eye())));
}

}  // namespace

double drawn_radius(const PassContext& pass, const Globe& globe) {
    return std::max(globe.radius, least_radius(pass, globe) * (globe.surface == Surface::moon ? 0.6 : 1));
}

bool is_lost_in_primary(const PassContext& pass, const Globe& globe) {
    const auto primary = std::ranges::find(pass.draw_list.globes, globe.primary, &Globe::id);
    return globe.primary != NOBODY && primary != pass.draw_list.globes.end() &&
           glm::distance(globe.position, primary->position) < 2 * least_radius(pass, *primary);
}

Globes::PlanetPrograms::PlanetPrograms() {
    const Image map = map_of_land();
    glBindTexture(GL_TEXTURE_2D, land.name());
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGB8, map.size.width, map.size.height, 0, GL_RGB, GL_UNSIGNED_BYTE,
                 map.rgb.data());
}

void Globes::draw(const PassContext& pass) {
    glActiveTexture(GL_TEXTURE0);
    for (const Globe& globe : pass.draw_list.globes) {
        if (globe.is_star || is_lost_in_primary(pass, globe)) continue;
        const double size = globe.radius / least_radius(pass, globe);
        const SphereMesh* mesh = size < 4 ? &coarse_sphere_ : &fine_sphere_;
        if (globe.surface == Surface::plain) {
            set_globe(pass, plain_, globe);
        } else {
            if (!planets_) planets_.emplace();
            set_globe(pass, planets_->surface, globe);
            glBindTexture(GL_TEXTURE_2D, planets_->land.name());
            if (size > 50) mesh = &planets_->finest_sphere;
        }
        mesh->bind();
        mesh->draw(1);
    }
}

void Globes::draw_rings(const PassContext& pass) const {
    for (const Globe& globe : pass.draw_list.globes) {
        if (globe.surface != Surface::saturn || !planets_) continue;
        set_globe(pass, planets_->rings, globe);
        glBindVertexArray(planets_->no_attributes.name());
        glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    }
}

}  // namespace triptych::asteroids
