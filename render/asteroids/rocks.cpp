#include "render/asteroids/rocks.hpp"

namespace triptych::asteroids {
namespace {

constexpr double least_meshes = 4096;
/// A larger picture has more meshes in proportion.
constexpr double pixels_per_mesh = 1024;
/// The radii in pixels between which each ball is used, where there is room for all meshes.
constexpr std::array<float, 4> mesh_sizes{5, 14, 56, 1e20F};

}  // namespace

void Rocks::make_room(GLsizei meshes) {
    if (std::exchange(room_, meshes) == meshes) return;
    for (const GlBuffer* buffer : {&near_, &of_one_size_}) {
        glBindBuffer(GL_ARRAY_BUFFER, buffer->name());
        glBufferData(GL_ARRAY_BUFFER, meshes * GLsizeiptr{sizeof(Sprite)}, nullptr, GL_DYNAMIC_COPY);
    }
}

void Rocks::sieve(const Stage& stage, GLuint from, glm::vec2 range, const GlBuffer& to,
                  const CapturedCount& kept, const std::function<void()>& draw) const {
    stage.prepare(sieve_);
    sieve_.set("pixel_range", range);
    glBindVertexArray(sieved_attributes_.name());
    point_at_sprites(from, false);
    kept.count([&] { capture_points(to, draw); });
}

double Rocks::draw(const Stage& stage, GLuint sprites) {
    const auto bodies = static_cast<GLsizei>(stage.draw_list.bodies);
    const auto most =
        static_cast<GLsizei>(std::clamp(static_cast<double>(stage.size.pixels()) / pixels_per_mesh,
                                        least_meshes, std::max<double>(least_meshes, bodies)));
    make_room(most);
    scale_.update(stage, sprites, mesh_sizes.front(), most);
    const Stage whole{stage.draw_list, stage.look, {stage.size}};
    sieve(whole, sprites, {mesh_sizes.front(), mesh_sizes.back()}, near_, near_count_,
          [&] { glDrawArrays(GL_POINTS, 0, bodies); });

    // The largest first, so that depth spares the others' hidden pixels.
    for (std::size_t size = balls_.size(); size-- != 0;) {
        sieve(stage, near_.name(), {mesh_sizes[size], mesh_sizes[size + 1]}, of_one_size_, counts_[size],
              [&] { near_count_.draw_points(); });
        stage.prepare(shader_);
        shader_.set("edge", balls_[size].edge());
        glActiveTexture(GL_TEXTURE0);
        glBindTexture(GL_TEXTURE_2D, regolith_.name());
        balls_[size].bind();
        point_at_sprites(of_one_size_.name(), true);
        balls_[size].draw(counts_[size]);
    }
    return mesh_sizes.front();
}

}  // namespace triptych::asteroids
