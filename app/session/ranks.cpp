#include "app/session/ranks.hpp"

#include <cstdlib>
#include <thread>

#include "compute/common/shared_library.hpp"
#include "compute/common/stopwatch.hpp"
#include "compute/common/text.hpp"

namespace triptych {
namespace {

std::optional<std::int64_t> launcher_number(const char* of_mpirun, const char* of_slurm) {
    const char* text = std::getenv(of_mpirun);
    if (text == nullptr) text = std::getenv(of_slurm);
    return text != nullptr ? parse_integer(text) : std::nullopt;
}

void check_mpi(int status) {
    if (status != 0) throw std::runtime_error("MPI failed with error " + std::to_string(status));
}

}  // namespace

/// The binary interface of Open MPI 3 to 5, whose handles are pointers.
struct Ranks::Mpi {
    Mpi() {
        const SharedLibrary library("libmpi.so.40", RTLD_GLOBAL);
        if (!library.is_open())
            throw std::runtime_error(
                "running under a launcher needs Open MPI's libmpi.so.40, which was not found");
        library.bind(world, "ompi_mpi_comm_world");
        library.bind(init, "MPI_Init_thread");
        library.bind(size, "MPI_Comm_size");
        library.bind(rank, "MPI_Comm_rank");
        library.bind(begin_barrier, "MPI_Ibarrier");
        library.bind(test, "MPI_Test");
        library.bind(finalize, "MPI_Finalize");
    }

    void* world = nullptr;
    int (*init)(int*, char***, int, int*) = nullptr;
    int (*size)(void*, int*) = nullptr;
    int (*rank)(void*, int*) = nullptr;
    int (*begin_barrier)(void*, void**) = nullptr;
    int (*test)(void**, int*, void*) = nullptr;
    int (*finalize)() = nullptr;
};

Ranks::Ranks() {
    const std::int64_t launched = launcher_number("OMPI_COMM_WORLD_SIZE", "SLURM_STEP_NUM_TASKS").value_or(1);
    if (launched <= 1) return;
    mpi_ = std::make_unique<Mpi>();
    constexpr int only_this_thread_calls = 1;
    int provided = 0;
    int count = 0;
    int own = 0;
    check_mpi(mpi_->init(nullptr, nullptr, only_this_thread_calls, &provided));
    check_mpi(mpi_->size(mpi_->world, &count));
    check_mpi(mpi_->rank(mpi_->world, &own));
    if (count != launched)
        throw std::runtime_error(
            "the launcher's processes did not find each other; start them with mpirun, or srun --mpi=pmix");
    count_ = static_cast<unsigned>(count);
    own_ = static_cast<unsigned>(own);
    local_ =
        static_cast<unsigned>(launcher_number("OMPI_COMM_WORLD_LOCAL_RANK", "SLURM_LOCALID").value_or(0));
}

Ranks::~Ranks() = default;

bool Ranks::meet(double seconds) {
    if (!mpi_) return true;
    // MPI_Barrier would spin, and take a core from a rank that is still working.
    void* request = nullptr;
    check_mpi(mpi_->begin_barrier(mpi_->world, &request));
    for (const Stopwatch watch; watch.seconds() < seconds;
         std::this_thread::sleep_for(std::chrono::milliseconds(2))) {
        int is_done = 0;
        check_mpi(mpi_->test(&request, &is_done, nullptr));
        if (is_done != 0) return true;
    }
    return false;
}

void Ranks::finish() {
    meet();
    if (mpi_) check_mpi(mpi_->finalize());
    mpi_.reset();
}

}  // namespace triptych
