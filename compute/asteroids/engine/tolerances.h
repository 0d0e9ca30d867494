// The tolerances and thresholds of a step, with their units and what goes wrong without them.
#ifndef TRIPTYCH_ASTEROIDS_TOLERANCES_H
#define TRIPTYCH_ASTEROIDS_TOLERANCES_H

// Contacts. These decide results.

/// How deep two bodies may rest in each other, as a fraction of the smaller radius. With none, a pile would
/// bounce for ever; with more, it visibly sinks in.
#define PENETRATION_SLOP 0x1p-9F
/// The depth, in slops, at which a bounce leaves bodies that pressed into each other. It is below 1, so that
/// rounding does not bring the same contact back in the next round.
#define SLOPS_AFTER_BOUNCE 0.5F
/// The depth, in slops, from which a pair in a pile is held up by the floor. That response does not keep
/// momentum, so it is only for pairs that plain bounces have failed to hold.
#define SLOPS_DEEP_ON_FLOOR 8
/// The depth, in slops, from which an overlap counts as a contact that the rounds have missed. It is well
/// above the depths in a pile at rest, whose pairs would otherwise be parted after each bounce.
#define SLOPS_MISSED_CONTACT 64
/// How deep a contact may go, as a fraction of a radius, when the step has no round left for it. Beyond that
/// it is held back and counted as left over. With none, every resting pile would warn.
#define HARMLESS_DEPTH 0.125F
/// A body is a light impactor of one that is at least this many times as heavy. With a lower ratio, the first
/// few hits would push the target off the path that its search has cleared.
#define LIGHT_MASS_RATIO 32
/// How far light impactors may push their target off the path that its search has cleared, as a fraction of
/// its radius. Further off it could pass through a body that the search did not see.
#define MAX_PATH_DEVIATION 0.125F
/// The most light impactors that one pair meets in a round. Finding each walks the list of all.
#define MAX_LIGHT_IMPACTORS 256U
/// The most periodic images that a pair's relative path is followed through in a step. It bounds the work for
/// a body that is absurdly fast.
#define MAX_IMAGES 1024

#ifdef ASTEROIDS_IN_SINGLE_PRECISION
/// The square of the slowest approach that counts, relative to the bodies' speeds. A slower one is rounding,
/// and would make bodies that move together bounce in every round.
#define LEAST_APPROACH 1e-12F
/// More than the relative error of a few dozen operations.
#define ROUNDING 4e-6F
#else
#define LEAST_APPROACH 1e-26
#define ROUNDING 1e-14
#endif

// The Kepler method. These decide results, beside the scene's tolerance.

/// The longest step, in the time that a body takes to cover its distance from the centre. Half of it is
/// within the range of the series that solve Kepler's equation.
#define MAX_ORBIT_STEP 0.6
/// The same for its distance from a planet. So a step leaves over a third of that distance, and misses no
/// encounter.
#define MAX_FLYBY_STEP 0.5
/// A body is watched for events from this many times the distance at which they happen.
#define WATCH_FACTOR 3.0
/// A step's middle kick takes the force-gradient term where the step squared times the gradient of the
/// planets' gravity exceeds this times the root of the tolerance. Elsewhere it would add work and no
/// accuracy.
#define CLOSE_GRADIENT 0.1
/// The longest step under drag, in stopping times, over the fourth root of the tolerance.
#define MAX_DRAG_STEP 1.0
/// The correction of the universal anomaly, relative to it, after which Halley's method is within rounding.
#define LAST_KEPLER_CORRECTION 2e-4
/// How often a step is halved to find the time of an event.
#define EVENT_HALVINGS 30
/// A body that rebounds from a planet at less than this fraction of the escape speed has landed. Otherwise
/// inelastic bounces would come ever more often, and time would stand still.
#define LANDING_SPEED 0.01
/// How far above a planet a bounce leaves a body, as a fraction of their radii. It covers rounding.
#define BOUNCE_CLEARANCE 1e-7

// The broad phase. A margin that is too small loses contacts, and one that is too large only costs time.

/// How many times the reach of its level a bounding sphere may grow to in a step, before its body goes to the
/// overflow list. More widens every search of the level; less lengthens that list.
#define MAX_INFLATION 1.5F
/// The reach of a level, as a fraction of its narrowest cell. It is below a half, so that two spheres that
/// meet lie in adjacent cells in spite of rounding.
#define REACH_IN_CELLS 0.4999
/// The factor on a bounding sphere's radius that covers the rounding of tests in floats.
#define BOUND_FACTOR 1.00001F
/// The ticks on each axis that a bounding sphere's radius gains, to cover the rounding of its centre.
#define BOUND_TICKS 4
/// By how much a path segment's times are rounded outwards, as a fraction of the horizon.
#define SEGMENT_TIME_MARGIN 1e-6F
/// Half the length of the shortest segment, in grid units.
#define SEGMENT_HALF_LENGTH 0.5F
/// The largest radius of a body that the segment grid's cells leave room for, in grid units.
#define SEGMENT_BODY_RADIUS 0.625F
/// The part of a path segment's duration for which its sphere is wider than needed on an axis. It is below a
/// half, to cover rounding.
#define SPARE_FRACTION 0.499F

// The cpu engine's schedule of contacts, which must never enter one later than it happens.

/// How much larger than they are two bodies are taken, as a fraction of the way that they travel.
#define PREDICTION_TRAVEL_MARGIN 1e-11
/// How much larger than they are two bodies are taken, as a fraction of their coordinates and radii. Each
/// step until the contact rounds their positions.
#define PREDICTION_POSITION_MARGIN 1e-13
/// How near to the border of two steps, in steps, a contact is looked for in the earlier one.
#define SCHEDULE_MARGIN 1e-3
/// How near to a wall, as a fraction of the box, a body leaves the vector drift for the exact test.
#define WALL_MARGIN 1e-9

#endif
