// What the worlds whose `run` keeps a checkpoint have in common.
#pragma once

#include "compute/common/error.hpp"
#include "compute/run/run_output.hpp"

namespace triptych {

/// At most, whatever `--checkpoint-every` says.
constexpr double seconds_between_checkpoints = 600;

/// Whether the run goes on from a checkpoint. Throws InputError if there is one, and neither `--resume` nor
/// `--replace` is given.
inline bool goes_on(const RunOutput& output, bool has_checkpoint) {
    if (has_checkpoint && !output.wants.resume && !output.replaces)
        throw InputError(SourceLocation(output.folder.path().string()),
                         "the folder holds another run; add --resume to go on with it, or --replace to start "
                         "afresh, or choose another --out");
    return has_checkpoint && output.wants.resume;
}

}  // namespace triptych
