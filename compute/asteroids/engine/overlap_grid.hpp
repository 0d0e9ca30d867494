// Tells the generator whether a place is free.
#pragma once

#include <algorithm>
#include <bit>
#include <span>

#include "compute/asteroids/engine/collision/time_of_impact.h"
#include "compute/asteroids/engine/setup.hpp"

namespace triptych::asteroids {

/// The bodies placed so far, each entered in every cell that its bounding cube touches.
class OverlapGrid {
public:
    OverlapGrid(const Physics& physics, double width, std::size_t count)
        : heads_(std::bit_ceil(4 * count), NOBODY) {
        setup_.boundary = boundary_of(physics.box);
        for (std::size_t axis = 0; axis < 3; ++axis) {
            const bool wraps = physics.box && physics.box->wraps(axis);
            setup_.box_size[axis] = wraps ? physics.box->max[axis] - physics.box->min[axis] : 0;
            laps_[axis] = static_cast<i64>(std::clamp(setup_.box_size[axis] / width, 1.0, 1e15));
            widths_[axis] = wraps ? setup_.box_size[axis] / static_cast<double>(laps_[axis]) : width;
        }
    }

    /// A grid that suits these bodies, whose largest come first.
    OverlapGrid(const Physics& physics, std::span<const Body> bodies)
        : OverlapGrid(physics, std::max(6 * bodies[bodies.size() / 10].radius, bodies[0].radius / 16),
                      bodies.size()) {}

    [[nodiscard]] bool is_clear_of(std::span<const Body> others, const Body& body) const {
        return std::ranges::none_of(others,
                                    [&](const Body& other) { return overlap(&body, &other, &setup_); });
    }

    /// Enters the body of this index, unless it overlaps one that is entered.
    bool try_add(std::size_t index, std::span<const Body> bodies) {
        const Body& body = bodies[index];
        bool is_free = true;
        for_each_cell(body, [&](u32& head) {
            for (u32 link = head; link != NOBODY && is_free; link = links_[link].next) {
                is_free = !overlap(&body, &bodies[links_[link].body], &setup_);
            }
        });
        if (!is_free) return false;
        for_each_cell(body, [&](u32& head) {
            links_.push_back({static_cast<u32>(index), head});
            head = static_cast<u32>(links_.size() - 1);
        });
        return true;
    }

private:
    struct Link {
        u32 body;
        u32 next;
    };

    template <typename Visit>
    void for_each_cell(const Body& body, Visit visit) {
        const auto cell = [&](std::size_t axis, double side) {
            return static_cast<i64>(
                std::clamp(floor((body.position[axis] + side * body.radius) / widths_[axis]), -1e18, 1e18));
        };
        const auto wrapped = [&](i64 index, std::size_t axis) {
            return static_cast<u64>(is_periodic_on(&setup_, static_cast<int>(axis))
                                        ? (index % laps_[axis] + laps_[axis]) % laps_[axis]
                                        : index);
        };
        for (i64 z = cell(2, -1); z <= cell(2, 1); ++z) {
            for (i64 y = cell(1, -1); y <= cell(1, 1); ++y) {
                for (i64 x = cell(0, -1); x <= cell(0, 1); ++x) {
                    const u64 hash =
                        (wrapped(z, 2) * 0x9E3779B97F4A7C15 + wrapped(y, 1)) * 0xBF58476D1CE4E5B9;
                    visit(heads_[((hash >> 32) + wrapped(x, 0)) & (heads_.size() - 1)]);
                }
            }
        }
    }

    Setup setup_{};
    Triple widths_{};
    std::array<i64, 3> laps_{};
    std::vector<u32> heads_;
    std::vector<Link> links_;
};

}  // namespace triptych::asteroids
