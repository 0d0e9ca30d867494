// What the host tells the circuit kernels about one launch.
#ifndef TRIPTYCH_CIRCUIT_KERNEL_PARAMETERS_H
#define TRIPTYCH_CIRCUIT_KERNEL_PARAMETERS_H

#include "compute/circuit/engine/tables.h"

BEGIN_SHARED_CODE(circuit)

typedef struct {
    u64 seed, first_trial;
    u64 end_step;
    u64 conversion_interval;  ///< 0 also if nothing can be converted
    u32 trials, slots, sites, convertible, events;
    u32 rules, tests_corners, stop_slot;
    u32 threshold_stride;  ///< from one trial's thresholds to the next's; 0 if they share them
    u32 padding;
    /// With this many firings in the log, trials pause. The log has room for one more step of every group.
    /// 0 turns logging off.
    u32 log_limit;
    u32 test_iterations;  ///< the length of the loop in `check_loops`: 3, which the compiler must not know
} KernelParameters;

/// The capacity of a scratch list, which holds either sites or slots.
SHARED_FUNCTION u64 list_words(KernelParameters parameters) {
    return parameters.sites > parameters.slots ? parameters.sites : parameters.slots;
}

/// Words of scratch memory that one group needs: three lists, a word and a byte for each slot, and a word for
/// each event and rule.
SHARED_FUNCTION u64 scratch_words(KernelParameters parameters) {
    return 3 * list_words(parameters) + parameters.slots + (parameters.slots + 3) / 4 + parameters.events +
           parameters.rules;
}

END_SHARED_CODE

#endif
