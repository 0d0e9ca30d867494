// The cpu engine's loops of a soft substep.
#pragma once

#include <vector>

#include "compute/asteroids/engine/soft/pressing.h"

namespace triptych::asteroids {

/// What a contact adds to a body that belongs to another thread.
struct ForeignSums {
    ContactSums sums;
    u32 index;
};

/// A contact's place in its part's list, and its owner's index.
struct ListedPair {
    u32 contact, owner;
};

/// The bodies `begin` .. `end - 1`, which one thread takes, and the contacts that they own.
struct alignas(64) SoftPart {
    u32 begin = 0, end = 0;
    u32 listed = 0;  ///< `contacts` may be longer
    u32 active = 0;  ///< so many of the first pairs have touched in this span
    std::vector<SoftContact> contacts;
    std::vector<ListedPair> pairs;
    std::vector<ForeignSums> foreign;
    std::vector<Virial> virials;  ///< for each body, in a shearing box
};

/// Functions that are compiled for the best instruction set that the processor has. Their SoftBuffers have
/// the part's contacts.
struct SoftPasses {
    /// Lists the contacts and starts the Grains.
    Demands (*list)(const StepBuffers& buffers, SoftBuffers soft, SoftPart& part);
    /// Presses the contacts, and adds to the sums of the part's bodies. What is for others goes to `foreign`.
    void (*press)(const StepBuffers& buffers, const SoftBuffers& soft, u32 pass, SoftPart& part);
    void (*move)(const StepBuffers& buffers, const SoftBuffers& soft, u32 pass, bool is_last,
                 const SoftPart& part);
    /// Closes the Grains, and keeps the histories.
    Demands (*close)(const StepBuffers& buffers, const SoftBuffers& soft, const SoftPart& part);
};

SoftPasses best_soft_passes();

}  // namespace triptych::asteroids
