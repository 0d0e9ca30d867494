#include "compute/asteroids/engine/near_pairs.hpp"

#include <algorithm>
#include <map>
#include <numeric>

namespace triptych::asteroids {
namespace {

/// Bodies of about one size, sorted into cells that are at least `reach` wide.
class SizeClass {
public:
    SizeClass(std::span<const Body> bodies, std::span<const u32> members, const Box& box, double reach)
        : box_(box), members_(members.size()) {
        for (double width = reach;; width *= 1.25) {
            double total = 1;
            for (std::size_t axis = 0; axis < 3; ++axis) {
                cells_[axis] =
                    static_cast<i64>(std::clamp((box.max[axis] - box.min[axis]) / width, 1.0, 1e9));
                total *= static_cast<double>(cells_[axis]);
            }
            if (total <= 4 * static_cast<double>(members.size()) + 64) break;
        }
        starts_.resize(static_cast<std::size_t>(cells_[0] * cells_[1] * cells_[2]) + 1);
        for (const u32 member : members) ++starts_[index_of(cell_of(bodies[member]))];
        std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
        for (const u32 member : members) members_[--starts_[index_of(cell_of(bodies[member]))]] = member;
    }

    /// Visits each member once that is in the body's cell or next to it.
    template <typename Visit>
    void for_each_near(const Body& body, Visit visit) const {
        const Cell middle = cell_of(body);
        Cell low{};
        Cell high{};
        for (std::size_t axis = 0; axis < 3; ++axis) {
            const bool wraps = box_.wraps(axis) && cells_[axis] > 2;
            low[axis] = wraps ? middle[axis] - 1 : std::max<i64>(middle[axis] - 1, 0);
            high[axis] = wraps ? middle[axis] + 1 : std::min(middle[axis] + 1, cells_[axis] - 1);
        }
        const auto wrapped = [&](i64 cell, std::size_t axis) {
            return cell < 0 ? cells_[axis] - 1 : (cell == cells_[axis] ? 0 : cell);
        };
        for (i64 z = low[2]; z <= high[2]; ++z) {
            for (i64 y = low[1]; y <= high[1]; ++y) {
                const auto visit_row = [&](i64 first, i64 last) {
                    const u32* row = &starts_[index_of({0, wrapped(y, 1), wrapped(z, 2)})];
                    for (u32 i = row[first]; i < row[last + 1]; ++i) visit(members_[i]);
                };
                visit_row(std::max<i64>(low[0], 0), std::min(high[0], cells_[0] - 1));
                if (low[0] < 0) visit_row(cells_[0] - 1, cells_[0] - 1);
                if (high[0] == cells_[0]) visit_row(0, 0);
            }
        }
    }

private:
    using Cell = std::array<i64, 3>;

    [[nodiscard]] Cell cell_of(const Body& body) const {
        Cell cell{};
        for (std::size_t axis = 0; axis < 3; ++axis) {
            double part = (body.position[axis] - box_.min[axis]) / (box_.max[axis] - box_.min[axis]);
            if (box_.wraps(axis)) part -= floor(part);
            const auto cells = static_cast<double>(cells_[axis]);
            cell[axis] = static_cast<i64>(std::clamp(part * cells, 0.0, cells - 1));
        }
        return cell;
    }
    [[nodiscard]] std::size_t index_of(const Cell& cell) const {
        return static_cast<std::size_t>((cell[2] * cells_[1] + cell[1]) * cells_[0] + cell[0]);
    }

    Box box_;
    Cell cells_{};
    std::vector<u32> starts_;
    std::vector<u32> members_;
};

}  // namespace

std::vector<Pair> near_pairs(std::span<const Body> bodies, const Box& box, double skin) {
    std::map<int, std::vector<u32>> by_size;
    for (u32 i = 0; i < bodies.size(); ++i) by_size[std::ilogb(bodies[i].radius)].push_back(i);
    std::vector<Pair> pairs;
    for (const auto& [size, members] : by_size) {
        double largest = 0;
        for (const u32 member : members) largest = std::max(largest, bodies[member].radius);
        const SizeClass grid(bodies, members, box, (2 + skin) * largest);
        for (const auto& [other_size, others] : by_size) {
            if (other_size > size) break;
            const bool is_same_class = other_size == size;
            for (const u32 one : others) {
                const Body& body = bodies[one];
                grid.for_each_near(body, [&](u32 two) {
                    if (is_same_class && two <= one) return;
                    const Body& other = bodies[two];
                    const Triple way = way_between(body, other, box);
                    const double reach =
                        body.radius + other.radius + skin * std::min(body.radius, other.radius);
                    if (way[0] * way[0] + way[1] * way[1] + way[2] * way[2] < reach * reach)
                        pairs.push_back({std::min(one, two), std::max(one, two)});
                });
            }
        }
    }
    return pairs;
}

}  // namespace triptych::asteroids
