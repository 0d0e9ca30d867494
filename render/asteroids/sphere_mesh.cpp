#include "render/asteroids/sphere_mesh.hpp"

#include <algorithm>
#include <array>
#include <glm/geometric.hpp>
#include <glm/vec3.hpp>
#include <map>
#include <numbers>
#include <vector>

namespace triptych::asteroids {
namespace {

struct Triangles {
    std::vector<glm::vec3> vertices;
    std::vector<GLushort> corners;  ///< three for each face, anticlockwise from outside
};

/// An icosahedron, as two rings of five vertices between the poles.
Triangles icosahedron() {
    Triangles mesh;
    for (int i = 0; i < 10; ++i) {
        const double angle = i * std::numbers::pi / 5;
        mesh.vertices.emplace_back(
            glm::normalize(glm::dvec3(std::cos(angle), std::sin(angle), i % 2 == 0 ? 0.5 : -0.5)));
        const int next = (i + 1) % 10;
        const int after = (i + 2) % 10;
        for (const int corner :
             i % 2 == 0 ? std::array{i, next, after, 10, i, after} : std::array{i, after, next, 11, after, i})
            mesh.corners.push_back(static_cast<GLushort>(corner));
    }
    mesh.vertices.insert(mesh.vertices.end(), {{0, 0, 1}, {0, 0, -1}});
    return mesh;
}

void halve_edges(Triangles& mesh) {
    std::map<std::pair<GLushort, GLushort>, GLushort> middles;
    const auto middle = [&](GLushort a, GLushort b) {
        const auto added =
            middles.try_emplace(std::minmax(a, b), static_cast<GLushort>(mesh.vertices.size()));
        if (added.second) mesh.vertices.push_back(glm::normalize(mesh.vertices[a] + mesh.vertices[b]));
        return added.first->second;
    };
    const std::vector<GLushort> faces = std::exchange(mesh.corners, {});
    for (std::size_t i = 0; i < faces.size(); i += 3) {
        const GLushort ab = middle(faces[i], faces[i + 1]);
        const GLushort bc = middle(faces[i + 1], faces[i + 2]);
        const GLushort ca = middle(faces[i + 2], faces[i]);
        mesh.corners.insert(mesh.corners.end(),
                            {faces[i], ab, ca, faces[i + 1], bc, ab, faces[i + 2], ca, bc, ab, bc, ca});
    }
}

template <typename Item>
void fill_buffer(GLenum target, const GlBuffer& buffer, const std::vector<Item>& items) {
    glBindBuffer(target, buffer.name());
    glBufferData(target, static_cast<GLsizeiptr>(items.size() * sizeof(Item)), items.data(), GL_STATIC_DRAW);
}

}  // namespace

SphereMesh::SphereMesh(int halvings) : edge_(std::ldexp(1.1, -halvings)) {
    Triangles mesh = icosahedron();
    for (int i = 0; i < halvings; ++i) halve_edges(mesh);
    corners_ = static_cast<GLsizei>(mesh.corners.size());
    bind();
    fill_buffer(GL_ELEMENT_ARRAY_BUFFER, indices_, mesh.corners);
    fill_buffer(GL_ARRAY_BUFFER, vertices_, mesh.vertices);
    glVertexAttribPointer(3, 3, GL_FLOAT, GL_FALSE, 0, nullptr);
    glEnableVertexAttribArray(3);
    glBindVertexArray(0);
}

void SphereMesh::draw(GLsizei instances) const {
    glEnable(GL_CULL_FACE);
    glDrawElementsInstanced(GL_TRIANGLES, corners_, GL_UNSIGNED_SHORT, nullptr, instances);
    glDisable(GL_CULL_FACE);
}

void SphereMesh::draw(const CapturedCount& instances) const {
    glEnable(GL_CULL_FACE);
    instances.draw_instances(corners_);
    glDisable(GL_CULL_FACE);
}

}  // namespace triptych::asteroids
