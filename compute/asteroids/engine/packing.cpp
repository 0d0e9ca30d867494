#include "compute/asteroids/engine/packing.hpp"

#include <algorithm>
#include <numbers>
#include <numeric>

#include "compute/asteroids/engine/near_pairs.hpp"
#include "compute/asteroids/model/body.h"

namespace triptych::asteroids {
namespace {

/// The filling inside a pile. Equal spheres jam at 0.64, and take ever longer to part as they near that.
constexpr double pile_filling = 0.615;

/// Lowers the energy of springs between overlapping bodies, by gradient descent with momentum. It works on a
/// copy of the bodies that is sorted by place, and whose velocities are their last moves.
class Relaxation {
public:
    Relaxation(std::span<const Body> bodies, const Box& box)
        : box_(box), ids_(bodies.size()), pushes_(bodies.size()), springs_(bodies.size()) {
        const double width = 4 * std::cbrt(solid_volume(bodies) / static_cast<double>(bodies.size()));
        std::iota(ids_.begin(), ids_.end(), 0);
        std::ranges::sort(ids_, {}, [&](u32 id) {
            const double* position = bodies[id].position;
            return std::tuple(floor(position[2] / width), floor(position[1] / width), position[0], id);
        });
        for (const u32 id : ids_) bodies_.push_back(bodies[id]);
    }

    /// Works out the pushes that would part all bodies by `margin` times the smaller radius. `confine` adds
    /// a body's push from the container, and returns whether the body is inside.
    template <typename Confine>
    void measure(double margin, Confine confine) {
        if (is_list_stale_) list();
        is_inside_ = true;
        closest_ = HUGE_VAL;
        strain_ = 0;
        for (std::size_t i = 0; i < bodies_.size(); ++i) {
            pushes_[i] = {};
            is_inside_ = confine(bodies_[i], pushes_[i]) && is_inside_;
        }
        for (const Pair& pair : pairs_) {
            const Body& one = bodies_[pair.first];
            const Body& two = bodies_[pair.second];
            const Triple way = way_between(one, two, box_);
            const double squared = way[0] * way[0] + way[1] * way[1] + way[2] * way[2];
            const double touch = one.radius + two.radius;
            const double wanted = touch + margin * std::min(one.radius, two.radius);
            if (squared >= wanted * wanted) continue;
            const double distance = std::max(sqrt(squared), 1e-9 * touch);
            closest_ = std::min(closest_, distance / touch);
            strain_ += wanted / touch - distance / touch;
            const double push = wanted / distance - 1;
            for (std::size_t axis = 0; axis < 3; ++axis) {
                pushes_[pair.first][axis] -= push * way[axis];
                pushes_[pair.second][axis] += push * way[axis];
            }
        }
    }

    /// Moves the bodies by their pushes, and at random by up to `shake` times their radii.
    void move(double shake, RandomNumbers& random) {
        const double momentum = moves_ < 30 ? 0.7 : 0.93;
        std::size_t far = 0;
        for (std::size_t i = 0; i < bodies_.size(); ++i) {
            Body& body = bodies_[i];
            const double rate = 1.6 / springs_[i];  // the stiffest mode is stable below 1 + momentum
            for (std::size_t axis = 0; axis < 3; ++axis) {
                double& last = body.velocity[axis];
                last = momentum * last + rate * pushes_[i][axis];
                if (shake > 0) last += shake * body.radius * (2 * random.uniform() - 1);
                body.position[axis] += last;
                travels_[i][axis] += last;
            }
            const Triple& way = travels_[i];
            if (way[0] * way[0] + way[1] * way[1] + way[2] * way[2] <= 0.1 * body.radius * body.radius)
                continue;
            ++far;
            std::ranges::fill(body.velocity, 0);  // it must not coast into bodies that are not listed with it
        }
        // A few pairs may be missed for a while, since `is_done` does not trust an old list.
        is_list_stale_ = is_list_stale_ || far > bodies_.size() / 50 || moves_ > listed_at_ + 50;
        ++moves_;
    }

    /// Multiplies all positions.
    void spread(double factor) {
        for (Body& body : bodies_) {
            for (double& coordinate : body.position) coordinate *= factor;
        }
    }

    /// Whether the last measure found all bodies inside, and no pair closer than `least` times their radii.
    /// If the pairs were listed earlier, it has them listed anew for the next measure instead.
    bool is_done(double least) {
        if (!is_inside_ || closest_ < least) return false;
        if (listed_at_ == moves_) return true;
        is_list_stale_ = true;
        return false;
    }
    /// The least distance between two bodies over the sum of their radii, or infinity if all keep the margin.
    [[nodiscard]] double closest() const { return closest_; }
    /// The sum of the relative overlaps for each body.
    [[nodiscard]] double strain() const { return strain_ / static_cast<double>(bodies_.size()); }

    void copy_positions(std::span<Body> bodies) const {
        for (std::size_t i = 0; i < ids_.size(); ++i)
            std::ranges::copy(bodies_[i].position, bodies[ids_[i]].position);
    }

private:
    void list() {
        pairs_ = near_pairs(bodies_, box_, 0.5);
        std::ranges::fill(springs_, 2);  // for the container
        for (const Pair& pair : pairs_) {
            ++springs_[pair.first];
            ++springs_[pair.second];
        }
        listed_at_ = moves_;
        is_list_stale_ = false;
        travels_.assign(bodies_.size(), {});
    }

