// One step of a body under the Kepler method: drifts on its conic around the centre, between three kicks by
// all else. The kicks are Simpson's rule, and with the force-gradient term the step is symplectic and of
// fourth order (Laskar and Robutel's SBAB2, and Chin's 4A).
//
// The arithmetic is on Lanes: one double, or on the processor the doubles of many bodies. Each lane gets the
// bits that it would get alone. So this file has no guard, and is included where these are defined: Lanes,
// LaneMask, LANES_FUNCTION, choose, greater_of, all_lanes, and sqrt and fabs of Lanes.

/// A body on its way through a leg.
typedef struct {
    Lanes position[3], velocity[3];
    Lanes gravity[3];  ///< its acceleration, less the centre's as a point, and less the forces that depend on
                       ///< velocity
    Lanes radius;      ///< 0 if it ignores contacts
    Lanes yarkovsky;
    Lanes urgency;   ///< the eighth power of the leg's length over that of the longest step that it may take
    Lanes nearness;  ///< if this exceeds 1, its next step may have an event
} Orbiter;

/// Sets `offset` to the vector from `origin`, and returns its squared length.
SHARED_FUNCTION Lanes lanes_offset(const double* origin, const Lanes* to, Lanes* offset) {
    for (int axis = 0; axis < 3; ++axis) offset[axis] = to[axis] - origin[axis];
    return lanes_dot(offset, offset);
}

/// Moves a body on its conic, by universal variables. `time` is at most half of MAX_ORBIT_STEP.
LANES_FUNCTION void drift_on_conic(Orbiter* body, double time, const OrbitSetup* setup) {
    Lanes r[3];
    const Lanes start = sqrt(lanes_offset(setup->centre, body->position, r));
    const Lanes inverse = 1 / start;
    const Lanes eta = lanes_dot(r, body->velocity);
    const Lanes beta = 2 * setup->felt_gm * inverse - lanes_dot(body->velocity, body->velocity);
    const Lanes zeta = setup->felt_gm - beta * start;

    // The first guess of the anomaly inverts the series of Kepler's equation.
    const Lanes u = time * inverse;
    const Lanes a = 0.5 * eta * inverse * u;
    const Lanes b = zeta * inverse * (u * u * (1.0 / 6));
    Lanes s = u * (1 - b + a * (a * (2 - 5 * a) + (5 * b - 1 + beta * (u * u * (1.0 / 12)))));
    Lanes g0;
    Lanes g1;
    Lanes g2;
    Lanes correction;
    for (int iteration = 0;; ++iteration) {
        const Lanes z = beta * s * s;
        const Lanes zz = z * z;
        g2 = s * s *
             (0.5 - z * (1.0 / 24) +
              zz * (1.0 / 720 - z * (1.0 / 40320) + zz * (1.0 / 3628800 - z * (1.0 / 479001600))));
        const Lanes g3 =
            s * s * s *
            (1.0 / 6 - z * (1.0 / 120) +
             zz * (1.0 / 5040 - z * (1.0 / 362880) + zz * (1.0 / 39916800 - z * (1.0 / 6227020800))));
        g1 = s - beta * g3;
        g0 = 1 - beta * g2;
        const Lanes early = time - (start * s + eta * g2 + zeta * g3);
        const Lanes distance = start + eta * g1 + zeta * g2;
        correction = early * distance / (distance * distance + 0.5 * early * (eta * g0 + zeta * g1));
        const LaneMask is_last = fabs(correction) <= LAST_KEPLER_CORRECTION * s;
        if (all_lanes(is_last) || iteration == 4) break;
        s = choose(is_last, s, s + correction);
    }
    // The addition theorems of the G functions apply the last correction.
    const Lanes small_g2 = 0.5 * correction * correction;
    const Lanes small_g1 = correction * (1 - beta * small_g2 * (1.0 / 3));
    g2 = g2 + (g1 * small_g1 + g0 * small_g2);
    g1 = g1 + (g0 * small_g1 - beta * g1 * small_g2);

    const Lanes pull = -setup->felt_gm / (start + eta * g1 + zeta * g2);
    const Lanes f = -setup->felt_gm * inverse * g2;
    const Lanes g = start * g1 + eta * g2;
    const Lanes f_rate = pull * inverse * g1;
    const Lanes g_rate = pull * g2;
    for (int axis = 0; axis < 3; ++axis) {
        const Lanes velocity = body->velocity[axis];
        body->position[axis] = body->position[axis] + (f * r[axis] + g * velocity);
        body->velocity[axis] = velocity + (f_rate * r[axis] + g_rate * velocity);
    }
}

