// The records of the asteroid world that every device reads.
#ifndef TRIPTYCH_ASTEROIDS_RECORDS_H
#define TRIPTYCH_ASTEROIDS_RECORDS_H

#include "compute/device/dialect.h"

BEGIN_SHARED_CODE(asteroids)

/// Within a step, `position` is where the body's present straight path was at the step's start, so that it is
/// at position + velocity * t also after a bounce.
typedef struct ALIGNED_16 {
    double position[3];
    double radius;
    double velocity[3];
    double mass;
} Body;

typedef struct {
    double position[3];
    double gm;
} Attractor;

#define BOUNDARY_OPEN 0U
#define BOUNDARY_WALLS 1U
#define BOUNDARY_PERIODIC 2U

/// The hash grid wraps on every axis, so it is a torus. Places on it are 32-bit fractions of its period, and
/// their differences wrap by themselves. Lengths on it are in units of its narrowest finest cell.
///
/// Each level halves the cells of the one before. A body goes in the first level whose `reach` covers the
/// sphere around its whole path in the step.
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

/// All that is the same for every body in a step.
typedef struct {
    double dt;
    double restitution;
    double box_min[3], box_size[3];
    double origin[3];  ///< the low corner of grid position (0, 0, 0)
    double cell_size[3];
    double inverse_period[3];
    double inverse_unit;
    float units_per_tick[3];  ///< a tick is 2^-32 periods
    float ticks_per_unit[3];
    u32 cells[3];
    u32 levels, buckets;
    u32 bodies;
    u32 stride;  ///< between the columns of a table over the bodies; more than `bodies`
    u32 boundary, attractors, max_rounds;
} Setup;

/// A body's history within one step. All zero at its start.
typedef struct ALIGNED_16 {
    double since;      ///< the time of its last bounce
    u32 last_partner;  ///< 1 + the index of the body of that bounce
    u32 listed;        ///< 1 + the last round for which it was listed
} Track;

/// A body's earliest contact.
typedef struct ALIGNED_16 {
    double time;
    u32 partner;  ///< an index, FIRST_WALL + an axis, or NOBODY
    u32 padding;
} Choice;

#define FIRST_WALL 0xFFFFFFF0U
#define NOBODY 0xFFFFFFFFU

/// Counters, which start each step at zero. Each has a cache line, since all threads add to them.
#define STRAY_COUNT 0U
#define COLLISION_COUNT 16U
#define LEFTOVER_COUNT 32U
#define OVERLAP_COUNT 48U
#define AWAKE_COUNT(round) (64U + 32U * (round))
#define POKED_COUNT(round) (80U + 32U * (round))
#define COUNTER_WORDS(max_rounds) AWAKE_COUNT((max_rounds) + 2U)

typedef struct {
    u64 collisions;
    u64 leftover;     ///< contacts that were still open when a step ran out of rounds
    u32 most_rounds;  ///< that a step has needed
    u32 busy_rounds;  ///< of the last step, those with work for more than one group
} Totals;

typedef struct {
    u32 first, second;  ///< ids, the lower first
} Pair;

typedef struct {
    i64 position[3];  ///< of the cell, counted from the grid's origin
    u32 wrapped[3];   ///< the same modulo the cells on each axis
    u32 index;        ///< of the bucket, x fastest
} GridCell;

/// A body as it is drawn. Positions are relative to an anchor near the camera, so floats suffice.
typedef struct {
    float position[3];
    float radius;
    float cell_corner[3];
    float speed;
    u32 id;
    u32 hash_index;
} Sprite;

typedef struct {
    double position[3];
} Anchor;

END_SHARED_CODE

#endif
