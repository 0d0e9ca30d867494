// What the program asks of MPI. It is a library of its own for each MPI, since their binary interfaces
// differ.
#pragma once

#include <array>
#include <memory>

namespace triptych::mpi {

/// Those of a launcher's processes that work on one run. Failures end all processes, as is MPI's default.
class Group {
public:
    /// Tells one run from another.
    using Key = std::array<char, 64>;

    Group() = default;
    Group(const Group&) = delete;
    Group& operator=(const Group&) = delete;
    virtual ~Group() = default;

    virtual void begin_barrier() = 0;
    /// Whether every process of the group has begun it.
    virtual bool has_barrier_ended() = 0;
    /// Leaves MPI. A process that ends without this makes the launcher end the others.
    virtual void leave() = 0;

    unsigned launched = 1;  ///< the processes of all groups
    unsigned count = 1;
    unsigned own = 0;
};

}  // namespace triptych::mpi

/// Starts MPI, and makes the group of the processes that give the same key. The library exports only this.
extern "C" [[gnu::visibility("default")]] void triptych_join_mpi(
    const triptych::mpi::Group::Key& key, std::unique_ptr<triptych::mpi::Group>& group);