/// Adds the pull of a bulge that is `r` away, and returns about the size of its gradient.
SHARED_FUNCTION Lanes add_bulge(Lanes* gravity, const Lanes* r, Lanes squared, double oblateness,
                                const double* pole) {
    const Lanes inverse = 1 / squared;
    const Lanes height = r[0] * pole[0] + r[1] * pole[1] + r[2] * pole[2];
    const Lanes factor = oblateness * inverse * inverse * sqrt(inverse);
    const Lanes outwards = 5 * height * height * inverse - 1;
    for (int axis = 0; axis < 3; ++axis)
        gravity[axis] = gravity[axis] + factor * (outwards * r[axis] - height * (2 * pole[axis]));
    return 4 * fabs(factor);
}

/// Sets the body's `gravity` to that at `position`, and returns about the size of its gradient. Inside a
/// planet the pull falls to zero, as in a uniform ball.
LANES_FUNCTION Lanes find_gravity(Orbiter* body, const Lanes* position, u64 tick, const LegView* view) {
    const Motion recoil = track_at(&view->leg->recoil, tick, view->leg->length);
    Lanes gravity[3] = {-recoil.position[0], -recoil.position[1], -recoil.position[2]};
    Lanes gradient = 0;
    Lanes r[3];
    for (u32 index = 0; index < view->leg->perturbers; ++index) {
        GLOBAL const Perturber* perturber = &view->perturbers[index];
        const Motion place = track_at(&perturber->track, tick, view->leg->length);
        const Lanes outside =
            greater_of(lanes_offset(place.position, position, r) + perturber->softening_squared,
                       perturber->radius * perturber->radius);
        const Lanes factor = perturber->gm / (outside * sqrt(outside));
        for (int axis = 0; axis < 3; ++axis) gravity[axis] = gravity[axis] - factor * r[axis];
        gradient = gradient + fabs(factor);
        if (perturber->oblateness == 0) continue;
        const double pole[3] = {perturber->pole[0], perturber->pole[1], perturber->pole[2]};
        add_bulge(gravity, r, outside, perturber->oblateness, pole);
    }
    if (view->setup->oblateness != 0) {
        const Lanes squared = lanes_offset(view->setup->centre, position, r);
        gradient = gradient + add_bulge(gravity, r, squared, view->setup->oblateness, view->setup->pole);
    }
    for (int axis = 0; axis < 3; ++axis) body->gravity[axis] = gravity[axis];
    return gradient;
}

/// The acceleration by relativity, drag and the Yarkovsky effect, if the body had this velocity.
LANES_FUNCTION void find_velocity_forces(const Orbiter* body, const Lanes* velocity, const OrbitSetup* setup,
                                         Lanes* acceleration) {
    Lanes r[3];
    const Lanes inverse_squared = 1 / lanes_offset(setup->centre, body->position, r);
    const Lanes inverse = sqrt(inverse_squared);
    const Lanes outwards = lanes_dot(r, velocity);
    const Lanes speed_squared = lanes_dot(velocity, velocity);
    const Lanes relativity = setup->relativity * inverse_squared * inverse;
    const Lanes radiation = setup->direction * setup->radiation_drag * inverse_squared;
    Lanes along_r =
        relativity * (4 * setup->gm * inverse - speed_squared) - radiation * outwards * inverse_squared;
    Lanes along_velocity = 4 * relativity * outwards - radiation - setup->direction * setup->drag;
    if (setup->yarkovsky_count != 0) {
        const Lanes sideways_squared = speed_squared - outwards * outwards * inverse_squared;
        const Lanes push =
            choose(sideways_squared <= 0, 0,
                   setup->direction * body->yarkovsky * inverse_squared / sqrt(sideways_squared));
        along_r = along_r - push * outwards * inverse_squared;
        along_velocity = along_velocity + push;
    }
    for (int axis = 0; axis < 3; ++axis)
        acceleration[axis] = along_r * r[axis] + along_velocity * velocity[axis];
    if (setup->gas_speed == 0) return;
    const Lanes wind = setup->drag * setup->gas_speed * sqrt(setup->gm * inverse_squared * inverse);
    acceleration[0] = acceleration[0] - wind * r[1];
    acceleration[1] = acceleration[1] + wind * r[0];
}

/// Adds what `gravity` and, by the midpoint rule, the forces that depend on velocity give the body in this
/// time.
LANES_FUNCTION void kick_orbiter(Orbiter* body, double time, const OrbitSetup* setup) {
    if (setup->has_velocity_forces == 0) {
        for (int axis = 0; axis < 3; ++axis)
            body->velocity[axis] = body->velocity[axis] + time * body->gravity[axis];
        return;
    }
    Lanes more[3] = {0, 0, 0};
    for (int pass = 0; pass < 2; ++pass) {
        Lanes velocity[3];
        for (int axis = 0; axis < 3; ++axis)
            velocity[axis] = body->velocity[axis] + 0.5 * time * (body->gravity[axis] + more[axis]);
        find_velocity_forces(body, velocity, setup, more);
    }
    for (int axis = 0; axis < 3; ++axis)
        body->velocity[axis] = body->velocity[axis] + time * (body->gravity[axis] + more[axis]);
}

