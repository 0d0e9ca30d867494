#include "app/export/result_folder.hpp"

#include <fcntl.h>
#include <fnmatch.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>

#include "compute/common/error.hpp"

namespace triptych {
namespace {

/// PyBCA locks its history folders under this name too.
constexpr std::string_view lock_name = ".writer.lock";

void make_folder(const std::filesystem::path& path) {
    std::error_code error;
    std::filesystem::create_directories(path, error);
    if (error)
        throw InputError(Place("--out"),
                         "cannot make the folder '" + path.string() + "': " + error.message());
}

void find_matches(const std::filesystem::path& folder, std::string_view pattern,
                  std::vector<std::filesystem::path>& found) {
    const std::size_t slash = pattern.find('/');
    const std::string first(pattern.substr(0, slash));
    std::error_code ignored;
    for (const auto& entry : std::filesystem::directory_iterator(folder, ignored)) {
        if (fnmatch(first.c_str(), entry.path().filename().c_str(), 0) != 0) continue;
        if (slash != std::string_view::npos) {
            find_matches(entry.path(), pattern.substr(slash + 1), found);
        } else if (!entry.is_directory(ignored)) {
            found.push_back(entry.path());
        }
    }
}

}  // namespace

ResultFolder::ResultFolder(std::filesystem::path path, std::vector<std::string> patterns)
    : path_(std::move(path)), patterns_(std::move(patterns)) {
    patterns_.emplace_back("summary.json");
}

ResultFolder::~ResultFolder() {
    if (lock_ < 0) return;
    unlink((path_ / lock_name).c_str());
    close(lock_);
}

void ResultFolder::lock() {
    const std::filesystem::path name = path_ / lock_name;
    while (lock_ < 0) {
        const int file = open(name.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
        if (file < 0) {
            const std::string cause = std::generic_category().message(errno);
            throw InputError(Place("--out"),
                             "cannot write into the folder '" + path_.string() + "': " + cause);
        }
        // Some network file systems have no locks at all, and that must not stop a run.
        if (flock(file, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
            close(file);
            throw InputError(Place(path_.string()),
                             "another run is writing into this folder; wait for it, or choose another --out");
        }
        struct stat status{};
        if (fstat(file, &status) == 0 && status.st_nlink == 0) {
            close(file);  // the run before removed it meanwhile
        } else {
            lock_ = file;
        }
    }
}

void ResultFolder::claim(bool may_overwrite) {
    if (is_claimed_) return;
    make_folder(path_);
    lock();
    if (const auto found = may_overwrite ? std::vector<std::filesystem::path>() : results(); !found.empty()) {
        throw InputError(Place(path_.string()),
                         "the folder holds other results, such as " +
                             found.back().lexically_relative(path_).string() +
                             "; add --replace to replace them, or choose another --out");
    }
    is_claimed_ = true;
}

std::filesystem::path ResultFolder::file(const std::filesystem::path& name) {
    make_folder((path_ / name).parent_path());
    return *written_.insert(path_ / name).first;
}

void ResultFolder::remove_stale() {
    for (const std::filesystem::path& result : results()) {
        if (written_.contains(result)) continue;
        std::filesystem::remove(result);
        for (auto folder = result.lexically_relative(path_).parent_path(); !folder.empty();
             folder = folder.parent_path())
            rmdir((path_ / folder).c_str());  // only if it is empty
    }
}

bool ResultFolder::has_result(const std::filesystem::path& file) const {
    return std::ranges::any_of(results(), [&](const std::filesystem::path& result) {
        std::error_code ignored;
        return std::filesystem::equivalent(result, file, ignored);
    });
}

std::vector<std::filesystem::path> ResultFolder::results() const {
    std::vector<std::filesystem::path> found;
    for (const std::string_view pattern : patterns_) find_matches(path_, pattern, found);
    return found;
}

}  // namespace triptych
