#include "compute/common/file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <system_error>

#include "compute/common/text.hpp"

namespace triptych {
namespace {

constexpr std::size_t max_file_bytes = std::size_t{2} << 30;

std::string last_error() {
    return std::generic_category().message(errno);
}

}  // namespace

std::string read_bytes(const std::filesystem::path& path, const Place& named_at) {
    const auto refuse = [&](const std::string& cause) {
        return InputError(named_at, "cannot read '" + path.string() + "': " + cause);
    };
    const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rbe"), std::fclose);
    if (!file) throw refuse(last_error());
    std::error_code no_size;
    const std::uintmax_t size = std::filesystem::file_size(path, no_size);
    const std::string too_large = "it is larger than the limit of 2 GiB";
    if (!no_size && size > max_file_bytes) throw refuse(too_large);

    std::string bytes;
    if (!no_size) bytes.reserve(size);
    std::array<char, 1 << 16> block{};
    while (std::feof(file.get()) == 0) {
        bytes.append(block.data(), std::fread(block.data(), 1, block.size(), file.get()));
        if (std::ferror(file.get()) != 0) throw refuse(last_error());
        if (bytes.size() > max_file_bytes) throw refuse(too_large);
    }
    return bytes;
}

SourceText read_text(const std::filesystem::path& path, const Place& named_at) {
    const Place place(path.string());
    return {decode_text(read_bytes(path, named_at), place), place};
}

void require_folder_of(const std::filesystem::path& path) {
    const Place place(path.string());
    std::error_code ignored;
    if (std::filesystem::is_directory(path, ignored))
        throw InputError(place, "this is a folder; name a file");
    const std::filesystem::path folder = path.has_parent_path() ? path.parent_path() : ".";
    if (access((folder / ".").c_str(), W_OK) != 0) {
        const std::string cause = last_error();
        throw InputError(place, "cannot write into the folder '" + folder.string() + "': " + cause);
    }
}

std::filesystem::path keep_earlier_file(const std::filesystem::path& path) {
    std::error_code error;
    if (!std::filesystem::is_regular_file(path, error) || std::filesystem::is_empty(path, error)) return {};
    for (int number = 1;; ++number) {
        std::filesystem::path kept = path.string() + ".~" + std::to_string(number) + "~";
        if (std::filesystem::exists(std::filesystem::symlink_status(kept, error))) continue;
        std::filesystem::create_hard_link(path, kept, error);
        if (error) std::filesystem::copy_file(path, kept);  // not every file system has links
        return kept;
    }
}

PendingPath::PendingPath(std::filesystem::path target)
    : target_(std::move(target)),
      temporary_(target_.parent_path() / ("triptych-partial-" + std::to_string(getpid()) + "-" +
                                          std::to_string(std::filesystem::hash_value(target_)))),
      unnamed_(open((std::filesystem::absolute(target_).parent_path()).c_str(),
                    O_TMPFILE | O_RDWR | O_CLOEXEC, 0666)),
      path_("/proc/" + std::to_string(getpid()) + "/fd/" + std::to_string(unnamed_)) {
    if (unnamed_ < 0 || access(path_.c_str(), W_OK) != 0) path_ = temporary_;
}

PendingPath::~PendingPath() {
    if (unnamed_ >= 0) close(unnamed_);
    std::error_code ignored;
    std::filesystem::remove(temporary_, ignored);
}

void PendingPath::commit() {
    // Only a rename replaces a file in one move.
    if (path_ != temporary_ &&
        linkat(AT_FDCWD, path_.c_str(), AT_FDCWD, temporary_.c_str(), AT_SYMLINK_FOLLOW) != 0) {
        const std::string cause = last_error();
        throw std::runtime_error("cannot write '" + target_.string() + "': " + cause);
    }
    std::error_code error;
    std::filesystem::rename(temporary_, target_, error);
    if (error) throw std::runtime_error("cannot write '" + target_.string() + "': " + error.message());
}

OutputFile::OutputFile(std::filesystem::path target)
    : path_(std::move(target)), file_(std::fopen(path_.path().c_str(), "wbe"), std::fclose) {
    if (!file_) fail();
}

void OutputFile::write(std::span<const std::byte> bytes) {
    if (!bytes.empty() && std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) != bytes.size()) fail();
}

void OutputFile::commit() {
    if (std::fclose(file_.release()) != 0) fail();
    path_.commit();
}

void OutputFile::commit_durably() {
    if (std::fflush(file_.get()) != 0 || fsync(fileno(file_.get())) != 0) fail();
    commit();
    const int folder = open(std::filesystem::absolute(path_.target()).parent_path().c_str(),
                            O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0) return;
    fsync(folder);  // not every file system can
    close(folder);
}

void OutputFile::fail() const {
    const std::string cause = last_error();
    throw std::runtime_error("cannot write '" + path_.target().string() + "': " + cause);
}

void write_file(const std::filesystem::path& path, std::string_view text) {
    OutputFile file(path);
    file.write(text);
    file.commit();
}

}  // namespace triptych
