// The records of the asteroid world that every device reads. Those that depend on the precision are in
// state.h.
#ifndef TRIPTYCH_ASTEROIDS_RECORDS_H
#define TRIPTYCH_ASTEROIDS_RECORDS_H

#include "compute/asteroids/model/columns.h"

BEGIN_SHARED_CODE(asteroids)

#if defined(__OPENCL_VERSION__) || defined(__CUDACC__)
#define NO_UNROLLING_IN_KERNELS NO_UNROLLING
#define ZERO_BY_DEFAULT
#else
#define NO_UNROLLING_IN_KERNELS
#define ZERO_BY_DEFAULT = 0
#endif

/// One level of the hash grid. The grid wraps on every axis, so it is a torus. Positions on it are 32-bit
/// fractions of its period, called ticks, and their differences wrap by themselves. Lengths on it are in grid
/// units: the width of its narrowest finest cell.
///
/// Each level halves the cells of the one before. A body goes in the first level whose `reach` covers the
/// bounding sphere of its path.
typedef struct {
    u32 cells[3];
    u32 first_bucket;
    float reach;  ///< the largest radius of a sphere that it takes, in grid units
} Level;

/// A sphere on the grid's torus that holds a body's path.
typedef struct ALIGNED_16 {
    u32 centre[3];  ///< in ticks
    float bound;    ///< its radius, in grid units
} BoundingSphere;

/// As the partner of a contact, FIRST_WALL + an axis stands for a wall, and FIRST_SOLID + an index for an
/// attractor.
#define FIRST_WALL 0xFF000000U
#define FIRST_SOLID (FIRST_WALL + 6U)
#define NOBODY 0xFFFFFFFFU

// The indices of the counters that a step keeps. Those that all threads add to have a cache line each.

/// Stays set once a driver has cut a loop short.
#define LOOPS_CUT_FLAG 0U
/// The length of the overflow list. Each sort resets it.
#define OVERFLOW_COUNT 1U
/// Set once a sphere has outgrown the reach of this level. Each sort resets it.
#define INFLATED_FLAG(level) (16U + (level))
/// The step's collisions. Each step resets this counter and all after it.
#define COLLISION_COUNT 48U
/// The bounces of bodies that gravity presses together again within about a step.
#define PRESSING_COUNT 64U
/// The rounds so far that had an active body, and those that had work for more than one group.
#define ROUNDS_USED 65U
#define ROUNDS_BUSY 66U
#define EVENT_COUNT 80U
/// The length of all paths on the overflow list, in shortest segments.
#define OVERFLOW_LENGTH 96U
/// How many shortest segments make one of the segment grid, or 0 while that is not built.
#define SEGMENT_SCALE 97U
#define SEGMENT_CELLS(axis) (98U + (axis))
/// How often the torus is halved on this axis to make the segment grid.
#define SEGMENT_FOLDS(axis) (101U + (axis))
/// The lengths of a round's lists. Four rounds have counters of their own, and each clears those of the next
/// but one.
#define ACTIVE_COUNT(round) (112U + 32U * ((round) & 3U))
#define RECHECK_COUNT(round) (128U + 32U * ((round) & 3U))
#define COUNTER_WORDS 240U

typedef struct {
    u64 collisions;
    u64 pressing;     ///< see PRESSING_COUNT
    u32 most_rounds;  ///< the most that any step has needed
    u32 busy_rounds;  ///< how many rounds of the last step had work for more than one group
} Totals;

/// A body's share of the stress that contacts carry in a shearing box is this many numbers: the sums of the
/// separation times the impulse, for xx, yy, zz and xy.
#define STRESS_WORDS 4U

/// The ids first, first + stride ..., `count` of them.
typedef struct {
    u32 first, count, stride;
} Selection;

/// A body as it is drawn. Positions are relative to an anchor near the camera, so floats suffice.
typedef struct ALIGNED_16 {
    float position[3];
    float radius;  ///< negative once it has merged into another
    float cell_corner[3];
    float speed;
    u32 id;
    u32 hash_index;
    u32 hits;
    u32 steps_since_hit;
    /// Its orientation: the axis times the tangent of a quarter of the angle, in units of 1 / 32767. The last
    /// number is 0 if the field has no spin.
    short turn[4];
    float spin;  ///< in radians per unit of time
    float load;  ///< the sum of the normal forces on it, over its mass
} Sprite;

/// A soft contact, or a pair that may come to have one. The smaller body owns it, and lengths are in its
/// radius.
typedef struct {
    u32 partner;        ///< an index while the contacts run, and else an id; or a wall or an attractor
    float age;          ///< in radians of the contacts' frequency; 0 while the two do not touch
    float slack;        ///< the part of the overlap that gives no force
    float shear[3];     ///< the stretch of the spring against sliding
    float roll[3];      ///< the angle of the spring against turning
    float restitution;  ///< of its impact, under Bridges' law
} SoftContact;

/// The SoftContacts that one body owns.
typedef struct {
    u32 first, count;
} ContactRange;

/// The range of a coordinate in single precision. There it is an integer number of quanta: its high bits are
/// a cell, and its low bits the position in that cell. Differences are exact however far from the origin they
/// are taken, and only they become floats.
#define MAX_QUANTA ((i64)1 << 61)

/// The periods of the grid in a quantum: `high` times 2^-64 plus `low` times 2^-96.
typedef struct {
    u64 high, low;
} QuantumFrequency;

#ifdef ASTEROIDS_IN_SINGLE_PRECISION
typedef float Real;
typedef i64 Coordinate;
typedef QuantumFrequency Frequency;
#else
typedef double Real;
typedef double Coordinate;
typedef double Frequency;
#endif

#include "compute/asteroids/model/state.h"

END_SHARED_CODE

#endif
