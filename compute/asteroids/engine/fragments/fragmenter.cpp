#include "compute/asteroids/engine/fragments/fragmenter.hpp"

#include <algorithm>
#include <glm/gtc/type_ptr.hpp>
#include <map>

#include "compute/asteroids/engine/collision/restitution.h"
#include "compute/asteroids/engine/fragments/aftermath.hpp"

namespace triptych::asteroids {
namespace {

/// Moves rocks as one to within the walls, and wraps them. Returns false if they are wider than the box.
bool fit_into(std::span<Rock> rocks, const Box& box) {
    for (int axis = 0; axis < 3; ++axis) {
        const auto index = static_cast<std::size_t>(axis);
        if (box.boundaries[index] == Boundary::open) continue;
        double low = HUGE_VAL;
        double high = -HUGE_VAL;
        for (const Rock& rock : rocks) {
            low = std::min(low, rock.position[axis] - rock.radius);
            high = std::max(high, rock.position[axis] + rock.radius);
        }
        const double width = box.max[index] - box.min[index];
        if (high - low >= width && box.omega == 0) return false;
        for (Rock& rock : rocks) {
            double& position = rock.position[axis];
            position += box.wraps(index)
                            ? -width * floor((position - box.min[index]) / width)
                            : std::max(box.min[index] - low, 0.0) - std::max(high - box.max[index], 0.0);
        }
    }
    return true;
}

/// Adds a turn about the z axis through `pivot` to a rock's motion.
Rock with_turn(Rock rock, const glm::dvec3& pivot, double rate) {
    if (rate == 0) return rock;
    rock.velocity += glm::cross(glm::dvec3(0, 0, rate), rock.position - pivot);
    rock.spin.z += rate;
    return rock;
}

/// The bodies that a step's impacts concern, as one impact after the other changes them.
class Settlement {
public:
    Settlement(const SomeBodies& some, u32 count, const Physics& physics, const FragmentSettings& settings,
               FragmentIds& ids, u64 seed, double shear_shift)
        : physics_(physics),
          settings_(settings),
          ids_(ids),
          random_(seed),
          count_(count),
          shear_shift_(shear_shift) {
        for (std::size_t i = 0; i < some.ids.size(); ++i) {
            const Body& body = some.bodies[i];
            parties_[some.ids[i]] = {{glm::make_vec3(body.position), glm::make_vec3(body.velocity),
                                      glm::make_vec3(some.rotors[i].spin), body.mass, body.radius},
                                     some.rotors[i],
                                     some.ids[i]};
        }
    }

    void settle(const Event& event) {
        u32 first = heir_of(event.first);
        u32 second = heir_of(event.second);
        if (first == second || first == NOBODY || second == NOBODY) return;
        const auto rank = [&](u32 id) {
            return std::tuple(is_planet(id), parties_[id].rock.mass, NOBODY - id);
        };
        if (rank(second) > rank(first)) std::swap(first, second);
        Party& target = parties_[first];
        Party& projectile = parties_[second];
        if (target.rock.mass == 0 || projectile.rock.mass == 0) return;  // something else has removed it

        // Angular momentum holds in space, and not in the turning frame of a shearing box.
        const glm::dvec3 pivot = target.rock.position;
        const Rock struck = with_turn(target.rock, pivot, physics_.omega());
        const Rock image = with_turn(nearest_image(projectile.rock, target.rock), pivot, physics_.omega());
        const double cosine = event.speed > 0 ? event.closing / event.speed : 1;
        std::vector<Rock> rocks =
            is_planet(first)
                ? std::vector{merged(struck, image)}
                : aftermath_of(struck, image, event.speed, sqrt(std::max(1 - cosine * cosine, 0.0)),
                               circumstances_of(event, target, projectile), random_);
        target.has_met = projectile.has_met = true;
        for (Rock& rock : physics_.omega() != 0 ? std::span(rocks) : std::span<Rock>()) {
            rock = with_turn(rock, pivot, -physics_.omega());
            move_by_boxes(rock, -floor((rock.position.x - physics_.box->min[0]) / box_width()));
        }
        if (rocks.empty() || (physics_.box && !fit_into(rocks, *physics_.box))) return;

        target.rock = rocks[0];
        target.is_changed = projectile.is_changed = true;
        projectile.rock = rocks.size() > 1 ? rocks[1] : Rock{.position = projectile.rock.position};
        projectile.heir = rocks.size() > 1 ? NOBODY : first;
        if (rocks.size() == 1) gone_.push_back(second);
        for (std::size_t i = 2; i < rocks.size(); ++i)
            parties_[take_id()] = {.rock = rocks[i], .is_changed = true};
    }

