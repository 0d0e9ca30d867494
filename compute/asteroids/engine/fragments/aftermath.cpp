#include "compute/asteroids/engine/fragments/aftermath.hpp"

#include <algorithm>
#include <glm/geometric.hpp>
#include <glm/mat3x3.hpp>
#include <glm/matrix.hpp>
#include <span>

namespace triptych::asteroids {
namespace {

using Vector = glm::dvec3;

/// Fragments start at least this many times the sum of their radii apart.
constexpr double spacing = 1.02;
/// The fraction of the energy to spare that scatters the fragments, unless they need more to escape.
constexpr double scattering_share = 0.1;

double squared(const Vector& vector) {
    return glm::dot(vector, vector);
}

double inertia_of(const Rock& rock) {
    return 0.4 * rock.mass * rock.radius * rock.radius;
}

double energy_of_motion(const Rock& rock) {
    return 0.5 * (rock.mass * squared(rock.velocity) + inertia_of(rock) * squared(rock.spin));
}

/// The potential energy of the rocks' pull on each other, and of each on itself.
double binding_of(std::span<const Rock> rocks, double pull) {
    double energy = 0;
    for (std::size_t i = 0; i < rocks.size() && pull != 0; ++i) {
        if (rocks[i].radius > 0) energy -= 0.6 * pull * rocks[i].mass * rocks[i].mass / rocks[i].radius;
        for (const Rock& other : rocks.first(i))
            energy -= pull * rocks[i].mass * other.mass / glm::distance(rocks[i].position, other.position);
    }
    return energy;
}

Vector random_direction(RandomNumbers& random) {
    return glm::normalize(Vector{random.normal(), random.normal(), random.normal()});
}

/// Divides `whole` into rocks of these masses that do not overlap, with its centre of mass and at rest. The
/// more the first keeps of the mass, the more the others gather on its `side`.
std::vector<Rock> break_up(const Rock& whole, std::span<const double> masses, const Vector& side,
                           RandomNumbers& random) {
    const double kept = masses[0] / whole.mass;
    std::vector<Rock> rocks;
    Vector centre{};
    for (const double mass : masses) {
        Rock rock{.mass = mass, .radius = whole.radius * std::cbrt(mass / whole.mass)};
        const Vector direction = glm::normalize(random_direction(random) + 0.95 * kept * side);
        if (!rocks.empty())
            rock.position =
                kept * rocks[0].radius * side + (1 - kept) * whole.radius * random.uniform() * direction;
        for (bool has_moved = true; has_moved;) {  // along the direction, past each rock that is in the way
            has_moved = false;
            for (const Rock& other : rocks) {
                const Vector way = other.position - rock.position;
                const double reach = spacing * (rock.radius + other.radius);
                if (squared(way) >= reach * reach) continue;
                const double ahead = glm::dot(way, direction);
                rock.position +=
                    (ahead + sqrt(ahead * ahead + reach * reach - squared(way)) + 1e-3 * rock.radius) *
                    direction;
                has_moved = true;
            }
        }
        centre += mass / whole.mass * rock.position;
        rocks.push_back(rock);
    }
    for (Rock& rock : rocks) rock.position += whole.position - centre;
    return rocks;
}

/// Gives the pieces of `whole` its momentum, its spin's angular momentum as a rigid rotation, which takes the
/// least energy, and a uniform expansion, in which no two meet. Returns false if `energy`, the most that
/// they may have about their centre, is too little for that.
bool scatter_pieces(std::span<Rock> rocks, const Rock& whole, double energy, double pull) {
    glm::dmat3 inertia(0.0);  // in units of that of the whole
    double spread = 0;
    for (const Rock& rock : rocks) {
        const Vector offset = rock.position - whole.position;
        inertia += (glm::dmat3(inertia_of(rock) + rock.mass * squared(offset)) -
                    rock.mass * glm::outerProduct(offset, offset)) /
                   inertia_of(whole);
        spread += rock.mass * squared(offset);
    }
    const Vector spin = glm::inverse(inertia) * whole.spin;
    const double spare = energy - 0.5 * inertia_of(whole) * glm::dot(spin, whole.spin);
    if (!(spare >= 0)) return false;
    // The law's remnant is what is left in the end, so its neighbours must escape from it.
    const double nearest = rocks[0].radius + rocks.back().radius;
    const double reach = std::max(nearest, whole.radius);
    const double to_escape = spread * pull * whole.mass / (reach * reach * reach);
    const double rate = sqrt(2 * std::clamp(to_escape, scattering_share * spare, spare) / spread);
    for (Rock& rock : rocks) {
        const Vector offset = rock.position - whole.position;
        rock.velocity = whole.velocity + rate * offset + glm::cross(spin, offset);
        rock.spin = spin;
    }
    return true;
}

std::vector<double> masses_from(const Rock& whole, double remnant, std::size_t most_debris,
                                const Circumstances& circumstances) {
    const double least = whole.mass * std::pow(circumstances.least_radius / whole.radius, 3);
    return fragment_masses(whole.mass, remnant, least, most_debris);
}

/// The projectile breaks up beside the target, which stays whole. `energy` is that of both, about their
/// centre.
std::vector<Rock> run_on(Rock target, Rock projectile, double remnant, double energy,
                         const Circumstances& circumstances, RandomNumbers& random) {
    const std::vector<double> masses =
        masses_from(projectile, remnant, circumstances.most_added, circumstances);
    if (masses.size() == 1) return {};
    const double distance = glm::distance(target.position, projectile.position);
    const Vector normal = (projectile.position - target.position) / distance;
    std::vector<Rock> rocks = break_up(projectile, masses, -normal, random);
    double further = 0;
    for (const Rock& rock : rocks) {
        const Vector way = rock.position - target.position;
        const double reach = spacing * (rock.radius + target.radius);
        const double along = glm::dot(way, normal);
        const double room = reach * reach - (squared(way) - along * along);
        if (room > 0) further = std::max(further, sqrt(room) - along);
    }
    // The two move apart to make room, and slow down so that their orbit keeps its angular momentum.
    const Vector relative = projectile.velocity - target.velocity;
    const Vector parting = glm::dot(relative, normal) * normal;
    const Vector change = -0.2 * parting - further / (distance + further) * (relative - parting);
    const double share = projectile.mass / (target.mass + projectile.mass);
    target.position -= share * further * normal;
    target.velocity -= share * change;
    projectile.position += (1 - share) * further * normal;
    projectile.velocity += (1 - share) * change;
    for (Rock& rock : rocks) rock.position += (1 - share) * further * normal;
    rocks.insert(rocks.begin(), target);
    energy -= energy_of_motion(target) + 0.5 * projectile.mass * squared(projectile.velocity) +
              binding_of(rocks, circumstances.pull);
    if (!scatter_pieces(std::span(rocks).subspan(1), projectile, energy, circumstances.pull)) return {};
    return rocks;
}

/// `aftermath_of`, for two rocks whose centre of mass rests at the origin.
std::vector<Rock> aftermath_at_rest(const Rock& target, const Rock& projectile, const Verdict& verdict,
                                    const Circumstances& circumstances, RandomNumbers& random) {
    const double pull = circumstances.pull;
    const double energy = energy_of_motion(target) + energy_of_motion(projectile) +
                          circumstances.lost_energy + binding_of(std::array{target, projectile}, pull);
    if (verdict.regime == Verdict::Regime::hit_and_run)
        return run_on(target, projectile, verdict.remnant, energy, circumstances, random);

    const Rock whole = merged(target, projectile);
    const std::vector<double> masses =
        masses_from(whole, verdict.remnant, circumstances.most_added + 1, circumstances);
    if (masses.size() ==
        1) {  // bodies that are too small to break rebound, unless the law leaves next to all in one
        const bool holds = verdict.remnant >= std::min(target.mass, 0.9 * whole.mass);
        if (holds && energy_of_motion(whole) + binding_of(std::span(&whole, 1), pull) <= energy)
            return {whole};
        return {};
    }
    std::vector<Rock> rocks =
        break_up(whole, masses, glm::normalize(projectile.position - target.position), random);
    for (int widenings = 0; widenings < 4; ++widenings) {  // a wider cloud turns with less energy
        if (scatter_pieces(rocks, whole, energy - binding_of(rocks, pull), pull)) return rocks;
        for (Rock& rock : rocks) rock.position = whole.position + 1.25 * (rock.position - whole.position);
    }
    return {};
}

}  // namespace

Rock merged(const Rock& target, const Rock& projectile) {
    const double share = projectile.mass / (target.mass + projectile.mass);
    const Vector way = projectile.position - target.position;
    const Vector relative = projectile.velocity - target.velocity;
    Rock whole{target.position + share * way,
               target.velocity + share * relative,
               {},
               target.mass + projectile.mass,
               std::cbrt(std::pow(target.radius, 3) + std::pow(projectile.radius, 3))};
    if (whole.radius > 0) {
        whole.spin = (inertia_of(target) * target.spin + inertia_of(projectile) * projectile.spin +
                      share * target.mass * glm::cross(way, relative)) /
                     inertia_of(whole);
    }
    return whole;
}

std::vector<Rock> aftermath_of(const Rock& target, const Rock& projectile, double speed, double parameter,
                               const Circumstances& circumstances, RandomNumbers& random) {
    if (target.mass < min_magnitude || target.radius + projectile.radius == 0 ||
        target.position == projectile.position)
        return {};
    const Rock whole = merged(target, projectile);
    if (projectile.mass < min_magnitude) return {whole};
    const Verdict verdict =
        judge({target.mass, target.radius, projectile.mass, projectile.radius, speed, parameter},
              circumstances.law);
    if (verdict.regime == Verdict::Regime::rebound) return {};
    const double share = projectile.mass / whole.mass;
    const auto at_rest = [&](Rock rock, double side) {
        rock.position = side * (projectile.position - target.position);
        rock.velocity = side * (projectile.velocity - target.velocity);
        return rock;
    };
    std::vector<Rock> rocks = aftermath_at_rest(at_rest(target, -share), at_rest(projectile, 1 - share),
                                                verdict, circumstances, random);
    for (Rock& rock : rocks) {
        rock.position += whole.position;
        rock.velocity += whole.velocity;
    }
    return rocks;
}

}  // namespace triptych::asteroids
