// What the worlds whose `run` keeps a checkpoint have in common.
#pragma once

#include "app/export/run_output.hpp"
#include "compute/common/error.hpp"

namespace triptych {

/// At most, whatever `--checkpoint-every` says.
constexpr double seconds_between_checkpoints = 600;

/// For a folder that has a checkpoint, when neither `--resume` nor `--replace` is given.
[[noreturn]] inline void refuse_folder_with_checkpoint(RunOutput& output) {
    output.folder.claim(true);  // a run that is still going is the greater news
    throw InputError(Place(output.folder.path().string()),
                     "the folder holds another run; add --resume to go on with it, or --replace to start "
                     "afresh, or choose another --out");
}

}  // namespace triptych
