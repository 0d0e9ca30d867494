#include "compute/device/kernel_cache.hpp"

#include <fmt/core.h>

#include <map>

#include "compute/common/file.hpp"
#include "compute/common/sha256.hpp"
#include "compute/common/xdg.hpp"

namespace triptych {
namespace {

/// A file starts with a digest of the rest, because drivers crash on damaged binaries.
std::string header_for(std::string_view contents) {
    return Sha256().add(contents).text() + "\n";
}

std::mutex& mutex_of(const std::filesystem::path& entry) {
    static std::mutex map_mutex;
    static std::map<std::filesystem::path, std::mutex> mutexes;
    const std::scoped_lock lock(map_mutex);
    return mutexes[entry];
}

}  // namespace

CacheEntry::CacheEntry(std::string_view folder, std::string_view identity)
    : path_(cache_folder() / folder / Sha256().add(identity).text()), lock_(mutex_of(path_)) {}

std::optional<std::string> CacheEntry::read() const {
    try {
        const std::string bytes = read_bytes(path_, {});
        std::string contents = bytes.substr(bytes.find('\n') + 1);
        if (bytes.starts_with(header_for(contents))) return contents;
        return std::nullopt;
    } catch (const InputError&) {
        return std::nullopt;
    }
}

void CacheEntry::write(std::string_view contents) const {
    try {
        std::filesystem::create_directories(path_.parent_path());
        write_file(path_, header_for(contents).append(contents));
    } catch (const std::runtime_error&) {
        return;
    }
}

CompileNotice::CompileNotice(const CompileReporter& report, std::string_view source, const DeviceInfo& device)
    : report_(report) {
    // The folder below `compute` says what the kernels are for.
    const std::string purpose = *++std::filesystem::path(source).begin();
    report_(fmt::format("Compiling the {} kernels for {}; this is done once", purpose, device.name));
}

}  // namespace triptych