    void write_to(Engine& engine) {
        SomeBodies some;
        std::vector<Body> added;
        for (const auto& [id, party] : parties_) {
            if (!party.is_changed) continue;
            Body body{{}, party.rock.radius, {}, party.rock.mass};
            Rotor rotor = party.rotor;
            for (int axis = 0; axis < 3; ++axis) {
                body.position[axis] = party.rock.position[axis];
                body.velocity[axis] = party.rock.velocity[axis];
                rotor.spin[axis] = party.rock.spin[axis];
            }
            some.ids.push_back(id);
            some.bodies.push_back(body);
            some.rotors.push_back(rotor);
            if (id >= engine.count()) added.push_back(body);
        }
        if (!added.empty()) engine.add_bodies(added);
        if (!some.ids.empty()) engine.overwrite(some);
        for (const u32 id : gone_) ids_.release(id, settings_);
    }

private:
    struct Party {
        Rock rock{};
        Rotor rotor{};
        u32 heir = NOBODY;  ///< who meets its later partners: itself, the body that it merged with, or nobody
        bool has_met = false, is_changed = false;
    };

    [[nodiscard]] bool is_planet(u32 id) const {
        return id - settings_.first_planet < settings_.named_planets;
    }

    [[nodiscard]] u32 heir_of(u32 id) const {
        while (id != NOBODY && parties_.at(id).heir != id) id = parties_.at(id).heir;
        return id;
    }

    [[nodiscard]] double box_width() const { return physics_.box->max[0] - physics_.box->min[0]; }

    /// Replaces a rock by its image so many shearing boxes further along x.
    void move_by_boxes(Rock& rock, double boxes) const {
        const double omega = physics_.is_reversed ? -physics_.omega() : physics_.omega();
        rock.position += boxes * glm::dvec3(box_width(), shear_shift_, 0);
        rock.velocity.y -= boxes * 1.5 * omega * box_width();
    }

    [[nodiscard]] Rock nearest_image(Rock rock, const Rock& other) const {
        if (physics_.omega() != 0)
            move_by_boxes(rock, rint((other.position.x - rock.position.x) / box_width()));
        for (int axis = 0; axis < 3 && physics_.box; ++axis) {
            const auto index = static_cast<std::size_t>(axis);
            const double period = physics_.box->max[index] - physics_.box->min[index];
            if (physics_.box->wraps(index))
                rock.position[axis] -= period * rint((rock.position[axis] - other.position[axis]) / period);
        }
        return rock;
    }

    [[nodiscard]] Circumstances circumstances_of(const Event& event, const Party& target,
                                                 const Party& projectile) const {
        const bool is_mutual = physics_.gravity.first_source == 0;
        const u64 untaken = settings_.budget - std::min<u64>(ids_.taken, settings_.budget);
        const double reduced =
            target.rock.mass * (projectile.rock.mass / (target.rock.mass + projectile.rock.mass));
        const double restitution = bridges_restitution(event.closing / physics_.bridges.critical_speed,
                                                       physics_.bridges.exponent, physics_.restitution);
        const double lost = 0.5 * reduced * (1 - restitution * restitution) * event.closing * event.closing;
        return {settings_.law, is_mutual ? physics_.gravity.constant : 0, settings_.least_radius,
                std::min<u64>(untaken + ids_.free.size(), settings_.most_in_impact - 2),
                target.has_met || projectile.has_met ? 0 : lost};
    }

    u32 take_id() {
        if (!ids_.free.empty()) {
            const u32 id = ids_.free.back();
            ids_.free.pop_back();
            return id;
        }
        const auto taken = static_cast<u32>(ids_.taken++);
        return settings_.first_spare != NOBODY ? settings_.first_spare + taken : count_++;
    }

    const Physics& physics_;
    const FragmentSettings& settings_;
    FragmentIds& ids_;
    RandomNumbers random_;
    u32 count_;
    double shear_shift_;
    std::map<u32, Party> parties_;
    std::vector<u32> gone_;
};

}  // namespace

void FragmentIds::release(u32 id, const FragmentSettings& settings) {
    const bool is_spare = settings.first_spare != NOBODY
                              ? id - settings.first_spare < settings.budget
                              : settings.budget != 0 && id >= settings.initial_bodies;
    if (is_spare) free.push_back(id);
}

void settle_impacts(Engine& engine, std::vector<Event> events, const Physics& physics,
                    const FragmentSettings& settings, FragmentIds& ids, u64 seed) {
    std::ranges::sort(events, {}, [](const Event& event) {
        return std::tuple(event.time, event.first, event.second, event.speed, event.closing);
    });
    std::vector<u32> concerned;
    for (const Event& event : events) {
        if (event.second != NOBODY) concerned.insert(concerned.end(), {event.first, event.second});
    }
    if (!concerned.empty()) {
        std::ranges::sort(concerned);
        concerned.erase(std::ranges::unique(concerned).begin(), concerned.end());
        Settlement settlement(engine.read_some(std::move(concerned)), engine.count(), physics, settings, ids,
                              seed, engine.shear_shift());
        for (const Event& event : events) {
            if (event.second != NOBODY) settlement.settle(event);
        }
        settlement.write_to(engine);
    }
    for (const Event& event : events) {
        if (event.second == NOBODY) ids.release(event.first, settings);  // an attractor has absorbed it
    }
}

}  // namespace triptych::asteroids