    Box box_;
    std::vector<u32> ids_;
    std::vector<Body> bodies_;
    std::vector<Triple> pushes_;
    std::vector<Triple> travels_;  // since the listing
    std::vector<u32> springs_;
    std::vector<Pair> pairs_;
    int moves_ = 0, listed_at_ = 0;
    bool is_inside_ = false, is_list_stale_ = true;
    double closest_ = 0, strain_ = 0;
};

bool push_into_box(const Body& body, const Box& box, std::span<const Body> obstacles, double margin,
                   Triple& push) {
    bool is_inside = true;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        if (box.wraps(axis)) continue;
        const double radius = box.has_walls(axis) ? body.radius : 0;
        const double below = body.position[axis] - radius - box.min[axis];
        const double above = box.max[axis] - radius - body.position[axis];
        push[axis] +=
            std::max(margin * body.radius - below, 0.0) - std::max(margin * body.radius - above, 0.0);
        is_inside = is_inside && std::min(below, above) > 1e-5 * body.radius;
    }
    for (const Body& obstacle : obstacles) {
        const Triple way = way_between(obstacle, body, box);
        const double distance = sqrt(dot_3(way.data(), way.data()));
        const double gap = distance - obstacle.radius - body.radius;
        is_inside = is_inside && gap > 1e-5 * body.radius;
        for (std::size_t axis = 0; axis < 3 && gap < margin * body.radius && distance > 0; ++axis)
            push[axis] += (margin * body.radius - gap) * way[axis] / distance;
    }
    return is_inside;
}

void push_into_ellipsoid(const Body& body, const Triple& axes, double scale, Triple& push) {
    Triple slope{};
    double level = 0;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const double room = std::max(scale * axes[axis] - body.radius, 0.05 * body.radius);
        slope[axis] = body.position[axis] / (room * room);
        level += slope[axis] * body.position[axis];
    }
    if (level <= 1) return;
    const double depth = (level - sqrt(level)) / dot_3(slope.data(), slope.data());
    for (std::size_t axis = 0; axis < 3; ++axis) push[axis] -= depth * slope[axis];
}

}  // namespace

double solid_volume(std::span<const Body> bodies) {
    double cubes = 0;
    for (const Body& body : bodies) cubes += body.radius * body.radius * body.radius;
    return 4 * std::numbers::pi / 3 * cubes;
}

bool pack_in_box(std::span<Body> bodies, const Box& box, std::span<const Body> obstacles,
                 RandomNumbers& random) {
    for (Body& body : bodies) {
        for (std::size_t axis = 0; axis < 3; ++axis) {
            const double radius = box.has_walls(axis) ? body.radius : 0;
            const double room = box.max[axis] - box.min[axis] - 2 * radius;
            body.position[axis] = box.min[axis] + radius + random.uniform() * room;
        }
    }
    Relaxation relaxation(bodies, box);
    // Bodies that jam are shaken, ever more gently, which lets them settle along the walls.
    const int attempts = static_cast<int>(std::clamp<std::size_t>(100'000 / bodies.size(), 3, 12));
    for (int attempt = 0; attempt < attempts; ++attempt) {
        const int shaken = 600 * attempt;
        for (int move = 0; move < shaken + 600; ++move) {
            const double margin = move < shaken + 250 ? 0.012 : 0.003;
            relaxation.measure(margin, [&](const Body& body, Triple& push) {
                return push_into_box(body, box, obstacles, margin, push);
            });
            if (relaxation.is_done(1 + 1e-5)) {
                relaxation.copy_positions(bodies);
                return true;
            }
            relaxation.move(move < shaken ? 0.014 - 0.01 * move / shaken : 0, random);
        }
        if (relaxation.strain() > 0.15) break;
    }
    return false;
}

void pack_in_pile(std::span<Body> bodies, const Triple& proportions, RandomNumbers& random) {
    const double volume = solid_volume(bodies);
    const double unit = std::cbrt(volume / pile_filling / (4 * std::numbers::pi / 3) /
                                  (proportions[0] * proportions[1] * proportions[2]));
    Triple axes{};
    Box bounds{.boundaries = on_all_axes(Boundary::open)};
    for (std::size_t axis = 0; axis < 3; ++axis) {
        axes[axis] =
            unit * proportions[axis] + 0.25 * bodies[bodies.size() / 2].radius;  // the surface is looser
        bounds.min[axis] = -axes[axis];
        bounds.max[axis] = axes[axis];
    }
    for (Body& body : bodies) {
        Triple within{};
        do {
            for (double& coordinate : within) coordinate = 2 * random.uniform() - 1;
        } while (dot_3(within.data(), within.data()) > 1);
        for (std::size_t axis = 0; axis < 3; ++axis)
            body.position[axis] = within[axis] * std::max(axes[axis] - 0.5 * body.radius, 0.1 * body.radius);
    }
    Relaxation relaxation(bodies, bounds);
    double scale = 1;
    for (int move = 0;; ++move) {
        if (move > 90) {  // it swells until the last overlaps have room
            const double swelling = 1 + 3e-6 * (move - 90);
            scale *= swelling;
            relaxation.spread(swelling);
        }
        relaxation.measure(0.012, [&](const Body& body, Triple& push) {
            push_into_ellipsoid(body, axes, scale, push);
            return true;
        });
        if (relaxation.is_done(0.998)) break;
        relaxation.move(0, random);
    }
    relaxation.spread((1 + 1e-5) / std::min(relaxation.closest(), 1.0));
    relaxation.copy_positions(bodies);
}

}  // namespace triptych::asteroids
