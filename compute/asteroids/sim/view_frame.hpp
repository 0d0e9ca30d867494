// The frame of reference of the view, which may move with one planet and turn with another.
#pragma once

#include <cmath>
#include <glm/gtc/type_ptr.hpp>
#include <glm/vec3.hpp>
#include <optional>

#include "compute/asteroids/model/model.hpp"

namespace triptych::asteroids {

/// The camera's keys are given in this frame, and trails are paths through it.
struct ViewFrame {
    std::optional<u32> centre{};      ///< the id of the planet at its origin
    std::optional<u32> turns_with{};  ///< the id of the planet that stays along its x axis from the hub
    glm::dvec3 hub{};                 ///< the first attractor
    glm::dvec3 origin{};              ///< where the planet `centre` is
    double angle = 0;                 ///< how far it has turned around z, in radians

    /// Moves it to where its planets are. `body_of` gives the Body that has an id.
    void move(const auto& body_of) {
        if (centre) origin = glm::make_vec3(body_of(*centre).position);
        if (!turns_with) return;
        const glm::dvec3 arm = glm::make_vec3(body_of(*turns_with).position) - hub;
        angle = std::atan2(arm.y, arm.x);
    }

    [[nodiscard]] glm::dvec3 to_world(const glm::dvec3& point) const {
        return centre ? origin + turned(point, angle) : around_hub(point, angle);
    }
    [[nodiscard]] glm::dvec3 to_view(const glm::dvec3& point) const {
        return centre ? turned(point - origin, -angle) : around_hub(point, -angle);
    }

private:
    static glm::dvec3 turned(const glm::dvec3& vector, double by) {
        return {vector.x * std::cos(by) - vector.y * std::sin(by),
                vector.x * std::sin(by) + vector.y * std::cos(by), vector.z};
    }
    [[nodiscard]] glm::dvec3 around_hub(const glm::dvec3& point, double by) const {
        return turns_with ? hub + turned(point - hub, by) : point;
    }
};

}  // namespace triptych::asteroids