/// Sets the body's `urgency` and `nearness`, from its state alone.
///
/// The error of a step is about its strength times the fourth power of its length over a time scale. For a
/// planet, that time is the shorter of the flyby's and the free fall's, and the strength is the angle by
/// which it could turn the body. For the centre, the strength is that of all other forces beside the
/// centre's. All rates are per leg, and raised to powers that need no roots.
LANES_FUNCTION void assess_orbiter(Orbiter* body, u64 tick, const LegView* view) {
    const OrbitSetup* setup = view->setup;
    const double length = view->leg->length;
    const double squared_length = length * length;
    const double strictness = 1 / (setup->tolerance * setup->tolerance);
    Lanes urgency = 0;
    Lanes nearness = 0;
    Lanes r[3];
    Lanes v[3];
    for (u32 index = 0; index < view->leg->perturbers; ++index) {
        GLOBAL const Perturber* perturber = &view->perturbers[index];
        const Motion motion = track_at(&perturber->track, tick, length);
        const Lanes inverse =
            1 / greater_of(lanes_offset(motion.position, body->position, r) + perturber->softening_squared,
                           perturber->radius * perturber->radius);
        const Lanes flyby = lanes_offset(motion.velocity, body->velocity, v) * squared_length * inverse;
        const Lanes pull = perturber->gm * squared_length * inverse;
        const Lanes fall = pull * pull * inverse;
        const Lanes rate = flyby * flyby + 4 * fall;
        urgency = urgency + rate * (fall * strictness + rate * (1 / EIGHTH_POWER(MAX_FLYBY_STEP)));
        if (perturber->watch_radius == 0 && setup->contact == CONTACT_IGNORED) continue;
        const Lanes reach = perturber->watch_radius + body->radius;
        nearness = greater_of(nearness, reach * reach * inverse);
    }
    for (int axis = 0; axis < 3; ++axis) v[axis] = 0;
    if (setup->has_velocity_forces != 0) find_velocity_forces(body, body->velocity, setup, v);
    const Lanes squared = lanes_offset(setup->centre, body->position, r);
    const Lanes inverse = 1 / squared;
    const Lanes turn = lanes_dot(body->velocity, body->velocity) * squared_length * inverse;
    const Lanes pull = setup->felt_gm * squared_length * inverse;
    const Lanes rate = turn * turn + pull * pull * inverse;
    const Lanes others = (lanes_dot(body->gravity, body->gravity) + lanes_dot(v, v)) *
                         (squared_length * inverse) * squared_length;
    const Lanes reach = setup->centre_radius + (setup->is_centre_solid != 0 ? 1.0 : 0.0) * body->radius;
    const double drag = setup->drag * length * (1 / MAX_DRAG_STEP);
    body->urgency = urgency + rate * (others * strictness + rate * (1 / EIGHTH_POWER(MAX_ORBIT_STEP))) +
                    EIGHTH_POWER(drag) * strictness;
    body->nearness = greater_of(WATCH_FACTOR * WATCH_FACTOR * greater_of(nearness, reach * reach * inverse),
                                squared * setup->inverse_escape_squared);
}

/// Takes the body from `tick` to `tick + ticks`. Its `gravity` must be that at the start, and is then that at
/// the end.
LANES_FUNCTION void step_orbiter(Orbiter* body, u64 tick, u64 ticks, const LegView* view) {
    const double time = (double)ticks * LEGS_PER_TICK * view->leg->length;
    kick_orbiter(body, time * (1.0 / 6), view->setup);
    NO_UNROLLING_IN_KERNELS
    for (u64 part = 1; part <= 2; ++part) {
        drift_on_conic(body, 0.5 * time, view->setup);
        const Lanes gradient = find_gravity(body, body->position, tick + part * (ticks / 2), view);
        const LaneMask is_far = gradient * (time * time) <= view->setup->close_gradient;
        if (part == 1 && !all_lanes(is_far)) {
            // The gravity a little way downhill has the gradient term in it.
            Lanes shifted_position[3];
            for (int axis = 0; axis < 3; ++axis)
                shifted_position[axis] =
                    choose(is_far, body->position[axis],
                           body->position[axis] + time * time * (1.0 / 24) * body->gravity[axis]);
            find_gravity(body, shifted_position, tick + ticks / 2, view);
        }
        kick_orbiter(body, time * (part == 1 ? 2.0 / 3 : 1.0 / 6), view->setup);
    }
}
