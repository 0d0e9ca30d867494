#include "render/asteroids/rocks.hpp"

#include "render/asteroids/regolith.hpp"

namespace triptych::asteroids {
namespace {

constexpr double least_meshes = 4096;
/// A larger picture has more meshes in proportion.
constexpr double pixels_per_mesh = 1024;
/// The radii in pixels between which each ball is used, where there is room for all meshes.
constexpr std::array<float, 4> mesh_sizes{5, 14, 56, 1e30F};

}  // namespace

void Rocks::make_room(GLsizei meshes) {
    if (std::exchange(room_, meshes) == meshes) return;
    for (const GlBuffer* buffer : {&near_, &of_one_size_}) {
        glBindBuffer(GL_ARRAY_BUFFER, buffer->name());
        glBufferData(GL_ARRAY_BUFFER, meshes * GLsizeiptr{sizeof(Sprite)}, nullptr, GL_DYNAMIC_COPY);
    }
}

GLsizei Rocks::sieve(const Stage& stage, GLuint from, GLsizei count, glm::vec2 range,
                     const GlBuffer& to) const {
    stage.prepare(sieve_);
    sieve_.set("pixel_range", range);
    sieve_.set("forward", glm::vec3(glm::normalize(stage.to_cutout())));
    // Away from the view's centre, the same length takes up a smaller angle.
    const double half_diagonal = 0.5 * OrbitCamera::unit_height() * stage.cutout.height() *
                                 std::hypot(1.0, stage.cutout.size.aspect());
    sieve_.set("half_diagonal", stage.cutout.is_whole() ? std::atan(half_diagonal) : half_diagonal);
    glBindVertexArray(sieved_attributes_.name());
    point_at_sprites(from, false);
    glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, to.name());
    glEnable(GL_RASTERIZER_DISCARD);
    glBeginQuery(GL_PRIMITIVES_GENERATED, query_.name());
    glBeginTransformFeedback(GL_POINTS);
    glDrawArrays(GL_POINTS, 0, count);
    glEndTransformFeedback();
    glEndQuery(GL_PRIMITIVES_GENERATED);
    glDisable(GL_RASTERIZER_DISCARD);
    glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, 0);
    GLint kept = 0;
    glGetQueryObjectiv(query_.name(), GL_QUERY_RESULT, &kept);
    return kept;
}

double Rocks::draw(const Stage& stage, GLuint sprites) {
    const auto bodies = static_cast<GLsizei>(stage.tableau.bodies);
    const auto most =
        static_cast<GLsizei>(std::clamp(static_cast<double>(stage.size.pixels()) / pixels_per_mesh,
                                        least_meshes, std::max<double>(least_meshes, bodies)));
    make_room(most);
    // The whole picture decides, so that a rock has one form in all cutouts.
    const Stage whole{stage.tableau, stage.look, {stage.size}};
    float scale = 1;
    GLsizei near = 0;
    while ((near = sieve(whole, sprites, bodies, {scale * mesh_sizes.front(), mesh_sizes.back()}, near_)) >
           most)
        scale *= 1.5F;
    if (near != 0 && !regolith_) regolith_ = make_regolith();

    // The largest first, so that depth spares the others' hidden pixels.
    for (std::size_t size = balls_.size(); size-- != 0 && near != 0;) {
        const GLsizei count = sieve(stage, near_.name(), near,
                                    scale * glm::vec2(mesh_sizes[size], mesh_sizes[size + 1]), of_one_size_);
        stage.prepare(shader_);
        shader_.set("edge", balls_[size].edge());
        glActiveTexture(GL_TEXTURE0);
        glBindTexture(GL_TEXTURE_2D, regolith_->name());
        balls_[size].bind();
        point_at_sprites(of_one_size_.name(), true);
        balls_[size].draw(count);
    }
    return scale * mesh_sizes.front();
}

}  // namespace triptych::asteroids
