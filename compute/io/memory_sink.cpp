#include "compute/io/memory_sink.hpp"

#include <functional>
#include <limits>
#include <stdexcept>

namespace triptych {
namespace {

class StringWriter final : public ByteWriter {
public:
    explicit StringWriter(std::function<void(std::string)> deliver) : deliver_(std::move(deliver)) {}

    void write(std::span<const std::byte> bytes) override {
        bytes_.append(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    }
    void commit() override { deliver_(std::move(bytes_)); }

private:
    std::function<void(std::string)> deliver_;
    std::string bytes_;
};

MemorySink::Table empty_table(const ColumnNames& columns) {
    MemorySink::Table table;
    for (const std::string& name : columns) table.push_back({name});
    return table;
}

/// Appends to a table. The first row decides the type of each column.
class ColumnWriter final : public TableWriter {
public:
    /// Adds rows to `table` at once.
    explicit ColumnWriter(MemorySink::Table& table) : table_(table) {}
    /// Gathers the rows, and hands them over on `commit`.
    ColumnWriter(const ColumnNames& columns, std::function<void(MemorySink::Table)> deliver)
        : gathered_(empty_table(columns)), table_(gathered_), deliver_(std::move(deliver)) {}

    void end_row() override {
        if (column_ != table_.size())
            throw std::logic_error("a row has fewer cells than its table has columns");
        column_ = 0;
        is_first_row_ = false;
    }
    void commit() override {
        if (deliver_) deliver_(std::move(gathered_));
    }

private:
    template <typename Cell>
    void append(Cell value) {
        auto& cells = table_.at(column_++).cells;
        if (is_first_row_) cells.emplace<std::vector<Cell>>();
        std::get<std::vector<Cell>>(cells).push_back(std::move(value));
    }

    void add_integer(std::int64_t value) override { append(value); }
    void add_real(std::optional<double> value) override {
        append(value.value_or(std::numeric_limits<double>::quiet_NaN()));
    }
    void add_text(std::string_view value) override { append(std::string(value)); }

    MemorySink::Table gathered_;
    MemorySink::Table& table_;
    std::function<void(MemorySink::Table)> deliver_;
    std::size_t column_ = 0;
    bool is_first_row_ = true;
};

}  // namespace

std::unique_ptr<TableWriter> MemorySink::table(const std::string& name, const ColumnNames& columns) {
    return std::make_unique<ColumnWriter>(
        columns, [this, name](Table gathered) { results_.tables[name] = std::move(gathered); });
}

std::unique_ptr<TableWriter> MemorySink::growing_table(const std::string& name, const ColumnNames& columns,
                                                       std::uint64_t /*kept_length*/) {
    return std::make_unique<ColumnWriter>(results_.tables[name] = empty_table(columns));
}

std::unique_ptr<ByteWriter> MemorySink::array(const std::string& name, const ArrayFormat& format) {
    return std::make_unique<StringWriter>(
        [this, name, format](std::string bytes) { results_.arrays[name] = {format, std::move(bytes)}; });
}

std::unique_ptr<ByteWriter> MemorySink::document(const std::string& name) {
    return std::make_unique<StringWriter>(
        [this, name](std::string bytes) { results_.documents[name] = std::move(bytes); });
}

void MemorySink::link(const std::string& name, const std::string& second_name) {
    results_.documents[second_name] = results_.documents.at(name);
}

}  // namespace triptych
