#include "compute/asteroids/engine/cpu/gravity/cell_tree.hpp"

#include <algorithm>
#include <glm/glm.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <utility>

#include "compute/asteroids/engine/gravity/ewald.h"

namespace triptych::asteroids {
namespace {

constexpr u32 most_in_leaf = 48;

using Moments = std::array<float, moment_terms>;

glm::dvec3 to_vector(const Triple& triple) {
    return glm::make_vec3(triple.data());
}

glm::dvec3 mass_centre_of(const TreeCell& cell) {
    return {cell.mass_centre[0].value(), cell.mass_centre[1].value(), cell.mass_centre[2].value()};
}

void set_mass_centre(TreeCell& cell, const glm::dvec3& centre) {
    cell.mass_centre = {SplitFloat(centre.x), SplitFloat(centre.y), SplitFloat(centre.z)};
}

/// `first` times each term's monomial over its factorials.
Moments monomials_at(const glm::vec3& at, float first) {
    Moments monomials{first};
    UNROLL_TERMS
    for (std::size_t k = 1; k < moment_terms; ++k)
        monomials[k] = monomials[term_table[k].lower] *
                       (at[static_cast<int>(term_table[k].axis)] * inverse_power(term_table[k]));
    return monomials;
}

void add_moments_of_child(Moments& sums, const TreeCell& cell, const TreeCell& child) {
    const float inverse = inverse_or_zero(cell.source_radius);
    const auto shift = monomials_at(glm::vec3(mass_centre_of(cell) - mass_centre_of(child)) * inverse, 1);
    const float ratio = child.source_radius * inverse;
    const std::array scales{1.0F, 0.0F, ratio * ratio, ratio * ratio * ratio, ratio * ratio * ratio * ratio};
    UNROLL_TERMS
    for (std::size_t k = 0; k < moment_terms; ++k) {
        if (term_table[k].order == 1) continue;
        const float moment = child.moments[k] * (1 / term_table[k].factorial) * scales[term_table[k].order];
        UNROLL_TERMS
        for (std::size_t n = 0; n < terms_up_to(expansion_order - 1 - term_table[k].order); ++n)
            sums[term_table[k].times[n]] += moment * shift[n];
    }
}

/// `sums` are the moments over their factorials.
void set_moments(TreeCell& cell, const Moments& sums) {
    UNROLL_TERMS
    for (std::size_t k = 0; k < moment_terms; ++k) cell.moments[k] = sums[k] * term_table[k].factorial;
    UNROLL_TERMS
    for (std::size_t axis = 1; axis <= 3; ++axis) {
        const Term& square = term_table[term_table[axis].times[axis]];
        UNROLL_TERMS
        for (std::size_t k = 0; k < terms_up_to(2); ++k) cell.traces[k] += cell.moments[square.times[k]];
    }
    for (std::size_t axis = 1; axis <= 3; ++axis)
        cell.traces.back() += cell.traces[term_table[axis].times[axis]];
    cell.mean_radius =
        cell.source_radius * std::pow(std::clamp(cell.traces.back() / cell.mass, 0.0F, 1.0F), 0.2F);
}

/// Fills a cell from its children. `half` is half the extent of its points.
void join_children(TreeCell& cell, const glm::dvec3& half) {
    const std::array children{&cell.left(), &cell.right()};
    cell.height = std::max({children[0]->height, children[1]->height, 1U});
    cell.width = 0;
    double radius = 0;
    for (const TreeCell* child : children) {
        cell.width += child->height == cell.height ? child->width : 1;
        cell.body_radius = std::max(cell.body_radius, child->body_radius);
        cell.mass += child->mass;
        radius =
            std::max(radius, glm::distance(to_vector(cell.centre), to_vector(child->centre)) + child->radius);
    }
    if (cell.width > block_width) {
        ++cell.height;
        cell.width = 2;
    }
    cell.radius = static_cast<float>(std::min(radius, glm::length(half)));
    if (cell.mass == 0) return;

    const double share = children[1]->mass / (double{children[0]->mass} + children[1]->mass);
    const glm::dvec3 left = mass_centre_of(*children[share < 1 ? 0 : 1]);
    const glm::dvec3 centre = left + share * (mass_centre_of(*children[1]) - left);
    set_mass_centre(cell, centre);
    radius = 0;
    for (const TreeCell* child : children) {
        if (child->mass != 0)
            radius = std::max(radius, glm::distance(centre, mass_centre_of(*child)) + child->source_radius);
    }
    const double to_corner = glm::length(glm::abs(centre - to_vector(cell.centre)) + half);
    cell.source_radius = static_cast<float>(std::min(radius, to_corner));
    Moments sums{};
    for (const TreeCell* child : children) {
        if (child->mass != 0) add_moments_of_child(sums, cell, *child);
    }
    set_moments(cell, sums);
}

}  // namespace

void CellTree::build(const Setup& setup, u32 end_of_sources, const Attractor* attractors,
                     CpuBuffers& buffers) {
    gather(setup, end_of_sources, attractors, buffers);
    leaves.clear();
    if (points.empty()) {
        cells.clear();
        return;
    }
    const std::size_t stride = points.size() + block_width;
    spare_ = buffers.borrow_half_of_scratch<Point>(0).data();
    grow_branches(buffers);
    choose_units(setup);

    floats_.reserve(5 * std::size_t{setup.stride + block_width});
    floats_.resize(5 * stride);
    float* const floats = floats_.data();
    columns = {{floats, floats + stride, floats + 2 * stride}, floats + 3 * stride, floats + 4 * stride};
    for (std::size_t column = 1; column <= 5; ++column)
        std::fill_n(floats + column * stride - block_width, block_width, 0.0F);
    const std::size_t count = branches_[0].node.cells;
    if (cells.capacity() < count) {
        cells = std::vector<TreeCell>();  // before the larger table takes its room
        cells.reserve(count + count / 8);
    }
    cells.resize(count);
    buffers.for_each_range(branches_.size(), 1, [&](u32 which, u32 /*end*/) {
        const Branch& branch = branches_[which];
        for (std::size_t i = branch.subtree.size(); i-- > 0;) fill(cells[branch.cell + i], branch.subtree[i]);
    });
    for (std::size_t i = branches_.size(); i-- > 0;) {
        if (branches_[i].subtree.empty()) fill(cells[branches_[i].cell], branches_[i].node);
    }
    for (u32 cell = 0; cell < count; ++cell) {
        if (cells[cell].is_leaf()) leaves.push_back(cell);
    }
}

Body CellTree::body_of(const Point& point) const {
    Body body = point.index != NOBODY ? bodies_[point.index] : Body{};
    std::ranges::copy(point.position, body.position);
    if (point.pulls == 0) body.mass = 0;
    return body;
}

void CellTree::gather(const Setup& setup, u32 end_of_sources, const Attractor* attractors,
                      CpuBuffers& buffers) {
    const StepBuffers view = buffers.view(setup);
    bodies_ = view.bodies;
    const auto point_of = [&](Body body, u32 index, bool pulls) {
        if (is_periodic(&setup)) wrap_into_box(&body, &setup);
        return Point{std::to_array(body.position), index, pulls ? 1U : 0U};
    };
    points = buffers.borrow_half_of_scratch<Point>(1);
    struct Summary {
        double heaviest = min_magnitude;
        bool has_gone = false;
    };
    std::vector<Summary> summaries(setup.bodies / CpuBuffers::body_grain + 1);
    buffers.for_each_slice([&](u32 begin, u32 end) {
        Summary summary;
        for (u32 index = begin; index < end; ++index) {
            const Body& body = bodies_[index];
            const u32 id = view.ids[index];
            const bool pulls = is_source(&body, id, end_of_sources, &setup);
            points[id] = point_of(body, is_gone(&body) ? NOBODY : index, pulls);
            summary = {std::max(summary.heaviest, pulls ? body.mass : 0), summary.has_gone || is_gone(&body)};
        }
        summaries[begin / CpuBuffers::body_grain] = summary;
    });
    mass_unit = std::ranges::max(summaries, {}, &Summary::heaviest).heaviest;
    std::size_t count = setup.bodies;
    if (std::ranges::any_of(summaries, &Summary::has_gone))
        count -= std::ranges::remove(points.first(count), NOBODY, &Point::index).size();
    if (setup.recoils != 0) points[count++] = point_of(centre_of_frame(attractors), NOBODY, false);
    points = points.first(count);
}

CellTree::Node CellTree::node_of(u32 first, u32 count) const {
    Bounds bounds{points[first].position, points[first].position};
    for (const Point& point : points.subspan(first, count)) {
        for (std::size_t axis = 0; axis < 3; ++axis) {
            bounds.low[axis] = std::min(bounds.low[axis], point.position[axis]);
            bounds.high[axis] = std::max(bounds.high[axis], point.position[axis]);
        }
    }
    return {first, count, 1, bounds};
}

/// Keeps the order on either side. Points in one place are divided by their number.
std::array<CellTree::Node, 2> CellTree::split(const Node& node) {
    const auto& [low, high] = node.bounds;
    std::size_t axis = 0;
    for (std::size_t other = 1; other < 3; ++other) {
        if (high[other] - low[other] > high[axis] - low[axis]) axis = other;
    }
    const double middle = 0.5 * (low[axis] + high[axis]);
    Point* const own = &points[node.first];
    Point* const spare = spare_ + node.first;
    u32 below = 0;
    for (u32 i = 0; i < node.count; ++i) {
        const u32 is_below = own[i].position[axis] < middle ? 1 : 0;
        const Point point = own[i];
        own[below] = spare[i - below] = point;  // both, since a branch would be a guess
        below += is_below;
    }
    std::copy_n(spare, node.count - below, own + below);
    if (below == 0 || below == node.count) below = node.count / 2;
    return {node_of(node.first, below), node_of(node.first + below, node.count - below)};
}

void CellTree::grow(const Node& node, std::vector<Node>& subtree) {
    const std::size_t at = subtree.size();
    subtree.push_back(node);
    if (node.count <= most_in_leaf) return;
    for (const Node& child : split(node)) grow(child, subtree);
    subtree[at].cells = static_cast<u32>(subtree.size() - at);
}

void CellTree::grow_branches(CpuBuffers& buffers) {
    const std::size_t most_in_subtree =
        std::max<std::size_t>(2048, points.size() / (16 * std::size_t{buffers.workers()}));
    branches_.assign(1, {node_of(0, static_cast<u32>(points.size()))});
    for (std::size_t level = 0, end = 1; level < end; level = std::exchange(end, branches_.size())) {
        for (std::size_t i = level; i < end; ++i) {
            if (branches_[i].node.count <= most_in_subtree) continue;
            branches_[i].children = branches_.size();
            branches_.resize(branches_.size() + 2);
        }
        buffers.for_each_range(end - level, 1, [&](u32 which, u32 /*end*/) {
            Branch& branch = branches_[level + which];
            if (branch.children == 0) {
                grow(branch.node, branch.subtree);
                return;
            }
            for (std::size_t i = branch.children; const Node& child : split(branch.node))
                branches_[i++].node = child;
        });
    }
    for (std::size_t i = branches_.size(); i-- > 0;) {
        Branch& branch = branches_[i];
        branch.node.cells = branch.children == 0 ? branch.subtree[0].cells
                                                 : 1 + branches_[branch.children].node.cells +
                                                       branches_[branch.children + 1].node.cells;
    }
    for (const Branch& branch : branches_) {
        if (branch.children == 0) continue;
        branches_[branch.children].cell = branch.cell + 1;
        branches_[branch.children + 1].cell = branch.cell + 1 + branches_[branch.children].node.cells;
    }
}

/// Puts the origin where the points are dense, and the unit of length midway between the size of a leaf there
/// and that of the root. That makes the most of the floats' digits and range.
void CellTree::choose_units(const Setup& setup) {
    const auto size_of = [](const Node& node) {
        return glm::distance(to_vector(node.bounds.low), to_vector(node.bounds.high));
    };
    const double whole = size_of(branches_[0].node);
    double least = whole;
    const Branch* branch = branches_.data();
    while (branch->children != 0) {
        if (size_of(branch->node) > 0) least = size_of(branch->node);
        const Branch* left = &branches_[branch->children];
        branch = left[0].node.count >= left[1].node.count ? left : left + 1;
    }
    const Node* node = branch->subtree.data();
    for (; node->cells != 1; node += 2 * node[1].count >= node->count ? 1 : 1 + node[1].cells) {
        if (size_of(*node) > 0) least = size_of(*node);
    }
    origin_ = node->bounds.low;
    const double longest = std::max({whole, ewald_cutoff(&setup), sqrt(setup.softening_squared)});
    length_unit = std::max({sqrt(whole * least), 1e-12 * longest, min_magnitude});
}

void CellTree::fill(TreeCell& cell, const Node& node) {
    cell = {node.first, node.count, node.cells};
    Triple centre{};
    for (std::size_t axis = 0; axis < 3; ++axis) {
        centre[axis] = 0.5 * (node.bounds.low[axis] + node.bounds.high[axis]);
        cell.centre[axis] = (centre[axis] - origin_[axis]) / length_unit;
    }
    if (cell.is_leaf()) {
        fill_leaf(cell, centre);
        return;
    }
    join_children(cell, (to_vector(node.bounds.high) - to_vector(node.bounds.low)) * (0.5 / length_unit));
}

void CellTree::fill_leaf(TreeCell& cell, const Triple& centre) {
    const auto position_of = [&](u32 i) {
        return glm::vec3(columns.position[0][i], columns.position[1][i], columns.position[2][i]);
    };
    const double per_length = 1 / length_unit;
    const double per_mass = 1 / mass_unit;
    const u32 end = cell.first + cell.count;
    for (u32 i = cell.first; i < end; ++i) {
        const Body body = body_of(points[i]);
        for (std::size_t axis = 0; axis < 3; ++axis)
            columns.position[axis][i] = static_cast<float>((body.position[axis] - centre[axis]) * per_length);
        columns.mass[i] = static_cast<float>(body.mass * per_mass);
        columns.radius[i] = static_cast<float>(std::min(body.radius * per_length, 1e18));
    }
    glm::dvec3 moment{};
    double mass = 0;
    float squared = 0;
    for (u32 i = cell.first; i < end; ++i) {
        mass += columns.mass[i];
        moment += double{columns.mass[i]} * (to_vector(points[i].position) - to_vector(centre));
        squared = std::max(squared, glm::dot(position_of(i), position_of(i)));
        cell.body_radius = std::max(cell.body_radius, columns.radius[i]);
    }
    cell.radius = sqrt(squared);
    cell.mass = static_cast<float>(mass);
    if (cell.mass == 0) return;

    const glm::dvec3 mass_centre = moment * (per_length / mass);
    set_mass_centre(cell, to_vector(cell.centre) + mass_centre);
    const auto offset_of = [&, from = glm::vec3(mass_centre)](u32 i) { return from - position_of(i); };
    squared = 0;
    for (u32 i = cell.first; i < end; ++i)
        squared = std::max(squared, columns.mass[i] != 0 ? glm::dot(offset_of(i), offset_of(i)) : 0);
    cell.source_radius = sqrt(squared);
    const float inverse = inverse_or_zero(cell.source_radius);
    Moments sums{};
    for (u32 i = cell.first; i < end; ++i) {
        if (columns.mass[i] == 0) continue;
        const auto monomials = monomials_at(offset_of(i) * inverse, columns.mass[i]);
        for (std::size_t k = 0; k < moment_terms; ++k) sums[k] += monomials[k];
    }
    set_moments(cell, sums);
}

}  // namespace triptych::asteroids
