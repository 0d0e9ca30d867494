// Where a run puts its results: tables, arrays and other documents, each under the name of its file.
#pragma once

#include <concepts>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace triptych {

class ResultFolder;

/// Takes the bytes of one result. The result exists only after `commit`.
class ByteWriter {
public:
    ByteWriter() = default;
    ByteWriter(const ByteWriter&) = delete;
    ByteWriter& operator=(const ByteWriter&) = delete;
    virtual ~ByteWriter() = default;

    virtual void write(std::span<const std::byte> bytes) = 0;
    void write_text(std::string_view text) { write(std::as_bytes(std::span(text))); }
    virtual void commit() = 0;
};

/// Takes the cells of one table, row by row. A column holds integers, reals or text throughout.
class TableWriter {
public:
    TableWriter() = default;
    TableWriter(const TableWriter&) = delete;
    TableWriter& operator=(const TableWriter&) = delete;
    virtual ~TableWriter() = default;

    /// Adds cells to the present row. An array gives one cell for each item, and an empty optional a blank.
    template <typename... Values>
    TableWriter& add(const Values&... values) {
        (add_one(values), ...);
        return *this;
    }
    virtual void end_row() = 0;
    /// Makes the rows so far visible. Only a growing table takes more rows afterwards.
    virtual void commit() = 0;

    /// For a growing table in a file: the bytes that are committed, which a checkpoint notes.
    [[nodiscard]] virtual std::uint64_t length() const { return 0; }
    /// For a growing table in a file: returns once the committed rows are on the disk. Any thread may call
    /// it.
    virtual void sync() const {}

protected:
    virtual void add_integer(std::int64_t value) = 0;
    virtual void add_real(std::optional<double> value) = 0;
    virtual void add_text(std::string_view value) = 0;

private:
    template <typename Value>
    void add_one(const Value& value) {
        if constexpr (std::integral<Value>) {
            add_integer(static_cast<std::int64_t>(value));
        } else if constexpr (std::convertible_to<Value, std::optional<double>>) {
            add_real(value);
        } else if constexpr (std::convertible_to<Value, std::string_view>) {
            add_text(value);
        } else {
            for (const auto& item : value) add_one(item);
        }
    }
};

using ColumnNames = std::vector<std::string>;

/// The type and shape of an array in C order.
struct ArrayFormat {
    std::string dtype;  ///< NumPy's name for the type, such as `<u4`
    std::vector<std::size_t> shape;
};

/// Makes the writers for a run's results. It must outlive them.
class ResultSink {
public:
    ResultSink() = default;
    ResultSink(const ResultSink&) = delete;
    ResultSink& operator=(const ResultSink&) = delete;
    virtual ~ResultSink() = default;

    virtual std::unique_ptr<TableWriter> table(const std::string& name, const ColumnNames& columns) = 0;
    /// A table that can be read while the run goes on. A resumed run keeps its first `kept_length` bytes;
    /// InputError is thrown if it has fewer.
    virtual std::unique_ptr<TableWriter> growing_table(const std::string& name, const ColumnNames& columns,
                                                       std::uint64_t kept_length) = 0;
    virtual std::unique_ptr<ByteWriter> array(const std::string& name, const ArrayFormat& format) = 0;
    /// A result in a format of its own, such as SVG.
    virtual std::unique_ptr<ByteWriter> document(const std::string& name) = 0;
    /// Gives a committed document a second name.
    virtual void link(const std::string& name, const std::string& second_name) = 0;

    /// The run's folder, which is what checkpoints and resuming need. Null for other sinks.
    virtual ResultFolder* folder() { return nullptr; }

    void write_document(const std::string& name, std::string_view text) {
        const std::unique_ptr<ByteWriter> writer = document(name);
        writer->write_text(text);
        writer->commit();
    }
};

}  // namespace triptych
