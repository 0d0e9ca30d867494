// The cache on disk for compiled kernels and measured speeds.
#pragma once

#include <filesystem>
#include <mutex>
#include <optional>

#include "compute/device/catalog.hpp"

namespace triptych {

/// A file in the user's cache folder, for what is slow to make and may be lost at any time. Only one
/// thread at a time holds an entry, so that two never make the same.
class CacheEntry {
public:
    /// `identity` is all that the contents depend on.
    CacheEntry(std::string_view folder, std::string_view identity);

    /// The cached contents. Nothing if the file is missing or damaged.
    [[nodiscard]] std::optional<std::string> read() const;
    /// Stores the contents. Failures are ignored: without a cache the next start is slower, and nothing
    /// worse.
    void write(std::string_view contents) const;

private:
    std::filesystem::path path_;
    std::scoped_lock<std::mutex> lock_;
};

/// Reports, for as long as it lives, that a built-in kernel file is being compiled.
class CompileNotice {
public:
    CompileNotice(const CompileReporter& report, std::string_view source, const DeviceInfo& device);
    CompileNotice(const CompileNotice&) = delete;
    CompileNotice& operator=(const CompileNotice&) = delete;
    ~CompileNotice() { report_(""); }

private:
    const CompileReporter& report_;
};

}  // namespace triptych
