#include "compute/run/ranks.hpp"

#include <fmt/core.h>

#include <cstdlib>
#include <thread>
#include <utility>

#include "compute/common/error.hpp"
#include "compute/common/sha256.hpp"
#include "compute/common/shared_library.hpp"
#include "compute/common/stopwatch.hpp"
#include "compute/common/text.hpp"

namespace triptych {
namespace {

/// The number in an environment variable, or 0 if that is not set.
std::int64_t number_in(const char* variable) {
    const char* text = std::getenv(variable);
    return text != nullptr ? parse_integer(text).value_or(0) : 0;
}

unsigned local_rank() {
    for (const char* variable : {"OMPI_COMM_WORLD_LOCAL_RANK", "MPI_LOCALRANKID", "SLURM_LOCALID"}) {
        if (std::getenv(variable) != nullptr) return static_cast<unsigned>(number_in(variable));
    }
    return 0;
}

struct Launcher {
    std::int64_t processes = 1;
    const char* mpi = "";  ///< The MPI whose protocol the launcher speaks.
    const char* package = "";
    bool is_slurm = false;
};

/// Slurm speaks PMIx, as Open MPI does; or PMI, as MPICH does; or neither, and then each task is on its own.
Launcher find_launcher() {
    if (const std::int64_t count = number_in("OMPI_COMM_WORLD_SIZE"))
        return {count, "openmpi", "libopenmpi-dev"};
    const std::int64_t tasks = number_in("SLURM_STEP_NUM_TASKS");
    const bool is_hydra = std::getenv("MPI_LOCALNRANKS") != nullptr;
    if (const std::int64_t count = number_in("PMI_SIZE"))
        return {count, "mpich", "libmpich-dev", tasks > 0 && !is_hydra};
    if (std::getenv("PMIX_RANK") != nullptr) return {tasks, "openmpi", "libopenmpi-dev", true};
    return {};
}

/// Opens the module for the launcher's MPI. Returns null, after a warning, for a Slurm task that must do
/// without it.
decltype(&triptych_join_mpi) load_part(const Launcher& launcher, RunContext& context) {
    try {
        const SharedLibrary library(fmt::format("libtriptych-{}.so", launcher.mpi).c_str(), RTLD_GLOBAL);
        if (!library.is_open())
            throw DeviceError(
                fmt::format("this program was built without {}; install {} and run ./start.sh again",
                            launcher.mpi, launcher.package));
        decltype(&triptych_join_mpi) join = nullptr;
        library.bind(join, "triptych_join_mpi");
        return join;
    } catch (const DeviceError& error) {
        // A cluster may offer MPI to every job, whether that needs it or not.
        if (!launcher.is_slurm) throw;
        context.warn(
            fmt::format("Each task runs on its own, and needs its own --out, since {}.", error.what()));
        return nullptr;
    }
}

}  // namespace

Ranks::Ranks() : local_(local_rank()) {}

Ranks::Ranks(const std::filesystem::path& folder, RunContext& context) : Ranks() {
    const Launcher launcher = find_launcher();
    const auto join = launcher.processes > 1 ? load_part(launcher, context) : nullptr;
    if (join == nullptr) return;
    mpi::Group::Key key{};
    Sha256().add((weakly_canonical(absolute(folder)) / "").string()).text().copy(key.data(), key.size());
    join(key, group_);
    if (group_->launched != launcher.processes)
        throw std::runtime_error(fmt::format(
            "the launcher's processes did not find each other through {}; start them with its own mpiexec",
            launcher.mpi));
}

bool Ranks::meet(double seconds) {
    if (count() == 1) return true;
    // MPI_Barrier would spin, and take a core from a rank that is still working.
    group_->begin_barrier();
    for (const Stopwatch watch; watch.seconds() < seconds;
         std::this_thread::sleep_for(std::chrono::milliseconds(2))) {
        if (group_->has_barrier_ended()) return true;
    }
    return false;
}

void Ranks::finish() {
    if (!group_ || std::exchange(has_finished_, true)) return;
    meet();
    group_->leave();
}

}  // namespace triptych
