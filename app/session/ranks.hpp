#pragma once

#include <memory>

namespace triptych {

/// The processes that an MPI launcher started together, or else just this one. Open MPI's library is opened
/// only under a launcher, so neither building nor running needs it.
///
/// A process that fails leaves without `finish`, and the launcher then ends the others.
class Ranks {
public:
    Ranks();
    Ranks(const Ranks&) = delete;
    Ranks& operator=(const Ranks&) = delete;
    ~Ranks();

    [[nodiscard]] unsigned count() const { return count_; }
    [[nodiscard]] unsigned own() const { return own_; }
    /// Among those on this machine.
    [[nodiscard]] unsigned local() const { return local_; }

    /// Returns once every rank has called it, or false after `seconds`. No call may follow a false.
    bool meet(double seconds = 1e30);
    /// The last meeting, after which each is on its own.
    void finish();

private:
    struct Mpi;

    std::unique_ptr<Mpi> mpi_;
    unsigned count_ = 1;
    unsigned own_ = 0;
    unsigned local_ = 0;
};

}  // namespace triptych
