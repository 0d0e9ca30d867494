#include "compute/io/file_sink.hpp"

#include <fmt/compile.h>
#include <fmt/format.h>
#include <unistd.h>

#include "compute/common/file.hpp"
#include "compute/io/csv.hpp"
#include "compute/io/npy.hpp"

namespace triptych {
namespace {

class FileWriter final : public ByteWriter {
public:
    explicit FileWriter(const std::filesystem::path& path) : file_(path) {}

    void write(std::span<const std::byte> bytes) override { file_.write(bytes); }
    void commit() override { file_.commit(); }

private:
    OutputFile file_;
};

/// Formats rows as CSV, and hands the text on in large pieces.
class CsvWriter : public TableWriter {
public:
    void end_row() final {
        text_[text_.size() - 1] = '\n';  // in place of the last cell's comma
        if (text_.size() >= std::size_t{1} << 16) flush();
    }

protected:
    virtual void put(std::string_view text) = 0;

    void flush() {
        put({text_.data(), text_.size()});
        text_.clear();
    }

private:
    void add_integer(std::int64_t value) final {
        const fmt::format_int digits(value);
        text_.append(digits.data(), digits.data() + digits.size());
        text_.push_back(',');
    }

    void add_real(std::optional<double> value) final {
        if (value) fmt::format_to(fmt::appender(text_), FMT_COMPILE("{}"), *value);
        text_.push_back(',');
    }

    void add_text(std::string_view value) final {
        if (value != last_text_) {
            last_text_ = value;
            last_field_ = csv_field(value);
        }
        text_.append(last_field_);
        text_.push_back(',');
    }

    fmt::memory_buffer text_;
    std::string last_text_;  // a long table often repeats a name from row to row
    std::string last_field_;
};

class WholeCsvFile final : public CsvWriter {
public:
    WholeCsvFile(const std::filesystem::path& path, const ColumnNames& columns) : file_(path) {
        add(columns).end_row();
    }

    void commit() override {
        flush();
        file_.commit();
    }

private:
    void put(std::string_view text) override { file_.write(text); }

    OutputFile file_;
};

class GrowingCsvFile final : public CsvWriter {
public:
    GrowingCsvFile(std::filesystem::path path, const ColumnNames& columns, std::uint64_t kept_length)
        : path_(std::move(path)), length_(kept_length) {
        if (kept_length != 0) cut_to(kept_length);
        file_.reset(std::fopen(path_.c_str(), kept_length != 0 ? "abe" : "wbe"));
        if (!file_) fail();
        if (kept_length != 0) return;
        add(columns).end_row();
        flush();
    }

    void commit() override { flush(); }
    [[nodiscard]] std::uint64_t length() const override { return length_; }
    void sync() const override {
        if (fsync(fileno(file_.get())) != 0) fail();
    }

private:
    void cut_to(std::uint64_t kept_length) const {
        std::error_code error;
        if (std::filesystem::file_size(path_, error) < kept_length || error) {
            throw InputError(
                SourceLocation(path_.string()),
                "this table is missing, or shorter than when the checkpoint was saved; put a copy of it "
                "back, or start afresh with --replace instead of --resume");
        }
        std::filesystem::resize_file(path_, kept_length);
    }

    void put(std::string_view text) override {
        if (std::fwrite(text.begin(), 1, text.size(), file_.get()) != text.size() ||
            std::fflush(file_.get()) != 0)
            fail();
        length_ += text.size();
    }

    [[noreturn]] void fail() const {
        throw std::runtime_error(
            fmt::format("cannot write '{}': {}", path_.string(), std::generic_category().message(errno)));
    }

    std::filesystem::path path_;
    std::uint64_t length_;
    std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_{nullptr, std::fclose};
};

}  // namespace

std::unique_ptr<TableWriter> FileSink::table(const std::string& name, const ColumnNames& columns) {
    return std::make_unique<WholeCsvFile>(path_for(name), columns);
}

std::unique_ptr<TableWriter> FileSink::growing_table(const std::string& name, const ColumnNames& columns,
                                                     std::uint64_t kept_length) {
    return std::make_unique<GrowingCsvFile>(path_for(name), columns, kept_length);
}

std::unique_ptr<ByteWriter> FileSink::array(const std::string& name, const ArrayFormat& format) {
    std::unique_ptr<ByteWriter> writer = document(name);
    writer->write_text(npy_header(format.dtype, format.shape));
    return writer;
}

std::unique_ptr<ByteWriter> FileSink::document(const std::string& name) {
    return std::make_unique<FileWriter>(path_for(name));
}

void FileSink::link(const std::string& name, const std::string& second_name) {
    const std::filesystem::path original = path_for(name);
    const std::filesystem::path copy = path_for(second_name);
    std::filesystem::remove(copy);
    std::error_code has_no_links;
    std::filesystem::create_hard_link(original, copy, has_no_links);
    if (has_no_links) write_file(copy, read_bytes(original, {}));
}

}  // namespace triptych
