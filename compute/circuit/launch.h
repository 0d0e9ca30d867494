// What the host tells the circuit kernels about one launch.
#ifndef TRIPTYCH_CIRCUIT_LAUNCH_H
#define TRIPTYCH_CIRCUIT_LAUNCH_H

#include "compute/circuit/tables.h"

BEGIN_SHARED_CODE(circuit)

typedef struct {
    u64 seed, first_trial;
    u64 end_step;
    u64 conversion_interval;  ///< 0 also if nothing can be converted
    u32 trials, slots, sites, convertible, events;
    u32 tests_corners;
    /// With this many firings in the log, trials pause. The log has room for one more step of every group.
    /// 0 turns logging off.
    u32 log_limit;
    u32 test_turns;  ///< 3, which the compiler must not know
} Launch;

/// Words of scratch memory that one group needs: four lists over the sites, two tables over the slots, and a
/// flag for each event.
SHARED_FUNCTION u64 scratch_words(Launch launch) {
    return 4 * (u64)launch.sites + 2 * (u64)launch.slots + launch.events;
}

END_SHARED_CODE

#endif
