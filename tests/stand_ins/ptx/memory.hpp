#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "tests/stand_ins/gl_access.hpp"
#include "tests/stand_ins/ptx/thread.h"
#include "tests/stand_ins/referee.hpp"

namespace triptych::stand_in::ptx {

/// A GPU's address space. Each allocation is a region of its own, far from the others, and no address is
/// given twice.
class Memory {
public:
    /// Allocates a region, which holds garbage at first.
    std::uint64_t allocate(std::size_t bytes) {
        const std::uint64_t address = regions_.size() << PTX_OFFSET_BITS;
        require(address != 0, "the addresses are used up");
        regions_.push_back({allocations_.try_emplace(address, bytes, garbage).first->second.data(), bytes});
        return address;
    }

    void release(std::uint64_t address) {
        allocations_.erase(address);
        regions_[address >> PTX_OFFSET_BITS] = {};
    }

    /// The start of the allocation that an address is meant for.
    static std::uint64_t start_of(std::uint64_t address) {
        return address >> PTX_OFFSET_BITS << PTX_OFFSET_BITS;
    }

    /// Whether a number lies in an allocation, or is the start of one that was released.
    [[nodiscard]] bool is_address(std::uint64_t number) const {
        const std::uint64_t region = number >> PTX_OFFSET_BITS;
        return region >= first_allocation && region < regions_.size() &&
               (number == start_of(number) || number - start_of(number) < regions_[region].bytes);
    }

    std::span<std::byte> bytes_at(std::uint64_t address, std::size_t count) {
        const auto found = allocations_.find(start_of(address));
        require(found != allocations_.end() && address - found->first + count <= found->second.size(),
                "device memory was used that is not allocated or mapped");
        return std::span(found->second).subspan(address - found->first, count);
    }

    /// Those below the allocations are for a launch to fill in.
    std::span<PtxRegion> regions() { return regions_; }

private:
    /// No round number, so that a kernel's other arguments do not look like addresses.
    static constexpr std::size_t first_allocation = 0x1357;

    std::vector<PtxRegion> regions_{first_allocation};
    std::map<std::uint64_t, std::vector<std::byte>> allocations_;
};

}  // namespace triptych::stand_in::ptx
