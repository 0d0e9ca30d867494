// Lets the cpu engine keep tables that are never needed at once in the same memory.
#pragma once

#include <cstring>
#include <new>
#include <type_traits>
#include <vector>

namespace triptych::asteroids {

/// Memory that holds tables of different types, one after another.
class ReusedMemory {
public:
    /// Keeps the bytes that fit, and adds zeros. No table survives it.
    void resize(std::size_t bytes) {
        bytes_.reserve(bytes);  // and no more
        bytes_.resize(bytes);
    }
    [[nodiscard]] std::vector<std::byte>& bytes() { return bytes_; }

    /// Starts the life of `count` items that keep the bytes at `offset`, and ends that of whatever was there.
    /// This is C++23's `std::start_lifetime_as_array`: a move makes objects, and compilers leave out one onto
    /// itself.
    template <typename Item>
    Item* start_table(std::size_t count, std::size_t offset = 0) {
        static_assert(std::is_trivially_copyable_v<Item> &&
                      alignof(Item) <= __STDCPP_DEFAULT_NEW_ALIGNMENT__);
        std::byte* const start = bytes_.data() + offset;
        return std::launder(static_cast<Item*>(std::memmove(start, start, count * sizeof(Item))));
    }

private:
    std::vector<std::byte> bytes_;
};

}  // namespace triptych::asteroids
