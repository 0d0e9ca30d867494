#pragma once

#include <memory>

#include "compute/language/front/types.hpp"
#include "compute/language/ir/operators.hpp"

namespace triptych::language {

/// Where a value of the language lives, or a part of one.
struct Storage {
    enum class Kind : std::uint8_t {
        row,     ///< it never changes
        slots,   ///< from `offset` on
        memory,  ///< an array or a buffer for each scalar type; `offset` and `shift` add up to the index
    };

    Kind kind = Kind::row;
    std::shared_ptr<const Row> row{};
    std::array<std::size_t, scalar_names.size()> memories{};
    std::size_t offset = 0;
    std::optional<Value> shift{};
    std::optional<Value> is_in_range{};  ///< if not, reads give zeros and writes are dropped
};

/// Reads, writes and indexes storage.
class StorageBuilder {
public:
    explicit StorageBuilder(Builder& builder) : builder_(builder) {}

    static Storage hold(Row row) { return {Storage::Kind::row, std::make_shared<const Row>(std::move(row))}; }
    Storage put_in_slots(const Row& row);
    /// Constants that are never written become a table, which costs nothing at run time.
    Storage put_in_memory(const Row& row, std::string_view name, bool is_written);

    /// A buffer's row is its memory's number, and then its length.
    [[nodiscard]] Storage element(Storage owner, const Type& owner_type, Value index);
    Row read(const Storage& storage, const Type& type);
    void write(const Storage& storage, const Row& row);

    /// In scalars, of all arrays so far.
    [[nodiscard]] std::size_t array_space() const { return array_space_; }

private:
    Value address(const Storage& storage, std::size_t leaf);

    Builder& builder_;
    std::map<Row, Storage> tables_;
    std::size_t array_space_ = 0;
};

}  // namespace triptych::language
