// The records of the Kepler method that every device reads. The host moves the planets, and describes their
// paths leg by leg. The devices then take each other body through those legs by itself. All is in double
// precision.
#ifndef TRIPTYCH_ASTEROIDS_EPHEMERIS_H
#define TRIPTYCH_ASTEROIDS_EPHEMERIS_H

#include "compute/asteroids/model/body.h"

BEGIN_SHARED_CODE(asteroids)

/// A moment in a leg is a number of ticks, and a body's own steps are powers of two of them.
#define LEG_TICKS ((u64)1 << 60)
#define LEGS_PER_TICK 0x1p-60
#define TRACK_TERMS 12
/// A track is tabulated at this many equal intervals, which cover all but the shortest steps.
#define TRACK_INTERVALS 16
#define TICKS_PER_INTERVAL (LEG_TICKS / TRACK_INTERVALS)

typedef struct {
    double position[3], velocity[3];
} Motion;

/// A vector as a function of time, through one leg.
typedef struct {
    double terms[TRACK_TERMS][3];  ///< a polynomial in a variable that runs from -1 to 1
    Motion nodes[TRACK_INTERVALS + 1];
} Track;

/// A planet, or an attractor other than the centre, during one leg.
typedef struct {
    double gm, mass, radius;
    double softening_squared;
    double oblateness;  ///< 1.5 gm J2 R^2
    double pole[3];
    double watch_radius;  ///< only within this, plus a body's radius, can it have an OrbitEvent
    u32 id;               ///< NOBODY for an attractor
    u32 logs_approaches;
    Track track;
} Perturber;

/// A stretch of time within a step, in which the planets' paths are smooth.
typedef struct {
    double start;  ///< from the start of its step
    double length;
    u64 step;  ///< counted from the first step of the call
    u32 first_perturber, perturbers;
    u32 follows_collision;  ///< the planets are not as the last leg left them
    u32 padding;
    Track recoil;  ///< its `position` is the acceleration of the centre, which the frame follows
} Leg;

/// What a body does when it touches a planet: the values of `OrbitSetup::contact`.
#define CONTACT_IGNORED 0U
#define CONTACT_PASSES 1U
#define CONTACT_BOUNCES 2U
#define CONTACT_REMOVES 3U

/// All that is the same for every body and leg.
typedef struct {
    double centre[3];
    double gm;       ///< of the centre
    double felt_gm;  ///< that, less the radiation pressure
    double centre_radius;
    double oblateness;  ///< the centre's 1.5 gm J2 R^2
    double pole[3];
    double tolerance;
    double close_gradient;  ///< see CLOSE_GRADIENT
    double approach_distance;
    double inverse_escape_squared;
    double restitution;
    double relativity;      ///< gm / c^2
    double radiation_drag;  ///< beta gm / c
    double drag, gas_speed;
    double direction;  ///< -1 if the velocities are reversed, else 1
    u32 has_velocity_forces;
    u32 yarkovsky_count;
    u32 keeps_bound_bodies;
    u32 contact;
    u32 is_centre_solid;
    u32 padding;
} OrbitSetup;

/// The values of `OrbitEvent::kind`. The first five happen at a planet, and the last three remove the body.
#define EVENT_APPROACH 0U
#define EVENT_PASSING 1U
#define EVENT_BOUNCE 2U
#define EVENT_LANDING 3U
#define EVENT_IMPACT 4U
#define EVENT_FALL 5U
#define EVENT_ESCAPE 6U

typedef struct {
    u64 step;
    double time;      ///< from the start of the step
    Motion relative;  ///< the body as the planet or the centre sees it, just before
    double mass, radius;
    u32 kind;
    u32 body, planet;
    u32 is_between_planets;  ///< the host has already changed both
} OrbitEvent;

SHARED_FUNCTION Motion motion_seen_from(const Motion* origin, const Motion* motion) {
    Motion relative;
    for (int axis = 0; axis < 3; ++axis) {
        relative.position[axis] = motion->position[axis] - origin->position[axis];
        relative.velocity[axis] = motion->velocity[axis] - origin->velocity[axis];
    }
    return relative;
}

/// The value and the rate of a track's polynomial, at a fraction of a leg of this length.
SHARED_FUNCTION Motion track_polynomial(GLOBAL const Track* track, double fraction, double length) {
    const double x = 2 * fraction - 1;
    const double rate = 2 / length;
    Motion motion = {{0, 0, 0}, {0, 0, 0}};
    for (int term = TRACK_TERMS - 1; term >= 0; --term) {
        for (int axis = 0; axis < 3; ++axis) {
            motion.velocity[axis] = motion.velocity[axis] * x + motion.position[axis];
            motion.position[axis] = motion.position[axis] * x + track->terms[term][axis];
        }
    }
    for (int axis = 0; axis < 3; ++axis) motion.velocity[axis] *= rate;
    return motion;
}

SHARED_FUNCTION Motion track_at(GLOBAL const Track* track, u64 tick, double length) {
    if (tick % TICKS_PER_INTERVAL == 0) return track->nodes[tick / TICKS_PER_INTERVAL];
    return track_polynomial(track, (double)tick * LEGS_PER_TICK, length);
}

END_SHARED_CODE

#endif
