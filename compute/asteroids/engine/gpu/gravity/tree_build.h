// Builds the kernels' tree over points that are sorted along the Morton curve.
//
// Each level has a known number of nodes, so the host needs no readback and the kernels no atomics. The level
// below is divided into equal windows, and a node starts in each, at the place where the curve makes its
// longest jump. So nodes follow the cells of an octree wherever those are full enough.
#ifndef TRIPTYCH_ASTEROIDS_TREE_BUILD_H
#define TRIPTYCH_ASTEROIDS_TREE_BUILD_H

#include "compute/asteroids/engine/gravity/ewald.h"
// It needs the types from above.
#include "compute/asteroids/engine/gpu/gravity/records.h"

/// The body at an index, in the box, or past the last the centre of the frame.
SHARED_FUNCTION Body body_for_tree(u32 index, const Setup* setup, GLOBAL const Body* bodies,
                                   GLOBAL const Attractor* attractors) {
    Body body = index < setup->bodies ? bodies[index] : centre_of_frame(attractors);
    wrap_into_box(&body, setup);
    return body;
}

/// Puts two zeros after each of 21 bits.
SHARED_FUNCTION u64 spread_bits(u32 bits) {
    u64 spread = bits;
    spread = (spread | spread << 32) & 0x001F00000000FFFFUL;
    spread = (spread | spread << 16) & 0x001F0000FF0000FFUL;
    spread = (spread | spread << 8) & 0x100F00F00F00F00FUL;
    spread = (spread | spread << 4) & 0x10C30C30C30C30C3UL;
    return (spread | spread << 2) & 0x1249249249249249UL;
}

SHARED_FUNCTION TreeKey key_of(const Body* body, u32 index, const TreeSummary* bounds) {
    Coordinate width = 0;
    for (int axis = 0; axis < 3; ++axis)
        width =
            bounds->high[axis] - bounds->low[axis] > width ? bounds->high[axis] - bounds->low[axis] : width;
#ifdef ASTEROIDS_IN_SINGLE_PRECISION
    int shift = 0;
    while (width >> shift > 0x7FFFFFFF) ++shift;
#endif
    TreeKey key;
    key.high = key.low = 0;
    key.index = index;
    for (int axis = 0; axis < 3; ++axis) {
        const Coordinate offset = body->position[axis] - bounds->low[axis];
#ifdef ASTEROIDS_IN_SINGLE_PRECISION
        const u32 place = (u32)(offset >> shift);
#else
        const u32 place = offset > 0 && offset <= width ? (u32)(offset / width * 0x7FFFFFFF) : 0;
#endif
        key.high |= spread_bits(place >> 10) << axis;
        key.low |= (u32)spread_bits(place & 1023) << axis;
    }
    return key;
}

/// Ties go by id, so the order does not depend on that of the bodies in their buffer.
SHARED_FUNCTION bool comes_before(TreeKey a, TreeKey b, u32 bodies, GLOBAL const u32* ids) {
    if (a.high != b.high) return a.high < b.high;
    if (a.low != b.low) return a.low < b.low;
    return (a.index < bodies ? ids[a.index] : NOBODY) < (b.index < bodies ? ids[b.index] : NOBODY);
}

/// The level below the one that is being built: either the points, or the nodes from `first` on.
typedef struct {
    GLOBAL const TreeKey* keys;
    GLOBAL const TreePoint* points;
    GLOBAL const TreeNode* nodes;
    u32 first;  ///< NOBODY for the points
    u32 count, window;
} LowerLevel;

/// The item at which the node of a window starts.
SHARED_FUNCTION u32 start_in_window(const LowerLevel* level, u32 window) {
    u32 start = min(window * level->window, level->count);
    const u32 end = window == 0 ? 0 : min(start + level->window, level->count);
    u64 longest_high = 0;
    u32 longest_low = 0;
    for (u32 item = start; item < end; ++item) {
        const u32 point = level->first == NOBODY ? item : level->nodes[level->first + item].first;
        const u64 high = level->keys[point - 1].high ^ level->keys[point].high;
        const u32 low = level->keys[point - 1].low ^ level->keys[point].low;
        if (high < longest_high || (high == longest_high && low <= longest_low)) continue;
        longest_high = high;
        longest_low = low;
        start = item;
    }
    return start;
}

