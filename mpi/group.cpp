#include "mpi/group.hpp"

#include <mpi.h>

#include <algorithm>
#include <set>
#include <vector>

namespace triptych::mpi {
namespace {

unsigned ask(int (*question)(MPI_Comm, int*), MPI_Comm communicator) {
    int answer = 0;
    question(communicator, &answer);
    return static_cast<unsigned>(answer);
}

class Communicator final : public Group {
public:
    explicit Communicator(const Key& key) {
        int provided = 0;
        MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
        launched = ask(MPI_Comm_size, MPI_COMM_WORLD);
        std::vector<Key> keys(launched);
        MPI_Allgather(key.data(), sizeof key, MPI_CHAR, keys.data(), sizeof key, MPI_CHAR, MPI_COMM_WORLD);
        const auto first_with_key = static_cast<int>(std::ranges::find(keys, key) - keys.begin());
        MPI_Comm_split(MPI_COMM_WORLD, first_with_key, 0, &communicator_);
        count = ask(MPI_Comm_size, communicator_);
        own = ask(MPI_Comm_rank, communicator_);
        // Where every process has a run of its own, none should wait for another, or end with it.
        if (std::set(keys.begin(), keys.end()).size() == launched) leave();
    }

    void begin_barrier() override { MPI_Ibarrier(communicator_, &barrier_); }

    bool has_barrier_ended() override {
        int has_ended = 0;
        MPI_Test(&barrier_, &has_ended, MPI_STATUS_IGNORE);
        return has_ended != 0;
    }

    void leave() override {
        int has_left = 0;
        MPI_Finalized(&has_left);
        if (has_left == 0) MPI_Finalize();
    }

private:
    MPI_Comm communicator_ = MPI_COMM_NULL;
    MPI_Request barrier_ = MPI_REQUEST_NULL;
};

}  // namespace
}  // namespace triptych::mpi

void triptych_join_mpi(const triptych::mpi::Group::Key& key, std::unique_ptr<triptych::mpi::Group>& group) {
    group = std::make_unique<triptych::mpi::Communicator>(key);
}
