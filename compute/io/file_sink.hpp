// The sinks that write files: tables as CSV, and arrays as NumPy's .npy.
#pragma once

#include "compute/io/result_folder.hpp"
#include "compute/io/result_sink.hpp"

namespace triptych {

/// Writes into a folder that exists. Apart from growing tables, a file appears only once it is complete.
class FileSink : public ResultSink {
public:
    explicit FileSink(std::filesystem::path folder) : path_(std::move(folder)) {}

    std::unique_ptr<TableWriter> table(const std::string& name, const ColumnNames& columns) override;
    std::unique_ptr<TableWriter> growing_table(const std::string& name, const ColumnNames& columns,
                                               std::uint64_t kept_length) override;
    std::unique_ptr<ByteWriter> array(const std::string& name, const ArrayFormat& format) override;
    std::unique_ptr<ByteWriter> document(const std::string& name) override;
    void link(const std::string& name, const std::string& second_name) override;

private:
    virtual std::filesystem::path path_for(const std::string& name) { return path_ / name; }

    std::filesystem::path path_;
};

/// Writes into a run's folder, which is locked and keeps a record of its results.
class FolderSink final : public FileSink {
public:
    /// `usual_files` are the patterns that ResultFolder takes.
    FolderSink(const std::filesystem::path& path, std::vector<std::string> usual_files)
        : FileSink(path), folder_(path, std::move(usual_files)) {}

    ResultFolder* folder() override { return &folder_; }

private:
    std::filesystem::path path_for(const std::string& name) override { return folder_.file(name); }

    ResultFolder folder_;
};

}  // namespace triptych
