// The force of a soft contact: a spring and a dashpot along the normal, and springs against sliding and
// turning that slip at Coulomb's limit. Every contact has the same frequency, whatever its masses, so one
// substep suits all.
//
// Lengths are in the owner's radius, times in radians of the frequency, and masses in the reduced mass. Both
// bodies get the same force at the same point, so momentum and angular momentum hold to rounding.
//
// The arithmetic is on Lanes. So this file has no guard, and is included where those and LANES_FUNCTION are
// defined.

/// A contact as the law reads and writes it. A wall is the owner's mirror image, which nothing moves. The
/// processor moves its members in groups of four.
typedef struct {
    Lanes gap[3], other_radius;     ///< the gap is to the partner's centre, in the scene's units
    Lanes velocity[3], other_mass;  ///< that mass is 0 for a wall or an attractor
    Lanes spin[3], radius;
    Lanes other_spin[3], mass;
    Lanes age, slack, shear[3], roll[3];  ///< as in a SoftContact
    Lanes own[SUM_WORDS], rate;       ///< what it adds to the owner's ContactSums; the rate of compression
    Lanes other[SUM_WORDS], is_flat;  ///< the same for the partner; 1 for a wall, else 0
    Lanes restitution;                ///< as in a SoftContact
} Pressing;

SHARED_FUNCTION void lanes_cross(const Lanes* a, const Lanes* b, Lanes* product) {
    product[0] = a[1] * b[2] - a[2] * b[1];
    product[1] = a[2] * b[0] - a[0] * b[2];
    product[2] = a[0] * b[1] - a[1] * b[0];
}

/// The normal force of a spring with this compression and rate of compression. It never pulls. `max_rate`
/// keeps the dashpot of a contact that has just begun to the part of the substep in which the two have
/// touched.
SHARED_FUNCTION Lanes normal_force(Lanes compression, Lanes rate, Lanes max_rate, Lanes damping) {
    return greater_of(compression + 2 * damping * choose(rate <= max_rate, rate, max_rate), 0);
}

/// The damping ratio of a contact's impact.
SHARED_FUNCTION Lanes impact_damping(const Pressing* contact, const SoftSetup* soft) {
    if (soft->damping_terms[0] == 0) return soft->damping;
    const Lanes root = sqrt(greater_of(contact->restitution, LEAST_RESTITUTION));
    const Lanes y = 1 - root;
    return y / root * (soft->damping_terms[0] + y * (soft->damping_terms[1] + y * soft->damping_terms[2]));
}

/// Sets `force` to that of a spring and its dashpot, up to `limit`. At the limit the spring slips.
SHARED_FUNCTION void slipping_force(Lanes* force, Lanes* spring, const Lanes* rate, Real stiffness,
                                    Lanes limit) {
    for (int axis = 0; axis < 3; ++axis)
        force[axis] = stiffness * (spring[axis] + 2 * SHEAR_DAMPING * rate[axis]);
    const Lanes squared =
        greater_of(lanes_dot(force, force), stiffness * stiffness * lanes_dot(spring, spring));
    const LaneMask sticks = squared <= limit * limit;
    if (all_lanes(sticks)) return;
    const Lanes pull = lanes_dot(force, force);
    const Lanes stretch = stiffness * stiffness * lanes_dot(spring, spring);
    const Lanes scale = choose(pull <= limit * limit, 1, limit / sqrt(pull));
    const Lanes kept = choose(stretch <= limit * limit, 1, limit / sqrt(stretch));
    for (int axis = 0; axis < 3; ++axis) {
        force[axis] = force[axis] * scale;
        spring[axis] = spring[axis] * kept;
    }
}

/// Stretches the spring against sliding for `angle` radians, and sets `force` to its force on the owner.
/// `velocity` is that of the partner's surface, and `twist` the rate at which the pair turns around the
/// normal. The spring turns with the pair, and keeps its length to second order.
SHARED_FUNCTION void slide(Lanes* force, Lanes* spring, const Lanes* normal, const Lanes* midway,
                           const Lanes* velocity, Lanes twist, Lanes limit, Real angle) {
    Lanes turned[3];
    Lanes rate[3];
    lanes_cross(midway, spring, turned);
    const Lanes parting = lanes_dot(velocity, normal);
    const Lanes cosine = 1 - twist * twist * (0.5F * angle * angle);
    for (int axis = 0; axis < 3; ++axis) {
        rate[axis] = velocity[axis] - parting * normal[axis];
        spring[axis] = cosine * spring[axis] + (rate[axis] + twist * turned[axis]) * angle;
    }
    const Lanes tilt = lanes_dot(spring, normal);
    for (int axis = 0; axis < 3; ++axis) spring[axis] = spring[axis] - tilt * midway[axis];
    slipping_force(force, spring, rate, SHEAR_STIFFNESS, limit);
}

