// Finds the pairs of bodies that nearly touch, on the host, for bodies that are spread evenly over a box.
#pragma once

#include <span>

#include "compute/asteroids/model/model.hpp"

namespace triptych::asteroids {

/// The way from one body to the nearest image of another.
inline Triple way_between(const Body& from, const Body& to, const Box& box) {
    Triple way{};
    for (std::size_t axis = 0; axis < 3; ++axis) {
        way[axis] = to.position[axis] - from.position[axis];
        const double period = box.max[axis] - box.min[axis];
        if (box.wraps(axis) && 2 * fabs(way[axis]) > period) way[axis] -= period * rint(way[axis] / period);
    }
    return way;
}

/// Each pair once whose gap is less than `skin` times the smaller radius. Radii must be positive.
std::vector<Pair> near_pairs(std::span<const Body> bodies, const Box& box, double skin);

}  // namespace triptych::asteroids
