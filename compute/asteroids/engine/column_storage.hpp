// The memory of the columns that model/columns.h lists, on the host and on a device.
#pragma once

#include <array>
#include <memory>
#include <span>
#include <vector>

#include "compute/asteroids/model/columns.h"
#include "compute/device/device.hpp"

namespace triptych::asteroids {

#define COLUMN_TABLE(Type, name) std::vector<Type> name##_;
#define COLUMN_WRITE(Type, name) name##_[id] = rows[id].name;
#define COLUMN_DATA(Type, name) name##_.data(),
#define COLUMN_VISIT(Type, name) visit(name##_);
#define COLUMN_SIZE(Type, name) sizeof(Type),

class HostColumns {
public:
    /// `rows` are those of the first ids. The others, up to `capacity`, are zero.
    HostColumns(std::span<const ColumnRow> rows, std::size_t capacity) {
        for_each_table([&](auto& table) { table.resize(capacity); });
        for (std::size_t id = 0; id < rows.size(); ++id) {
            FOR_EACH_COLUMN(COLUMN_WRITE)
        }
    }

    Columns pointers() { return {FOR_EACH_COLUMN(COLUMN_DATA)}; }

    /// Calls `visit` with each column's std::vector.
    template <typename Visit>
    void for_each_table(Visit visit) {
        FOR_EACH_COLUMN(COLUMN_VISIT)
    }

private:
    FOR_EACH_COLUMN(COLUMN_TABLE)
};

/// A buffer for each column, in the order of the kernels' parameters.
using DeviceColumns = std::array<std::unique_ptr<Buffer>, std::array{FOR_EACH_COLUMN(COLUMN_SIZE)}.size()>;

inline DeviceColumns upload_columns(Device& device, HostColumns columns) {
    DeviceColumns buffers;
    std::size_t column = 0;
    columns.for_each_table([&](const auto& table) { buffers.at(column++) = device.upload(table); });
    return buffers;
}

}  // namespace triptych::asteroids
