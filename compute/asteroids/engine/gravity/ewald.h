// Gravity in a periodic box, by Ewald's split of 1/r into a smooth part and a screened rest.
//
// The smooth part is the potential of a ball whose density is a Kaiser-Bessel window. The ball is so wide
// that of its Fourier series on the lattice only the mean over the periodic axes is left, to 4e-6. So a
// source acts through its screened images within the ball's radius, the cutoff, and through its mean field:
// that of a line, of a sheet, or in three dimensions a constant. Neither depends on how the lattice is
// sheared.
#ifndef TRIPTYCH_ASTEROIDS_EWALD_H
#define TRIPTYCH_ASTEROIDS_EWALD_H

#include "compute/asteroids/engine/dynamics/boundary.h"
#include "compute/asteroids/engine/dynamics/gravity.h"

BEGIN_SHARED_CODE(asteroids)

/// The cutoff, in the box's longest periods.
#define EWALD_CUTOFF 2.5F
/// The distance over which the smooth part changes, in cutoffs.
#define SMOOTH_SCALE 0.4F
/// The coefficients of a polynomial in 1 - (r / cutoff)^2.
#define EWALD_TERMS 18

/// Potentials of a unit mass, in units in which the cutoff is 1. `make_ewald_table` fills it.
typedef struct {
    Real smooth[EWALD_TERMS];
    Real mean[EWALD_TERMS];  ///< the mean field within the cutoff
    Real line, sheet;        ///< beyond the cutoff it is -line ln(r^2 / period^2) - 2 sheet r
} EwaldTable;

/// The laws by which a source acts.
#define LAW_NEWTON 0U
#define LAW_SCREENED 1U
#define LAW_MEAN 2U

SHARED_FUNCTION Real ewald_cutoff(const Setup* setup) {
    Real longest = 0;
    for (int axis = 0; axis < 3; ++axis)
        longest = larger(longest, is_periodic_on(setup, axis) ? setup->box_size[axis] : 0);
    return EWALD_CUTOFF * longest;
}

/// Sets `derivatives[j]` to (2 d/ds)^j of a polynomial of the table, at s = (r / cutoff)^2.
SHARED_FUNCTION void differentiate_polynomial(GLOBAL const Real* coefficients, Real s, int count,
                                              Real* derivatives) {
    for (int j = 0; j < count; ++j) derivatives[j] = 0;
    for (int term = EWALD_TERMS - 1; term >= 0; --term) {
        for (int j = count - 1; j > 0; --j)
            derivatives[j] = derivatives[j] * (1 - s) - (Real)(2 * j) * derivatives[j - 1];
        derivatives[0] = derivatives[0] * (1 - s) + coefficients[term];
    }
}

/// Sets `derivatives[j]` to (2 d/dq)^j of a law's potential at the squared distance q. To stay in the range
/// of floats they are in units of a length, whose inverse it returns.
SHARED_FUNCTION Real differentiate_law(u32 law, Real q, Real cutoff, GLOBAL const EwaldTable* table,
                                       int count, Real* derivatives) {
    const Real s = law == LAW_NEWTON ? 0 : q / (cutoff * cutoff);
    if (law != LAW_NEWTON && s < 1)
        differentiate_polynomial(law == LAW_MEAN ? table->mean : table->smooth, s, count, derivatives);
    if (law == LAW_MEAN && s < 1) return 1 / cutoff;
    const Real distance = sqrt(q);
    if (law == LAW_MEAN) {
        Real line = -table->line * distance / cutoff;
        Real sheet = -2 * table->sheet * s;
        derivatives[0] = sheet + line * log(s * (EWALD_CUTOFF * EWALD_CUTOFF));
        for (int j = 1; j < count; ++j) {
            line *= (Real)(j == 1 ? 2 : 2 - 2 * j);
            sheet *= (Real)(3 - 2 * j);
            derivatives[j] = line + sheet;
        }
        return 1 / distance;
    }
    Real newton = 1;
    Real scale = law == LAW_NEWTON ? 0 : distance / cutoff;
    for (int j = 0; j < count; ++j) {
        derivatives[j] = law == LAW_NEWTON ? newton : (s < 1 ? newton - derivatives[j] * scale : 0);
        newton *= (Real)(-1 - 2 * j);
        scale *= s;
    }
    return 1 / distance;
}

/// As `offset_to`. The mean field sees only the axes that are not periodic.
SHARED_FUNCTION Real offset_under(u32 law, const Coordinate* from, const Coordinate* to, const Setup* setup,
                                  Real* offset) {
    for (int axis = 0; axis < 3; ++axis)
        offset[axis] =
            law == LAW_MEAN && is_periodic_on(setup, axis) ? 0 : gap_between(from[axis], to[axis], setup);
    return dot_3(offset, offset);
}

