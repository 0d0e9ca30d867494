// Lets the cpu engine keep tables that are never needed at once in the same memory.
#pragma once

#include <array>
#include <cstring>
#include <new>
#include <span>
#include <type_traits>
#include <vector>

namespace triptych::asteroids {

/// Memory that holds tables of different types, one after another.
class ReusedMemory {
public:
    /// Keeps the bytes that fit, and adds zeros. No table survives it.
    void resize(std::size_t bytes) {
        const std::size_t lines = (bytes + sizeof(CacheLine) - 1) / sizeof(CacheLine);
        lines_.reserve(lines);  // and no more
        lines_.resize(lines);
    }
    [[nodiscard]] std::span<std::byte> bytes() { return std::as_writable_bytes(std::span(lines_)); }

    /// Starts the life of `count` items that keep the bytes at `offset`, and ends that of whatever was there.
    /// This is C++23's `std::start_lifetime_as_array`: a move makes objects, and compilers leave out one onto
    /// itself.
    template <typename Item>
    Item* start_table(std::size_t count, std::size_t offset = 0) {
        static_assert(std::is_trivially_copyable_v<Item> && alignof(Item) <= alignof(CacheLine));
        std::byte* const start = bytes().data() + offset;
        return std::launder(static_cast<Item*>(std::memmove(start, start, count * sizeof(Item))));
    }

private:
    /// A Body fills one, and would otherwise lie in two.
    struct alignas(64) CacheLine {
        std::array<std::byte, 64> bytes;
    };

    std::vector<CacheLine> lines_;
};

}  // namespace triptych::asteroids