/// Stretches the spring against turning for `angle` radians, and sets `torque` to its torque on the owner.
SHARED_FUNCTION void roll(Lanes* torque, Pressing* contact, Lanes per_radian, LaneMask is_fixed, Lanes limit,
                          Real angle) {
    Lanes rate[3];
    Lanes both[3];
    Lanes turned[3];
    for (int axis = 0; axis < 3; ++axis) {
        rate[axis] = (contact->other_spin[axis] - contact->spin[axis]) * per_radian;
        both[axis] =
            choose(is_fixed, 0, (contact->spin[axis] + contact->other_spin[axis]) * (0.5F * per_radian));
    }
    Lanes halfway[3];
    lanes_cross(both, contact->roll, turned);
    for (int axis = 0; axis < 3; ++axis) halfway[axis] = contact->roll[axis] + turned[axis] * (0.5F * angle);
    lanes_cross(both, halfway, turned);
    for (int axis = 0; axis < 3; ++axis)
        contact->roll[axis] = contact->roll[axis] + (rate[axis] + turned[axis]) * angle;
    slipping_force(torque, contact->roll, rate, ROLL_STIFFNESS, limit);
}

/// Adapts a contact to a new frequency. A lasting one keeps its force, and one in an impact its energy.
SHARED_FUNCTION void rescale_contact(Pressing* contact, Lanes overlap, Real rescale) {
    const Lanes factor = choose(contact->age <= LASTING_AGE, rescale, rescale * rescale);
    contact->slack = choose(overlap <= contact->slack, contact->slack,
                            greater_of(overlap - (overlap - contact->slack) * factor, 0));
    for (int axis = 0; axis < 3; ++axis) {
        contact->shear[axis] = contact->shear[axis] * factor;
        contact->roll[axis] = contact->roll[axis] * factor;
    }
}

