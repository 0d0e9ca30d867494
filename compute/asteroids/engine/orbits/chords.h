// Lets bodies on curved paths collide with each other. The Kepler method first takes each body to the end of
// the step. It is then put back, on the chord to that end, and the contacts run on those straight paths. What
// is left of its change of velocity comes after them.
#ifndef TRIPTYCH_ASTEROIDS_CHORDS_H
#define TRIPTYCH_ASTEROIDS_CHORDS_H

#include "compute/asteroids/model/body.h"

BEGIN_SHARED_CODE(asteroids)

/// The passes of `run_chord_pass`, in their order.
#define CHORDS_NOTE_START 0U
#define CHORDS_ENTER 1U
#define CHORDS_LEAVE 2U

/// `memory` is three numbers that the body keeps from one pass to the next.
SHARED_FUNCTION void run_chord_pass(u32 pass, Body* body, GLOBAL double* memory, double dt) {
    for (int axis = 0; axis < 3 && (pass == CHORDS_NOTE_START || !is_gone(body)); ++axis) {
        if (pass == CHORDS_NOTE_START) {
            memory[axis] = body->position[axis];
        } else if (pass == CHORDS_ENTER) {
            const double velocity = (body->position[axis] - memory[axis]) / dt;
            body->position[axis] = memory[axis];
            memory[axis] = body->velocity[axis] - velocity;
            body->velocity[axis] = velocity;
        } else {
            body->velocity[axis] += memory[axis];
        }
    }
}

/// Notes the mean acceleration of a body that has entered its chord, for its bounces. `is_added` if there are
/// mutual kicks too.
SHARED_FUNCTION void note_chord_pull(GLOBAL double* pull, GLOBAL const double* memory, bool is_added,
                                     double dt) {
    for (int axis = 0; axis < 3; ++axis) pull[axis] = (is_added ? pull[axis] : 0) + 2 * memory[axis] / dt;
}

END_SHARED_CODE

#endif
