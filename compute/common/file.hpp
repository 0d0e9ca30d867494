// Reads input files, and writes output files so that a failure never harms an earlier one.
#pragma once

#include <cstdio>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>

#include "compute/common/error.hpp"

namespace triptych {

/// Decoded text, with the place to name in messages about it.
struct SourceText {
    std::string text;
    SourceLocation place;
};

/// `named_at` is where the user gave the path, which is the place to blame when it cannot be read.
std::string read_bytes(const std::filesystem::path& path, const SourceLocation& named_at);
SourceText read_text(const std::filesystem::path& path, const SourceLocation& named_at);

/// Throws InputError unless a file can be put at `path`, so that long work does not end with nowhere to go.
void require_folder_of(const std::filesystem::path& path);

/// Backs up the file at `path` under the first free name `path.~N~`, and returns that name. Returns an empty
/// path if there is nothing to lose.
std::filesystem::path keep_earlier_file(const std::filesystem::path& path);

/// A path beside `target` that replaces it on `commit`, and is removed otherwise. A failed or
/// interrupted write therefore never harms an earlier file. Where the file system allows, the file has no
/// name until then; elsewhere, what a killed process leaves is removed by the next that writes there.
///
/// A symbolic link stays, and its target is replaced. The new file gets the old one's group and permissions,
/// and one that is write-protected is refused.
class PendingPath {
public:
    explicit PendingPath(std::filesystem::path target);
    PendingPath(const PendingPath&) = delete;
    PendingPath& operator=(const PendingPath&) = delete;
    ~PendingPath();

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }
    [[nodiscard]] const std::filesystem::path& target() const { return target_; }
    void rename(std::filesystem::path target) { target_ = std::move(target); }
    void commit();

private:
    [[noreturn]] void fail(const std::string& cause) const;

    std::filesystem::path target_;
    std::filesystem::path temporary_;
    int descriptor_ = -1;
    std::filesystem::path path_;
};

/// A file that appears under its name only once it is complete.
class OutputFile {
public:
    explicit OutputFile(std::filesystem::path target);

    void write(std::string_view text) { write(std::as_bytes(std::span(text))); }
    void write(std::span<const std::byte> bytes);
    void commit();
    /// Changes the name that the file will get. The folder must stay the same.
    void rename(const std::filesystem::path& target) { path_.rename(target); }
    /// Commits and syncs, so that the file survives a power cut.
    void commit_durably();

private:
    [[noreturn]] void fail() const;

    PendingPath path_;
    std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
};

/// Writes a complete file through an OutputFile.
void write_file(const std::filesystem::path& path, std::string_view text);

}  // namespace triptych