/// Brings a contact's history up to the `pass`th substep, and finds its forces.
LANES_FUNCTION void press(Pressing* contact, u32 pass, const SoftSetup* soft) {
    const Real per_radian = 1 / soft->frequency;
    const Real substep = soft->substep * soft->frequency;
    const Real angle = pass != 0 ? substep : 0;
    const LaneMask is_fixed = contact->other_mass <= 0;
    // Two at the same place have no normal, and so no force.
    const Lanes distance =
        greater_of(sqrt(lanes_dot(contact->gap, contact->gap)), 0x1p-20F * contact->radius);
    // One division gives the inverses of three lengths.
    const Lanes radii = contact->radius * contact->other_radius;
    const Lanes inverse = 1 / (distance * radii);
    const Lanes per_radius = inverse * distance * contact->other_radius;
    const Lanes ratio = contact->radius * contact->radius * (inverse * distance);
    const Lanes overlap = (contact->radius + contact->other_radius - distance) * per_radius;
    const Lanes per_mass = 1 / (contact->mass + contact->other_mass);
    const Lanes share = choose(is_fixed, 1, contact->other_mass * per_mass);
    // The velocities are those of the middle of the last substep, so they are measured against the normal of
    // that moment. Else a pile that turns as one would seem to slide in itself, and would gain energy.
    const Lanes lag = (1 - contact->is_flat) * (0.5F * angle) * contact->radius * (inverse * radii);
    Lanes normal[3];
    Lanes midway[3];
    Lanes velocity[3];
    for (int axis = 0; axis < 3; ++axis) {
        normal[axis] = contact->gap[axis] * (inverse * radii);
        velocity[axis] = contact->velocity[axis] * (per_radius * per_radian);
        midway[axis] = normal[axis] - lag * velocity[axis];
    }

    if (pass == 0 && soft->rescale != 1) rescale_contact(contact, overlap, soft->rescale);
    const LaneMask is_apart = overlap <= contact->slack;
    contact->slack = choose(is_apart, greater_of(overlap, 0), contact->slack);
    contact->age = choose(is_apart, 0,
                          choose(contact->age <= 0, FIRST_AGE,
                                 choose(contact->age <= LASTING_AGE, contact->age + angle, contact->age)));
    // A body with no mass carries no weight, so its springs to other bodies yield.
    const Lanes reduced_mass = contact->mass * share;
    const LaneMask is_massless = reduced_mass <= NO_REDUCED_MASS;
    contact->slack =
        choose(is_fixed, contact->slack,
               choose(is_massless, greater_of(overlap - 1.25F * soft->impact_overlap, contact->slack),
                      contact->slack));
    contact->rate = 0 - lanes_dot(velocity, midway);
    const Lanes compression = overlap - contact->slack;
    const LaneMask is_impact = contact->age <= LASTING_AGE;
    const Lanes pressure =
        choose(is_apart, 0,
               normal_force(
                   compression, contact->rate,
                   choose(contact->age <= FIRST_AGE, compression * (1 / substep), contact->rate),
                   choose(is_impact, impact_damping(contact, soft), larger(soft->damping, LASTING_DAMPING))));
    // Slack heals only in contacts that are nearly still, and at a rate that does not follow the force. Else
    // its work would make a pile swing.
    if (soft->parting_rate != 0) {
        const Lanes depth = contact->slack * (1 / HEALING_DEPTH) + LEAST_HEALING;
        const LaneMask is_still =
            contact->rate * contact->rate <= 2 * soft->parting_rate * soft->parting_rate;
        const Lanes healed = greater_of(
            contact->slack - angle * soft->parting_rate * choose(is_still, choose(depth <= 1, depth, 1), 0),
            0);
        contact->slack = choose(is_impact, contact->slack,
                                choose(choose(contact->slack <= DEEP_SLACK * soft->rest_overlap, 0,
                                              compression) <= 0.9F * soft->rest_overlap,
                                       healed, contact->slack));
    }

    // Each arm reaches to the point of contact, in the radius of its own body. With no pressure, the springs
    // slip to nothing.
    const Lanes arm = choose(is_fixed, 1, 1 - 0.5F * overlap);
    const Lanes other_arm = 1 - 0.5F * overlap * ratio;
    Lanes force[3];
    Lanes moment[3];
    Lanes torque[3];
    for (int axis = 0; axis < 3; ++axis) force[axis] = moment[axis] = torque[axis] = 0;
    if (soft->friction != 0) {
        Lanes both[3];
        const Lanes own_weight = arm * per_radian;
        const Lanes other_weight = other_arm * (contact->other_radius * per_radius) * per_radian;
        for (int axis = 0; axis < 3; ++axis)
            both[axis] = own_weight * contact->spin[axis] + other_weight * contact->other_spin[axis];
        lanes_cross(midway, both, moment);
        for (int axis = 0; axis < 3; ++axis) {
            velocity[axis] = velocity[axis] + moment[axis];
            both[axis] = contact->spin[axis] + contact->other_spin[axis];
        }
        slide(force, contact->shear, normal, midway, velocity,
              choose(is_fixed, 0, 0.5F * per_radian * lanes_dot(midway, both)), soft->friction * pressure,
              angle);
        lanes_cross(normal, force, moment);
    }
    if (soft->rolling_friction != 0)
        roll(torque, contact, per_radian, is_fixed,
             soft->rolling_friction * pressure / (1 + ratio * (1 - contact->is_flat)), angle);
    Lanes push = pressure;
    if (soft->cohesion != 0) {
        const Lanes width = choose(is_fixed, 1, 2 / (1 + ratio));
        const Lanes pull = soft->cohesion * 3.14159265F * per_radian * per_radian * width * width *
                           contact->radius / reduced_mass;
        push =
            push - choose(is_massless, 0,
                          pull * choose(is_apart, greater_of(1 + compression * (1 / COHESION_RANGE), 0), 1));
    }

    const Lanes own_share = share * (1 / SUM_UNIT);
    const Lanes other_share = contact->mass * per_mass * ratio * (1 / SUM_UNIT);
    for (int axis = 0; axis < 3; ++axis) {
        force[axis] = force[axis] - push * normal[axis];
        contact->own[axis] = own_share * force[axis];
        contact->other[axis] = (0 - other_share) * force[axis];
        contact->own[3 + axis] = 2.5F * own_share * (arm * moment[axis] + torque[axis]);
        contact->other[3 + axis] = 2.5F * other_share * (other_arm * moment[axis] - ratio * torque[axis]);
    }
    contact->own[SUM_LOAD] = own_share * pressure;
    contact->other[SUM_LOAD] = other_share * pressure;
}
