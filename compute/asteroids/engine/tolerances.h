// The tolerances and thresholds of a step, with their units and what goes wrong without them.
#ifndef TRIPTYCH_ASTEROIDS_TOLERANCES_H
#define TRIPTYCH_ASTEROIDS_TOLERANCES_H

// Hard spheres. These decide results.

/// How deep two hard spheres may be in each other without a bounce, as a fraction of the smaller radius. With
/// none, bodies that touch would bounce for ever.
#define PENETRATION_SLOP 0x1p-9F
/// A bounce is elastic if both bodies have bounced this often in the step. Otherwise a dense clump would
/// bounce ever more often, which is called inelastic collapse.
#define ELASTIC_AFTER_BOUNCES 16U
/// Two bodies ignore each other for the rest of a step if both have bounced this often in it, as in a row
/// that is wedged between walls.
#define JAMMED_AFTER_BOUNCES 255U
/// How many steps away from a bounce the energy of two bodies that pull each other is compared.
#define SHADOW_STEPS 8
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

// Soft contacts. These decide results.

/// The compression of a spring that is wanted at rest and in an impact, as multiples of the scene's overlap.
#define REST_OVERLAP 0.9
#define IMPACT_OVERLAP 8.0
/// The longest substep, in radians of the contacts' frequency. A twelfth of an impact is stable in the
/// densest packing.
#define MAX_SUBSTEP 0.25
/// Above this restitution no loss hides the error of an impact.
#define NEARLY_ELASTIC 0.95
/// The most substeps from one listing of the contacts to the next.
#define MAX_SUBSTEPS 96U
/// The age, in radians, from which a contact is no impact. It is three times as long as one.
#define LASTING_AGE 9.5F
/// A dashpot cannot stop a body dead.
#define LEAST_RESTITUTION 0.03F
/// The least damping ratio of a lasting contact, and that of sliding and turning. With less, piles would ring
/// for long.
#define LASTING_DAMPING 0.5F
#define SHEAR_DAMPING 0.3F
/// The stiffness against sliding and against turning, over the normal one. The first gives sliding the same
/// frequency.
#define SHEAR_STIFFNESS (2.0F / 7)
#define ROLL_STIFFNESS 0.05F
/// The gap, in radii, over which cohesion falls to nothing.
#define COHESION_RANGE 0.02F
/// The greatest speed at which a spring's slack shrinks under gravity, in sqrt(g r). Faster, and a squeezed
/// grain would throw off a heavy body.
#define PARTING_SPEED 0.03
/// Less slack than this, in radii, shrinks in proportion, and at no less than the second part of that speed.
#define HEALING_DEPTH 0.03F
#define LEAST_HEALING 1e-4F
/// Slack of up to this many times the wanted compression is left from impacts, and heals under any load.
/// Deeper slack is from bodies that started in each other. It heals only where there is room, and keeps a
/// field awake meanwhile.
#define DEEP_SLACK 10.0F
/// Slack stays where the springs carry more than this many weights. Bodies with no room would press ever
/// harder.
#define MAX_PARTING_LOAD 1e5
/// By what fraction of its radius a body may leave the path that it was listed with, and where the list is
/// renewed.
#define LIST_MARGIN 0.1F
#define MAX_DEVIATION 0.075F
/// The most pairs that one body may own. With more, the span of the list is halved.
#define MAX_OWN_CONTACTS 40U
/// A field falls asleep when all bodies touch something, and have been slower than this times sqrt(g r) for
/// so many times sqrt(r / g).
#define SLEEP_SPEED 0.01
#define SLEEP_TIME 10.0
/// A large pile has loose bodies that rattle for long. So that speed grows with the root of the count from
/// the first of these to the second.
#define SMALL_PILE 400.0
#define LARGE_PILE 10000.0
/// In the last SLEEP_TRIAL of that time, the greatest speed must fall to SLEEP_DECAY of itself, or all but
/// LOOSE_BODIES of the field must be slower than STILL_SPEED. So a slow drift, turn or roll goes on, but not
/// the balls that roll in the hollows of a pile.
#define SLEEP_TRIAL 2.0
#define SLEEP_DECAY 0.8
#define STILL_SPEED 1e-5
#define LOOSE_BODIES 0.03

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
