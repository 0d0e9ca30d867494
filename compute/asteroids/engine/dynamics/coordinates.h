// Arithmetic on coordinates, which are doubles, or integer quanta in single precision.
#ifndef TRIPTYCH_ASTEROIDS_COORDINATES_H
#define TRIPTYCH_ASTEROIDS_COORDINATES_H

#include "compute/asteroids/engine/tolerances.h"
#include "compute/asteroids/model/body.h"

BEGIN_SHARED_CODE(asteroids)

#ifdef ASTEROIDS_IN_SINGLE_PRECISION

/// The time, or priority, of a contact that does not happen.
#define NEVER 1e38F

SHARED_FUNCTION Real gap_between(Coordinate from, Coordinate to, const Setup* setup) {
    return (Real)(to - from) * setup->quantum;
}

/// The gap to some periodic image of `to`, if the axis `wraps`. In single precision it is the nearest image,
/// since a float has no digits to spare for the box.
SHARED_FUNCTION Real gap_to_image(Coordinate from, Coordinate to, bool wraps, const Setup* setup, int axis) {
    const i64 size = setup->box_max[axis] - setup->box_min[axis];
    i64 gap = to - from;
    if (wraps && (gap > size / 2 || gap < -size / 2)) {
        if (gap >= size || gap <= -size) gap %= size;
        gap += gap > size / 2 ? -size : (gap < -size / 2 ? size : 0);
    }
    return (Real)gap * setup->quantum;
}

/// Moves a coordinate. Far out it keeps only the digits that a double holds, so that the host can save any
/// state exactly.
SHARED_FUNCTION Coordinate shifted(Coordinate from, Real by, const Setup* setup) {
    const i64 sum = from + (i64)rint(fmin(fmax(by * setup->inverse_quantum, -0x1p62F), 0x1p62F));
    if (sum < MAX_QUANTA >> 8 && sum > -(MAX_QUANTA >> 8)) return sum;
    return sum > MAX_QUANTA ? MAX_QUANTA : (sum < -MAX_QUANTA ? -MAX_QUANTA : sum & ~(i64)255);
}

SHARED_FUNCTION Coordinate wrapped_into_box(Coordinate coordinate, const Setup* setup, int axis) {
    if (coordinate >= setup->box_min[axis] && coordinate < setup->box_max[axis]) return coordinate;
    const i64 rest = (coordinate - setup->box_min[axis]) % (setup->box_max[axis] - setup->box_min[axis]);
    return rest + (rest < 0 ? setup->box_max[axis] : setup->box_min[axis]);
}

/// Where a coordinate lies on the grid's torus, in ticks. Full periods overflow out of the products.
SHARED_FUNCTION u32 torus_position(Coordinate coordinate, const Setup* setup, int axis) {
    const i64 offset = coordinate - setup->origin[axis];
    const Frequency frequency = setup->inverse_period[axis];
    return (u32)(((u64)offset * frequency.high + (u64)(offset >> 32) * frequency.low) >> 32);
}

/// More than the error that a few dozen operations leave in a coordinate.
SHARED_FUNCTION Real rounding_at(Coordinate coordinate, const Setup* setup, int axis) {
    return setup->quantum * (8 + 0x1p-44F * (fabs((Real)coordinate) + fabs((Real)setup->origin[axis])));
}

#else

#define NEVER 1e300

SHARED_FUNCTION Real gap_between(Coordinate from, Coordinate to, const Setup* setup) {
    (void)setup;
    return to - from;
}

SHARED_FUNCTION Real gap_to_image(Coordinate from, Coordinate to, bool wraps, const Setup* setup, int axis) {
    (void)wraps;
    (void)axis;
    return gap_between(from, to, setup);
}

SHARED_FUNCTION Coordinate shifted(Coordinate from, Real by, const Setup* setup) {
    (void)setup;
    return from + by;
}

SHARED_FUNCTION Coordinate wrapped_into_box(Coordinate coordinate, const Setup* setup, int axis) {
    const Real offset = coordinate - setup->box_min[axis];
    if (offset >= 0 && offset < setup->box_size[axis]) return coordinate;
    const Real rest = offset - floor(offset / setup->box_size[axis]) * setup->box_size[axis];
    return setup->box_min[axis] + (rest >= 0 && rest < setup->box_size[axis] ? rest : 0.0);
}

SHARED_FUNCTION u32 torus_position(Coordinate coordinate, const Setup* setup, int axis) {
    const Real periods = (coordinate - setup->origin[axis]) * setup->inverse_period[axis];
    const Real fraction = periods - floor(periods);
    return fraction < 1 ? (u32)(fraction * 4294967296.0) : 0xFFFFFFFFU;
}

SHARED_FUNCTION Real rounding_at(Coordinate coordinate, const Setup* setup, int axis) {
    return ROUNDING * (fabs(coordinate) + fabs(setup->origin[axis]));
}

#endif

/// Sets `offset` to the vector between two points, and returns its squared length.
SHARED_FUNCTION Real offset_to(const Coordinate* from, const Coordinate* to, const Setup* setup,
                               Real* offset) {
    for (int axis = 0; axis < 3; ++axis) offset[axis] = gap_between(from[axis], to[axis], setup);
    return dot_3(offset, offset);
}

END_SHARED_CODE

#endif
