// The sink that keeps a run's results in memory, and touches no file.
#pragma once

#include <map>
#include <variant>

#include "compute/io/result_sink.hpp"

namespace triptych {

class MemorySink final : public ResultSink {
public:
    struct Column {
        std::string name;
        /// A blank is NaN, and a table with no rows has columns of reals.
        std::variant<std::vector<double>, std::vector<std::int64_t>, std::vector<std::string>> cells{};
    };
    using Table = std::vector<Column>;

    struct Array {
        ArrayFormat format;
        std::string bytes{};
    };

    /// The committed results, by the names that their files would have.
    struct Results {
        std::map<std::string, Table> tables;
        std::map<std::string, Array> arrays;
        std::map<std::string, std::string> documents;
    };

    [[nodiscard]] Results& results() { return results_; }

    std::unique_ptr<TableWriter> table(const std::string& name, const ColumnNames& columns) override;
    std::unique_ptr<TableWriter> growing_table(const std::string& name, const ColumnNames& columns,
                                               std::uint64_t kept_length) override;
    std::unique_ptr<ByteWriter> array(const std::string& name, const ArrayFormat& format) override;
    std::unique_ptr<ByteWriter> document(const std::string& name) override;
    void link(const std::string& name, const std::string& second_name) override;

private:
    Results results_;
};

}  // namespace triptych