SHARED_FUNCTION void clear_node(TreeNode* node) {
    node->mass = node->radius = node->body_radius = node->mean_radius = 0;
    for (int i = 0; i < 3; ++i) node->squares[i] = node->products[i] = 0;
    for (int i = 0; i < 10; ++i) node->cubes[i] = 0;
#ifdef ASTEROIDS_IN_SINGLE_PRECISION
    for (int i = 0; i < 3; ++i) node->padding[i] = 0;
#endif
}

/// A point counts as a node of no size.
SHARED_FUNCTION TreeNode item_of(const LowerLevel* level, u32 item) {
    if (level->first != NOBODY) return level->nodes[level->first + item];
    TreeNode node;
    clear_node(&node);
    for (int axis = 0; axis < 3; ++axis) node.centre[axis] = level->points[item].position[axis];
    node.mass = level->points[item].mass;
    node.body_radius = level->points[item].radius;
    node.first = item;
    node.end = item + 1;
    node.first_child = NOBODY;
    return node;
}

/// Adds a child's moments. `mean_radius` takes the fourth moment, as if the child were round.
SHARED_FUNCTION void add_child_moments(TreeNode* node, const TreeNode* child, const Setup* setup) {
    float d[3];
    for (int i = 0; i < 3; ++i)
        d[i] = (float)(gap_between(node->centre[i], child->centre[i], setup) / node->radius);
    const float share = (float)(child->mass / node->mass);
    const float ratio = (float)(child->radius / node->radius);
    float squares[3], products[3];
    for (int i = 0; i < 3; ++i) {
        squares[i] = ratio * ratio * child->squares[i];
        products[i] = ratio * ratio * child->products[i];
        node->squares[i] += share * (squares[i] + d[i] * d[i]);
        node->products[i] += share * (products[i] + d[(i + 1) % 3] * d[(i + 2) % 3]);
    }
    const float cube = ratio * ratio * ratio;
    for (int i = 0; i < 3; ++i) {
        for (int j = 0; j < 3; ++j) {
            const float mixed = i == j ? squares[i] : products[(6 - i - j) % 3];
            node->cubes[3 * i + j] += share * (cube * child->cubes[3 * i + j] +
                                               (squares[i] + d[i] * d[i]) * d[j] + 2 * mixed * d[i]);
        }
    }
    node->cubes[9] += share * (cube * child->cubes[9] + products[0] * d[0] + products[1] * d[1] +
                               products[2] * d[2] + d[0] * d[1] * d[2]);
    const float apart = d[0] * d[0] + d[1] * d[1] + d[2] * d[2];
    const float own = ratio * child->mean_radius * ratio * child->mean_radius;
    node->mean_radius +=
        share * (own * own + apart * (apart + 10.0F / 3 * (squares[0] + squares[1] + squares[2])));
}

SHARED_FUNCTION TreeNode node_in_window(const LowerLevel* level, u32 window, const Setup* setup) {
    const u32 first = start_in_window(level, window);
    const u32 end = start_in_window(level, window + 1);
    TreeNode node = item_of(level, first);
    clear_node(&node);
    node.first_child = level->first == NOBODY ? NOBODY : level->first + first;
    for (u32 item = first; item < end; ++item) {
        const TreeNode child = item_of(level, item);
        node.end = child.end;
        if (child.mass == 0) continue;
        const bool is_first = node.mass == 0;
        node.mass += child.mass;
        node.body_radius = larger(node.body_radius, child.body_radius);
        for (int axis = 0; axis < 3; ++axis) {
            const Real move =
                child.mass / node.mass * gap_between(node.centre[axis], child.centre[axis], setup);
            node.centre[axis] = is_first ? child.centre[axis] : shifted(node.centre[axis], move, setup);
        }
    }
    for (u32 item = first; item < end; ++item) {
        const TreeNode child = item_of(level, item);
        Real offset[3];
        const Real reach = sqrt(offset_to(node.centre, child.centre, setup, offset)) + child.radius;
        if (child.mass != 0) node.radius = larger(node.radius, reach);
    }
    for (u32 item = first; item < end && node.radius > 0; ++item) {
        const TreeNode child = item_of(level, item);
        if (child.mass != 0) add_child_moments(&node, &child, setup);
    }
    node.mean_radius = sqrt(sqrt(node.mean_radius));
    return node;
}

#endif
