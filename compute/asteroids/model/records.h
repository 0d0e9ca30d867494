// The records of the asteroid world that every device reads. Those that depend on the precision are in
// state.h.
#ifndef TRIPTYCH_ASTEROIDS_RECORDS_H
#define TRIPTYCH_ASTEROIDS_RECORDS_H

#include "compute/device/dialect.h"

BEGIN_SHARED_CODE(asteroids)

#define BOUNDARY_OPEN 0U
#define BOUNDARY_WALLS 1U
#define BOUNDARY_PERIODIC 2U

/// The hash grid wraps on every axis, so it is a torus. Places on it are 32-bit fractions of its period, and
/// their differences wrap by themselves. Lengths on it are in units of its narrowest finest cell.
///
/// Each level halves the cells of the one before. A body goes in the first level whose `reach` covers the
/// sphere around its whole path.
typedef struct {
    u32 cells[3];
    u32 first_bucket;
    float reach;
} Level;

/// A sphere on the torus that holds a body's path.
typedef struct ALIGNED_16 {
    u32 place[3];
    float bound;
} Entry;

#define FIRST_WALL 0xFFFFFFF0U
#define NOBODY 0xFFFFFFFFU

/// Counters. Those that all threads add to have a cache line each. This one stays set once a driver has cut a
/// loop short.
#define CUT_FLAG 0U
/// These two start each sort at zero.
#define STRAY_COUNT 1U
#define SWOLLEN_FLAG(level) (16U + (level))
/// The others start each step at zero.
#define COLLISION_COUNT 48U
#define LEFTOVER_COUNT 64U
#define EVENT_COUNT 80U
/// The strays' pieces at the shortest length; how many of those make one, or 0 while no trails are laid; and
/// the trails' grid.
#define TRAIL_LENGTH 96U
#define TRAIL_SCALE 97U
#define TRAIL_CELLS(axis) (98U + (axis))
#define TRAIL_FOLDS(axis) (101U + (axis))
#define AWAKE_COUNT(round) (112U + 32U * (round))
#define POKED_COUNT(round) (128U + 32U * (round))
#define COUNTER_WORDS(max_rounds) AWAKE_COUNT((max_rounds) + 2U)

typedef struct {
    u64 collisions;
    u64 leftover;     ///< contacts that were still open when a step ran out of rounds
    u32 most_rounds;  ///< that a step has needed
    u32 busy_rounds;  ///< of the last step, those with work for more than one group
} Totals;

/// What collisions have left on a body. Only pictures use it.
typedef struct {
    u32 hits;
    u32 step;  ///< the low bits of the number of steps that were done after the last hit
} Mark;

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
} Sprite;

/// In single precision a coordinate is a whole number of quanta: its high bits are a cell, and its low bits
/// the position in that cell. Differences are exact however far from the origin they are taken, and only they
/// become floats.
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
