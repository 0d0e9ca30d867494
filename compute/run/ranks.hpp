// Lets the processes of an MPI launcher share a batch run.
#pragma once

#include <filesystem>

#include "compute/common/run_context.hpp"
#include "mpi/group.hpp"

namespace triptych {

/// The processes that a launcher started with the same result folder, or else just this one. MPI is loaded
/// only under a launcher.
///
/// A process that fails leaves without `finish`, and the launcher then ends the others.
class Ranks {
public:
    /// A process that is alone. It leaves MPI untouched, which a process can start only once.
    Ranks();
    /// Joins the launcher's other processes that write into `folder`, if there are any.
    Ranks(const std::filesystem::path& folder, RunContext& context);

    [[nodiscard]] unsigned count() const { return group_ ? group_->count : 1; }
    [[nodiscard]] unsigned own() const { return group_ ? group_->own : 0; }
    /// This process's number among all of the launcher's processes on this machine.
    [[nodiscard]] unsigned local() const { return local_; }

    /// Returns once every rank has called it, or false after `seconds`. No call may follow a false.
    bool meet(double seconds = 1e30);
    /// Meets the other ranks for the last time, after which each is on its own. Further calls do nothing.
    void finish();

private:
    std::unique_ptr<mpi::Group> group_;
    unsigned local_ = 0;
    bool has_finished_ = false;
};

}  // namespace triptych
