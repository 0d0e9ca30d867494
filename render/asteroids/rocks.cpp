#include "render/asteroids/rocks.hpp"

namespace triptych::asteroids {
namespace {

/// The limit on meshes in a small picture.
constexpr double least_meshes = 4096;
/// A larger picture may have one mesh for so many pixels.
constexpr double pixels_per_mesh = 1024;
/// The radii in pixels between which each mesh is used, where there is room for all meshes.
constexpr std::array<float, 4> mesh_sizes{5, 14, 56, 1e20F};

/// One lamp for all the glowing dust: its place, and its strength.
glm::vec4 fire_of(const PassContext& pass) {
    glm::dvec3 place{};
    double heat = 0;
    for (const DustSource& source : pass.draw_list.dust) {
        place += source.heat * (source.position - 0.8 * source.way);
        heat += source.heat;
    }
    if (heat < 1e-3) return {};
    return {pass.eye_relative(place / heat), pass.settings.flashes * 24 * heat / (heat + 4)};
}

}  // namespace

void Rocks::reserve(GLsizei meshes) {
    if (std::exchange(capacity_, meshes) == meshes) return;
    for (const GlBuffer* buffer : {&near_, &of_one_size_}) {
        glBindBuffer(GL_ARRAY_BUFFER, buffer->name());
        glBufferData(GL_ARRAY_BUFFER, meshes * GLsizeiptr{sizeof(Sprite)}, nullptr, GL_DYNAMIC_COPY);
    }
}

void Rocks::cull(const PassContext& pass, GLuint from, glm::vec2 range, const GlBuffer& to,
                 const CapturedCount& kept, const std::function<void()>& draw) const {
    pass.prepare(cull_);
    cull_.set("pixel_range", range);
    cull_.set("cover_map", cover_map_unit);
    // Only the first selection sees the whole picture, as the map does.
    cull_.set("skips_buried", static_cast<int>(pass.draw_list.is_rubble && &to == &near_));
    glBindVertexArray(culled_attributes_.name());
    bind_sprite_attributes(from, false);
    kept.count([&] { capture_points(to, draw); });
}

double Rocks::draw(const PassContext& pass, GLuint sprites) {
    const auto bodies = static_cast<GLsizei>(pass.draw_list.bodies);
    const auto most =
        static_cast<GLsizei>(std::clamp(static_cast<double>(pass.size.pixels()) / pixels_per_mesh,
                                        least_meshes, std::max<double>(least_meshes, bodies)));
    reserve(most);
    scale_.update(pass, sprites, mesh_sizes.front(), most);
    const PassContext full_picture{pass.draw_list, pass.settings, {pass.size}};
    cull(full_picture, sprites, {mesh_sizes.front(), mesh_sizes.back()}, near_, near_count_,
         [&] { glDrawArrays(GL_POINTS, 0, bodies); });

    // The largest first, so that depth spares the others' hidden pixels.
    for (std::size_t size = meshes_.size(); size-- != 0;) {
        cull(pass, near_.name(), {mesh_sizes[size], mesh_sizes[size + 1]}, of_one_size_, counts_[size],
             [&] { near_count_.draw_points(); });
        pass.prepare(shader_);
        shader_.set("fire", fire_of(pass));
        shader_.set("edge", meshes_[size].edge());
        glActiveTexture(GL_TEXTURE0);
        glBindTexture(GL_TEXTURE_2D, regolith_.name());
        meshes_[size].bind();
        bind_sprite_attributes(of_one_size_.name(), true);
        meshes_[size].draw(counts_[size]);
    }
    return mesh_sizes.front();
}

}  // namespace triptych::asteroids
