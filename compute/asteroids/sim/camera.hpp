// The camera of the asteroid view.
#pragma once

#include <cmath>
#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>
#include <glm/vec3.hpp>

namespace triptych::asteroids {

/// Looks at `target` from `distance` away. Up is z; angles are in degrees.
struct OrbitCamera {
    static constexpr double field_of_view = 40;

    glm::dvec3 target{};
    double distance = 1;
    double yaw = 0;
    double pitch = 0;

    /// The direction from the target towards the eye.
    [[nodiscard]] glm::dvec3 back() const {
        const double level = std::cos(glm::radians(pitch));
        return {level * std::cos(glm::radians(yaw)), level * std::sin(glm::radians(yaw)),
                std::sin(glm::radians(pitch))};
    }
    [[nodiscard]] glm::dvec3 right() const {
        return {-std::sin(glm::radians(yaw)), std::cos(glm::radians(yaw)), 0};
    }
    [[nodiscard]] glm::dvec3 up() const { return glm::cross(back(), right()); }
    [[nodiscard]] glm::dvec3 eye() const { return target + distance * back(); }
    /// The direction through a point of the view, which is given in view heights from its centre.
    [[nodiscard]] glm::dvec3 ray(double to_right, double to_top) const {
        return glm::normalize((to_right * right() + to_top * up()) * unit_height() - back());
    }
    /// The height of the view at distance 1.
    [[nodiscard]] static double unit_height() { return 2 * std::tan(glm::radians(field_of_view / 2)); }
};

}  // namespace triptych::asteroids