/// Adds what one source does to a body under a law.
SHARED_FUNCTION void add_gravity_under(u32 law, Acceleration* acceleration, const Body* body,
                                       const Body* source, const Setup* setup, Real cutoff,
                                       GLOBAL const EwaldTable* table) {
    Real towards[3];
    const Real q =
        offset_under(law, body->position, source->position, setup, towards) + setup->softening_squared;
    if (law == LAW_SCREENED && q >= cutoff * cutoff) return;
    if (law != LAW_MEAN) add_source_gravity(acceleration, body, source, setup);
    if (law == LAW_NEWTON) return;
    Real derivatives[2] = {0, 0};
    Real inverse = 1 / cutoff;
    if (law == LAW_MEAN) {
        inverse = differentiate_law(LAW_MEAN, q, cutoff, table, 2, derivatives);
    } else {
        differentiate_polynomial(table->smooth, q * inverse * inverse, 2, derivatives);
    }
    const Real strength = (law == LAW_MEAN ? -inverse : inverse) * setup->gravity * source->mass;
    for (int axis = 0; axis < 3; ++axis)
        acceleration->vector[axis] += towards[axis] * inverse * (inverse * strength * derivatives[1]);
    acceleration->potential += strength * derivatives[0];
}

/// Moves a body to its image in the box.
SHARED_FUNCTION void wrap_into_box(Body* body, const Setup* setup) {
    for (int axis = 0; axis < 3; ++axis) {
        if (is_periodic_on(setup, axis)) apply_boundary(body, setup, axis);
    }
}

/// Goes through the images of a point that lie within a reach of a region, on each periodic axis. Each is
/// found from the point itself, so that its own image is exact.
typedef struct {
    Coordinate point[3], low[3], high[3];
    Real reach;
    int lap[3], last_lap[3];  ///< by how many periods the image is moved
} Images;

SHARED_FUNCTION Coordinate image_on_axis(const Images* images, int lap, const Setup* setup, int axis) {
    const Coordinate moved = (Coordinate)lap * (setup->box_max[axis] - setup->box_min[axis]);
    const Coordinate slid =
        axis == 1 ? (Coordinate)images->lap[0] * shifted(0, setup->shear_shift, setup) : 0;
    return images->point[axis] + (moved + slid);
}

SHARED_FUNCTION void start_laps(Images* images, const Setup* setup, int axis) {
    images->lap[axis] = images->last_lap[axis] = 0;
    if (!is_periodic_on(setup, axis)) return;
    const Coordinate from = image_on_axis(images, 0, setup, axis);
    const Real before = images->reach - gap_between(from, images->low[axis], setup);
    const Real after = images->reach + gap_between(from, images->high[axis], setup);
    // The bounds make a coordinate that is not finite harmless.
    images->lap[axis] =
        fabs(before) < 1e6F * setup->box_size[axis] ? -(int)floor(before / setup->box_size[axis]) : 0;
    images->last_lap[axis] =
        fabs(after) < 1e6F * setup->box_size[axis] ? (int)floor(after / setup->box_size[axis]) : 0;
}

/// `reach` must be at least a period. Without a periodic axis, the point is its only image.
SHARED_FUNCTION void start_images(Images* images, const Coordinate* point, const Coordinate* low,
                                  const Coordinate* high, Real reach, const Setup* setup) {
    images->reach = reach;
    for (int axis = 0; axis < 3; ++axis) {
        images->point[axis] = point[axis];
        images->low[axis] = low[axis];
        images->high[axis] = high[axis];
        start_laps(images, setup, axis);
    }
}

/// Sets `position` to the next image, or returns false if there is none.
SHARED_FUNCTION bool take_image(Images* images, const Setup* setup, Coordinate* position) {
    if (images->lap[0] > images->last_lap[0]) return false;
    for (int axis = 0; axis < 3; ++axis)
        position[axis] = image_on_axis(images, images->lap[axis], setup, axis);
    if (++images->lap[2] <= images->last_lap[2]) return true;
    start_laps(images, setup, 2);
    if (++images->lap[1] <= images->last_lap[1]) return true;
    ++images->lap[0];
    start_laps(images, setup, 1);
    return true;
}

/// Adds what one source and all its images do to a body.
SHARED_FUNCTION void add_periodic_gravity(Acceleration* acceleration, const Body* body, const Body* source,
                                          const Setup* setup, GLOBAL const EwaldTable* table) {
    const Real cutoff = ewald_cutoff(setup);
    add_gravity_under(LAW_MEAN, acceleration, body, source, setup, cutoff, table);
    Images images;
    start_images(&images, body->position, source->position, source->position, cutoff, setup);
    Body image = *body;
    while (take_image(&images, setup, image.position))
        add_gravity_under(LAW_SCREENED, acceleration, &image, source, setup, cutoff, table);
}

END_SHARED_CODE

#endif
