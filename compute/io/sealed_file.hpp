// The files of a checkpoint: a line that names their kind and format, binary little-endian contents, and the
// SHA-256 of all that, as 64 hexadecimal digits.
#pragma once

#include <fstream>
#include <vector>

#include "compute/common/file.hpp"
#include "compute/common/sha256.hpp"

namespace triptych {

constexpr int checkpoint_format = 1;

/// Writes a file of a checkpoint, and computes its digest on the way.
class SealedWriter {
public:
    SealedWriter(const std::filesystem::path& path, std::string_view kind);

    template <typename T>
    void write(std::span<T> values) {
        digest_.add(std::as_bytes(values));
        file_.write(std::as_bytes(values));
    }
    void write_number(std::uint64_t number) { write(std::span(&number, 1)); }
    /// Writes a list's length, and then its items.
    template <typename T>
    void write_list(const std::vector<T>& values) {
        write_number(values.size());
        write(std::span(values));
    }

    void rename(const std::filesystem::path& path) { file_.rename(path); }
    /// Appends the digest, and gives the file its name. Until then the file does not exist.
    void commit();

private:
    OutputFile file_;
    Sha256 digest_;
};

/// Reads a file of a checkpoint. Failures throw InputError.
class SealedReader {
public:
    SealedReader(const std::filesystem::path& path, std::string_view kind);

    /// Reads the whole file, and checks its digest.
    void verify();

    template <typename T>
    void read(std::span<T> values) {
        if (!file_.read(reinterpret_cast<char*>(values.data()),
                        static_cast<std::streamsize>(values.size_bytes())))
            refuse();
    }
    std::uint64_t read_number();
    template <typename T>
    std::vector<T> read_list() {
        const std::uint64_t length = read_number();
        if (length > size_ / sizeof(T)) refuse();
        std::vector<T> values(length);
        read(std::span(values));
        return values;
    }

    template <typename T>
    void skip(std::uint64_t count) {
        if (count > size_ / sizeof(T)) refuse();
        go_to(position() + count * sizeof(T));
    }

    [[nodiscard]] std::uint64_t position() { return static_cast<std::uint64_t>(file_.tellg()); }
    /// Whether only the digest is left.
    [[nodiscard]] bool is_at_end();
    void go_to(std::uint64_t position) { file_.seekg(static_cast<std::streamoff>(position)); }
    [[noreturn]] void refuse() const;

private:
    std::filesystem::path path_;
    std::ifstream file_;
    std::uint64_t size_ = 0;
};

}  // namespace triptych
