#include "compute/common/file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <mutex>
#include <set>
#include <system_error>

#include "compute/common/text.hpp"

namespace triptych {
namespace {

constexpr std::size_t max_file_bytes = std::size_t{2} << 30;

std::string last_error() {
    return std::generic_category().message(errno);
}

/// Follows symbolic links, even if the last one leads to no file yet.
std::filesystem::path resolve_links(std::filesystem::path path) {
    constexpr int max_links = 40;
    std::error_code ignored;
    for (int links = 0; links < max_links && std::filesystem::is_symlink(path, ignored); ++links)
        path = path.parent_path() / std::filesystem::read_symlink(path);
    return path;
}

/// A partial file's name goes on with its writer's process id, a hash of its target, `@` and
/// `pid_namespace_id`.
constexpr std::string_view partial_prefix = "triptych-partial-";

/// Tells the machines and containers apart that may share a folder, each with process ids of its own.
std::string pid_namespace_id() {
    std::array<char, 256> host{};
    gethostname(host.data(), host.size() - 1);
    std::error_code ignored;
    return std::to_string(std::hash<std::string>()(
        host.data() + std::filesystem::read_symlink("/proc/self/ns/pid", ignored).string()));
}

/// Removes the partial files whose writers have ended. Each folder is scanned once, since one may get a
/// million frames.
void remove_partial_files(const std::filesystem::path& folder) {
    static std::mutex mutex;
    static std::set<std::filesystem::path> cleaned;
    const std::scoped_lock lock(mutex);
    if (!cleaned.insert(folder).second) return;
    std::error_code ignored;
    for (const auto& entry : std::filesystem::directory_iterator(folder, ignored)) {
        const std::string name = entry.path().filename();
        if (!name.starts_with(partial_prefix)) continue;
        const std::string_view rest = std::string_view(name).substr(partial_prefix.size());
        const auto writer = parse_integer(rest.substr(0, rest.find('-')));
        if (!writer || rest.find_first_not_of("0123456789-@") != std::string_view::npos) continue;
        const bool is_local =
            rest.find('@') == std::string_view::npos || rest.ends_with("@" + pid_namespace_id());
        if (is_local && kill(static_cast<pid_t>(*writer), 0) != 0 && errno == ESRCH)
            std::filesystem::remove(entry.path(), ignored);
    }
}

}  // namespace

std::string read_bytes(const std::filesystem::path& path, const SourceLocation& named_at) {
    const auto refuse = [&](const std::string& cause) {
        const bool has_escape = path.string().find_first_of("\a\b\t\n\v\f\r\x1B") != std::string::npos;
        return InputError(
            named_at,
            "cannot read '" + path.string() + "': " + cause +
                (has_escape
                     ? "; within double quotes a backslash starts an escape, so put a path in single quotes"
                     : ""));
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

SourceText read_text(const std::filesystem::path& path, const SourceLocation& named_at) {
    const SourceLocation place(path.string());
    return {decode_text(read_bytes(path, named_at), place), place};
}

void require_folder_of(const std::filesystem::path& path) {
    const SourceLocation place(path.string());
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
        std::filesystem::create_hard_link(resolve_links(path), kept, error);
        if (error) std::filesystem::copy_file(path, kept);  // not every file system has links
        return kept;
    }
}

PendingPath::PendingPath(std::filesystem::path target) : target_(resolve_links(std::move(target))) {
    struct stat old{};
    const bool replaces = stat(target_.c_str(), &old) == 0;
    if (replaces && !S_ISREG(old.st_mode)) fail("it is not an ordinary file");
    if (replaces && access(target_.c_str(), W_OK) != 0) fail(last_error());

    const std::filesystem::path folder = std::filesystem::absolute(target_).parent_path();
    remove_partial_files(folder);
    const std::string process = std::to_string(getpid());
    temporary_ = folder / (std::string(partial_prefix) + process + "-" +
                           std::to_string(std::filesystem::hash_value(target_)) + "@" + pid_namespace_id());
    const mode_t mode = replaces ? 0600 : 0666;
    descriptor_ = open(folder.c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, mode);
    path_ = "/proc/" + process + "/fd/" + std::to_string(descriptor_);
    if (descriptor_ < 0 || access(path_.c_str(), W_OK) != 0) {
        if (descriptor_ >= 0) close(descriptor_);
        path_ = temporary_;
        descriptor_ = open(path_.c_str(), O_CREAT | O_NOFOLLOW | O_RDWR | O_CLOEXEC, mode);
        if (descriptor_ < 0) fail(last_error());
    }
    if (!replaces) return;
    // What the old group was allowed must not pass to another.
    const bool has_same_group = fchown(descriptor_, old.st_uid, old.st_gid) == 0 ||
                                fchown(descriptor_, static_cast<uid_t>(-1), old.st_gid) == 0;
    fchmod(descriptor_, (old.st_mode & (has_same_group ? 0777 : 0707)) | S_IWUSR);
}

PendingPath::~PendingPath() {
    close(descriptor_);
    std::error_code ignored;
    std::filesystem::remove(temporary_, ignored);
}

void PendingPath::commit() {
    if (path_ != temporary_) {
        const auto link_as = [&](const std::filesystem::path& name) {
            return linkat(AT_FDCWD, path_.c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW) == 0;
        };
        if (link_as(target_)) return;
        // Only a rename replaces a file in one move.
        if (!link_as(temporary_)) fail(last_error());
    }
    if (std::rename(temporary_.c_str(), target_.c_str()) != 0) fail(last_error());
}

void PendingPath::fail(const std::string& cause) const {
    throw std::runtime_error("cannot write '" + target_.string() + "': " + cause);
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
