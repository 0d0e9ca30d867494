// The records that are made of Real, Coordinate and Frequency. The host needs them in both precisions, so
// this file has no guard, and is included where those three are defined.

/// Within a step, `position` is where the body's present straight path was at the step's start, so that it is
/// at position + velocity * t also after a bounce. A body that has merged into another has no mass.
typedef struct ALIGNED_16 {
    Coordinate position[3];
    Real radius;
    Real velocity[3];
    Real mass;
} Body;

typedef struct {
    Coordinate position[3];
    Real gm;
} Attractor;

/// All that is the same for every body in a step. It must end without padding, which Mesa does not count in
/// the size of an argument.
typedef struct {
    Coordinate box_min[3], box_max[3];
    Coordinate origin[3];  ///< the low corner of grid position (0, 0, 0)
    Coordinate nadir[3];   ///< the strongest attractor, towards which piles settle
    Frequency inverse_period[3];
    Real box_size[3];
    Real cell_size[3];
    Real inverse_unit;
    Real dt;
    Real horizon;  ///< from the step's start, how long the grid's spheres hold the paths; at least dt
    Real restitution;
    Real gravity;  ///< the constant
    Real softening_squared;
    Real quantum, inverse_quantum;  ///< in single precision
    float length_unit, speed_unit;  ///< in the scene's units
    float units_per_tick[3];        ///< a tick is 2^-32 periods
    float ticks_per_unit[3];
    u32 cells[3];
    u32 levels, buckets;
    u32 bodies;
    u32 stride;        ///< between the columns of a table over the bodies; more than `bodies`
    u32 first_source;  ///< the bodies from this id on pull all others
    u32 recoils;       ///< the frame is that of the first attractor, which the sources pull too
    u32 boundary, attractors, max_rounds;
    u32 merges;
    u32 has_floor;   ///< walls, an attractor and lossy bounces, so that bodies pile up
    u32 test_turns;  ///< see `check_loops`
    u32 step;        ///< the low bits of the number of steps done
    u32 event_capacity;
    u32 trail_capacity;  ///< in pieces; more than `bodies`
} Setup;

/// A body's history within one step. All zero at its start.
typedef struct {
    Real since;         ///< the time of its last bounce
    u32 last_partner;   ///< 1 + the index of the body of that bounce
    u32 changed;        ///< 1 + the round of that bounce
    u32 awaits;         ///< 1 + its choice of the round before; 0 while it sleeps
    u32 stamp;          ///< see `claim`
    u32 suitors;        ///< 1 + the index of a much lighter body that chose it in this round
    float clear_until;  ///< the share of the step before the `obstacle` of its last search
} Track;

/// A body's most urgent contact.
typedef struct ALIGNED_16 {
    Real rank;        ///< see `contact_rank`
    u32 partner;      ///< an index, FIRST_WALL + an axis, or NOBODY
    u32 next_suitor;  ///< of the same partner, as in Track
#ifdef ASTEROIDS_IN_SINGLE_PRECISION
    u32 padding;  ///< named, so that it is initialised
#endif
} Choice;

/// What the sources do to a body.
typedef struct ALIGNED_16 {
    Real acceleration[3];
    Real potential;
} Pull;

/// Two bodies that meet.
typedef struct {
    Real time;          ///< from the step's start
    Real speed;         ///< of the one as the other sees it, before they meet
    u32 first, second;  ///< ids, the lower first
} Event;

/// A body as the host asks for it.
typedef struct ALIGNED_16 {
    Body body;
    Real potential_energy;  ///< its share of the field's
    Mark mark;
} Reading;

typedef struct {
    Real kinetic_energy, potential_energy;
    u64 bodies;  ///< that have not merged into others
} Sums;

typedef struct {
    Coordinate position[3];
} Anchor;
