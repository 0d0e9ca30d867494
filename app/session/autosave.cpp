#include "app/session/autosave.hpp"

#include <fcntl.h>
#include <fmt/chrono.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <utility>

#include "compute/common/file.hpp"
#include "compute/common/user_folders.hpp"

namespace triptych {
namespace {

std::filesystem::path autosave_folder() {
    return data_folder() / "recovery";
}

/// The lock is a file of its own, since each write replaces the autosave.
std::filesystem::path lock_path_of(std::filesystem::path file) {
    return file.replace_extension(".lock");
}

bool is_in_use(const std::filesystem::path& file) {
    const int descriptor = open(lock_path_of(file).c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0) return false;
    const bool is_held = flock(descriptor, LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    close(descriptor);
    return is_held;
}

}  // namespace

std::filesystem::path Autosave::unused_path(std::string_view title) {
    std::string name = fmt::format("{:.40}", title);  // fmt cuts between characters, not bytes
    std::ranges::replace_if(
        name, [](unsigned char byte) { return byte < 0x80 && std::isalnum(byte) == 0; }, '-');
    name += fmt::format(" {:%F %H.%M.%S} {}", fmt::localtime(std::time(nullptr)), getpid());
    std::error_code ignored;
    while (std::filesystem::exists(autosave_folder() / (name + ".yaml"), ignored)) name += '+';
    return autosave_folder() / (name + ".yaml");
}

std::vector<std::filesystem::path> Autosave::orphans() {
    std::vector<std::filesystem::path> found;
    std::error_code error;
    std::error_code ignored;
    for (std::filesystem::directory_iterator entry(autosave_folder(), error), end; !error && entry != end;
         entry.increment(error)) {
        if (entry->path().extension() == ".yaml" && entry->is_regular_file(ignored) && !is_in_use(*entry))
            found.push_back(*entry);
    }
    std::ranges::sort(found, std::greater(),
                      [&](const std::filesystem::path& file) { return last_write_time(file, ignored); });
    return found;
}

bool Autosave::is_autosave(const std::filesystem::path& file) {
    std::error_code ignored;
    return std::filesystem::equivalent(file.parent_path(), autosave_folder(), ignored);
}

Autosave::Autosave(std::filesystem::path path) : path_(std::move(path)) {
    if (std::error_code ignored; std::filesystem::exists(path_, ignored)) lock();
}

Autosave::~Autosave() {
    unlock();
}

void Autosave::write(std::string_view text) {
    std::filesystem::create_directories(path_.parent_path());
    lock();
    OutputFile file(path_);
    file.write(text);
    file.commit_durably();
}

void Autosave::remove() {
    std::error_code ignored;
    std::filesystem::remove(path_, ignored);
    unlock();
}

void Autosave::lock() {
    if (lock_ >= 0) return;
    lock_ = open(lock_path_of(path_).c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (lock_ >= 0) flock(lock_, LOCK_EX | LOCK_NB);
}

void Autosave::unlock() {
    if (lock_ < 0) return;
    std::error_code ignored;
    std::filesystem::remove(lock_path_of(path_), ignored);
    close(std::exchange(lock_, -1));
}

}  // namespace triptych
