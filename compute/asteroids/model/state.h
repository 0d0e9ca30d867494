// The records that are made of Real, Coordinate and Frequency. The host needs them in both precisions, so
// this file has no guard, and is included where those three are defined.

/// A hard sphere. Within a step, `position` is where its present straight path was at the step's start, so
/// that it is at position + velocity * t also after a bounce. A body that has merged into another has no
/// mass.
typedef struct ALIGNED_16 {
    Coordinate position[3];
    Real radius;
    Real velocity[3];
    Real mass;
} Body;

/// A fixed point that attracts all bodies. `gm` is its mass times the constant of gravity.
typedef struct Attractor {
    Coordinate position[3];
    Real gm;
    Real radius ZERO_BY_DEFAULT;  ///< within this it is solid
} Attractor;

/// All that is the same for every body in a step. It must end without padding, which Mesa does not count in
/// the size of an argument.
typedef struct {
    Coordinate box_min[3], box_max[3];
    Coordinate origin[3];         ///< the low corner of grid position (0, 0, 0)
    Frequency inverse_period[3];  ///< one over the grid's period
    Real box_size[3];
    Real cell_size[3];
    Real inverse_unit;  ///< the grid units in a unit of length
    Real dt;
    Real horizon;  ///< from the step's start, how long the grid's spheres hold the paths; at least dt
    Real restitution;
    Real bridges_speed, bridges_exponent;  ///< as in BridgesLaw
    /// The angular velocity of a shearing box, or else 0. It is negative while the velocities are reversed.
    Real omega;
    Real shear_shift;     ///< how far along y the image at x + Lx is now, within half the box
    Real sine_deficit;    ///< 1 - sin(a) / a, for the step's angle a = omega dt
    Real versine_time;    ///< dt (1 - cos(a)) / a^2
    Real vertical_omega;  ///< the frequency of oscillations along z
    Real vertical_sine_deficit, vertical_versine_time;
    Real gravity;  ///< the constant of gravity
    Real softening_squared;
    Real uniform[3];  ///< an acceleration of all bodies
    /// The grid sorts the bodies' paths as they are seen from this velocity, and with their radii larger by
    /// this fraction.
    Real frame_velocity[3], margin;
    Real quantum, inverse_quantum;  ///< the resolution of a coordinate in single precision
    float length_unit, speed_unit;  ///< what a Real of 1 is in the scene's units
    float units_per_tick[3];        ///< a tick is 2^-32 periods
    float ticks_per_unit[3];
    u32 cells[3];
    u32 levels, buckets;
    u32 bodies;
    u32 stride;        ///< between the columns of a table over the bodies; more than their capacity
    u32 first_source;  ///< the bodies from this id on attract all others
    u32 recoils;       ///< the frame is that of the first attractor, which the sources accelerate too
    u32 boundary;      ///< see boundary.h
    u32 attractors;
    u32 solids;  ///< how many attractors bodies may hit: none or all
    u32 merges;
    u32 is_absorbed;  ///< a body that hits an attractor merges into it
    u32 has_uniform;
    u32 has_pulls;              ///< the engine keeps a table of the sources' gravity by id
    u32 spin_kind;              ///< one of the SPIN_ constants of spin.h
    u32 loop_check_iterations;  ///< see `check_loops`
    u32 step;                   ///< the low bits of the number of steps done
    u32 event_capacity;
    u32 segment_capacity;  ///< the room in the segment grid; more than `bodies`
    u32 padding;
} Setup;

/// A body's history within one step. All zero at its start.
typedef struct {
    Real since;          ///< the time of its last bounce
    u32 last_partner;    ///< 1 + the index of the other body in its last bounce
    u32 changed_round;   ///< 1 + the round of its last bounce, and in the top byte the number of its bounces
    u32 last_choice;     ///< 1 + the partner that it chose in the round before; 0 while it is not active
    u32 claim_stamp;     ///< see `claim`
    u32 first_impactor;  ///< 1 + the index of a much lighter body that chose it in this round
    float clear_until;   ///< the fraction of the step before the `obstacle` of its last search
} StepHistory;

/// A body's most urgent contact.
typedef struct ALIGNED_16 {
    Real priority;      ///< the lowest is the most urgent; see `contact_priority`
    u32 partner;        ///< an index, a wall, an attractor, or NOBODY
    u32 next_impactor;  ///< 1 + the index of the next light impactor of the same partner, or 0
#ifdef ASTEROIDS_IN_SINGLE_PRECISION
    u32 padding;  ///< named, so that it is initialised
#endif
} Contact;

/// The acceleration that the sources give a body, and their potential at it.
typedef struct ALIGNED_16 {
    Real vector[3];
    Real potential;
} Acceleration;

/// Two bodies that meet.
typedef struct Event {
    Real time;                     ///< from the step's start
    Real speed;                    ///< their relative speed before they meet
    u32 first, second;             ///< ids, the lower first; the second is NOBODY for an attractor
    Real closing ZERO_BY_DEFAULT;  ///< the part of `speed` along the line of centres, for two hard bodies
} Event;

/// A body's rotation, and what its soft contacts do to it. The engines keep these by id, if the physics has
/// spin.
typedef struct {
    Real spin[3];
    Real stored_energy;  ///< in the soft contacts that it owns
    float turn[3];       ///< as in a Sprite; only pictures use it
    float load;          ///< as in a Sprite
} Rotor;

/// All that is the same for every soft contact from one listing of the contacts to the next.
typedef struct {
    Real start;  ///< from the step's start
    Real span;   ///< how long the list must hold
    Real substep;
    Real frequency;  ///< the angular frequency of every contact's spring
    Real rescale;    ///< the last list's frequency over this one's
    Real damping;    ///< the damping ratio that gives the restitution
    Real friction, rolling_friction, cohesion, spin_up;
    Real rest_overlap, impact_overlap;  ///< the deepest compression of a spring that is wanted, in radii
    Real parting_rate;                  ///< the most that a spring's slack shrinks in a radian
    Real still_speed;                   ///< in radii per span
    /// Under Bridges' law, a restitution of (1 - y)^2 takes a damping ratio of y / (1 - y) times this
    /// polynomial in y. Else all are 0.
    Real damping_terms[3];
    u32 substeps;
    u32 capacity;  ///< the room for contacts
} SoftSetup;

/// A body's part in the soft contacts, by index.
typedef struct {
    Real spin[3];
    float gained[3];  ///< the change of its velocity since the listing, in radii per span
    float deviation;  ///< a bound on how far it is from the path that it was listed with, in radii
} Grain;

/// A body as the host asks for it.
typedef struct ALIGNED_16 {
    Body body;
    Real potential_energy;  ///< its part of the total
    ColumnRow columns;
    Rotor rotor;  ///< zero if the field has no spin
} Reading;

/// Totals over bodies, which `paint` adds up.
typedef struct {
    Real kinetic_energy, potential_energy;
    u64 bodies;  ///< the bodies that have not merged into others
} Sums;

/// The point that the positions of Sprites are relative to.
typedef struct {
    Coordinate position[3];
} Anchor;
