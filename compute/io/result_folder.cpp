#include "compute/io/result_folder.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <fnmatch.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <utility>

#include "compute/common/file.hpp"

namespace triptych {
namespace {

/// PyBCA locks its history folders under this name too.
constexpr std::string_view lock_name = ".writer.lock";
constexpr std::string_view record_name = ".triptych-results";
constexpr std::string_view record_heading = "triptych-results 1";
/// The record's heading while the listed files are being removed, so that the next run finishes that after a
/// kill.
constexpr std::string_view removal_heading = "triptych-removing 1";
constexpr const char* summary_name = "summary.json";

bool is_of_checkpoint(const std::string& name) {
    return name.starts_with("checkpoint/");
}

/// Whether the path is a regular file, and no link. A run writes no links.
bool is_plain_file(const std::filesystem::path& path) {
    std::error_code ignored;
    return is_regular_file(std::filesystem::symlink_status(path, ignored));
}

void make_folder(const std::filesystem::path& path) {
    std::error_code error;
    std::filesystem::create_directories(path, error);
    if (error)
        throw InputError(SourceLocation("--out"),
                         "cannot make the folder '" + path.string() + "': " + error.message());
}

/// Adds the names below `root / within` that match, with `within` in front.
void find_matches(const std::filesystem::path& root, const std::filesystem::path& within,
                  std::string_view pattern, std::set<std::string>& found) {
    const std::size_t slash = pattern.find('/');
    const std::string first(pattern.substr(0, slash));
    std::error_code ignored;
    for (const auto& entry : std::filesystem::directory_iterator(root / within, ignored)) {
        const std::filesystem::path name = entry.path().filename();
        if (fnmatch(first.c_str(), name.c_str(), FNM_EXTMATCH) != 0) continue;
        if (slash != std::string_view::npos) {
            find_matches(root, within / name, pattern.substr(slash + 1), found);
        } else {
            found.insert(within / name);
        }
    }
}

}  // namespace

ResultFolder::ResultFolder(std::filesystem::path path, std::vector<std::string> usual_files)
    : path_(std::move(path)), usual_files_(std::move(usual_files)) {
    usual_files_.emplace_back(summary_name);
}

void ResultFolder::lock(std::vector<std::filesystem::path> inputs) {
    if (lock_ >= 0) return;
    inputs_ = std::move(inputs);
    make_folder(path_);
    take_lock();
    read_record();
}

void ResultFolder::take_lock() {
    const std::filesystem::path name = path_ / lock_name;
    was_left_locked_ = is_plain_file(name);
    while (lock_ < 0) {
        const int file = open(name.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
        if (file < 0) {
            const std::string cause = std::generic_category().message(errno);
            throw InputError(SourceLocation("--out"),
                             "cannot write into the folder '" + path_.string() + "': " + cause);
        }
        // Some network file systems have no locks at all, and that must not stop a run.
        if (flock(file, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
            close(file);
            throw InputError(
                SourceLocation(path_.string()),
                "another run is writing into this folder; wait for it, or choose another --out" +
                    std::string(std::getenv("SLURM_STEP_NUM_TASKS") != nullptr
                                    ? ". The tasks of srun share one run only with --mpi=pmix or --mpi=pmi2"
                                    : ""));
        }
        struct stat status{};
        if (fstat(file, &status) == 0 && status.st_nlink == 0) {
            close(file);  // the run before removed it meanwhile
        } else {
            lock_ = file;
        }
    }
}

void ResultFolder::unlock() {
    if (lock_ < 0) return;
    unlink((path_ / lock_name).c_str());
    close(std::exchange(lock_, -1));
}

void ResultFolder::read_record() {
    for (const std::string& pattern : usual_files_) {
        if (is_of_checkpoint(pattern)) find_matches(path_, {}, pattern, earlier_);
    }
    std::ifstream record(path_ / record_name);
    std::string heading;
    if (std::getline(record, heading) && heading != record_heading && heading != removal_heading)
        throw InputError(SourceLocation((path_ / record_name).string()),
                         "this list of the folder's results is damaged, or from a newer Triptych; delete it, "
                         "or choose another --out");
    for (std::string name; std::getline(record, name);) {
        const std::filesystem::path inside = name;
        if (inside.is_relative() && std::ranges::count(inside, "..") == 0) earlier_.insert(name);
    }
    has_record_ = !heading.empty();
    is_unrecorded_run_ = !has_record_ && looks_like_a_run();
    for (const std::string& pattern : usual_files_) {
        if (is_unrecorded_run_) find_matches(path_, {}, pattern, earlier_);
    }
    std::erase_if(earlier_, [&](const std::string& name) { return !is_plain_file(path_ / name); });
    if (heading == removal_heading) remove_earlier();
}

bool ResultFolder::looks_like_a_run() const {
    const auto summary = nlohmann::json::parse(std::ifstream(path_ / summary_name), nullptr, false);
    // A killed run leaves its lock. So does PyBCA, whose folders always have a manifest.
    return (summary.contains("kind") && summary.contains("device_name")) || holds_saved_run() ||
           (was_left_locked_ && !is_plain_file(path_ / "manifest.json"));
}

bool ResultFolder::holds_saved_run() const {
    return earlier_.contains(summary_name) || holds_earlier_checkpoint();
}

bool ResultFolder::holds_earlier_checkpoint() const {
    return std::ranges::any_of(earlier_, is_of_checkpoint);
}

bool ResultFolder::is_input(const std::string& name) const {
    return std::ranges::any_of(inputs_, [&](const std::filesystem::path& input) {
        std::error_code ignored;
        return std::filesystem::equivalent(input, path_ / name, ignored);
    });
}

bool ResultFolder::is_planned(const std::string& name) const {
    return std::ranges::any_of(planned_, [&](const std::string& pattern) {
        return fnmatch(pattern.c_str(), name.c_str(), FNM_EXTMATCH | FNM_PATHNAME) == 0;
    });
}

void ResultFolder::plan(Earlier earlier, std::vector<std::string> patterns) {
    planned_ = std::move(patterns);
    planned_.emplace_back(summary_name);
    resumes_ = earlier == Earlier::resume;
    std::set<std::string> in_the_way;
    for (const std::string& pattern : planned_) find_matches(path_, {}, pattern, in_the_way);
    for (const std::string& name : in_the_way) {
        const SourceLocation place((path_ / name).string());
        if (is_input(name))
            throw InputError(place, fmt::format("the run would write its {} over this input; choose another "
                                                "--out, or run from a copy of the file",
                                                name));
        if (is_unrecorded_run_ && is_plain_file(path_ / name)) earlier_.insert(name);
        if (!earlier_.contains(name))
            throw InputError(place,
                             "the run would write over this file, which no run has written here; move it, or "
                             "choose another --out");
    }
    if (earlier == Earlier::refuse && !earlier_.empty())
        throw InputError(SourceLocation(path_.string()),
                         "the folder holds other results, such as " + *earlier_.rbegin() +
                             "; add --replace to replace them, or choose another --out");
    if (is_unrecorded_run_) spare_later_files();
    // Otherwise the lock that a kill leaves would make the user's files look like results.
    if (!has_record_ && !is_unrecorded_run_) write_record();
}

void ResultFolder::spare_later_files() {
    std::error_code no_summary;
    const auto finished = last_write_time(path_ / summary_name, no_summary);
    if (no_summary) return;
    std::erase_if(earlier_, [&](const std::string& name) {
        if (is_of_checkpoint(name) || last_write_time(path_ / name) <= finished) return false;
        if (!is_planned(name)) return true;
        keep_earlier_file(path_ / name);
        return false;
    });
}

void ResultFolder::write_record(bool is_removing) {
    std::set<std::string> names = is_removing ? std::set<std::string>() : written_;
    for (const std::string& name : earlier_) {
        if (is_removing || !is_of_checkpoint(name)) names.insert(name);
    }
    OutputFile file(path_ / record_name);
    file.write(fmt::format("{}\n", is_removing ? removal_heading : record_heading));
    for (const std::string& name : names) file.write(name + '\n');
    file.commit_durably();
    record_ = std::ofstream(path_ / record_name, std::ios::app);
}

std::filesystem::path ResultFolder::file(const std::filesystem::path& name) {
    const std::scoped_lock lock(mutex_);
    if (!record_.is_open()) write_record();
    if (written_.insert(name).second && !earlier_.contains(name) &&
        !(record_ << name.string() << '\n').flush()) {
        const std::string cause = std::generic_category().message(errno);
        throw std::runtime_error(fmt::format("cannot write '{}': {}", (path_ / record_name).string(), cause));
    }
    make_folder((path_ / name).parent_path());
    return path_ / name;
}

void ResultFolder::make_way() {
    const std::scoped_lock lock(mutex_);
    if (std::exchange(has_made_way_, true)) return;
    if (!resumes_) {
        if (!earlier_.empty()) remove_earlier();
        return;
    }
    write_record();
    remove(summary_name);
}

void ResultFolder::remove_earlier() {
    // Results that this run reads are the user's from now on.
    std::erase_if(earlier_, [&](const std::string& name) { return is_input(name); });
    write_record(true);
    if (earlier_.erase(summary_name) != 0) remove(summary_name);
    for (const std::string& name : std::exchange(earlier_, {})) remove(name);
    for (const std::string& name : written_) make_folder((path_ / name).parent_path());
    write_record();
}

void ResultFolder::remove(const std::string& name) const {
    std::filesystem::remove(path_ / name);
    for (auto folder = std::filesystem::path(name).parent_path(); !folder.empty();
         folder = folder.parent_path())
        rmdir((path_ / folder).c_str());  // only if it is empty
}

void ResultFolder::finish() {
    std::erase_if(earlier_, [&](const std::string& name) {
        const bool is_outdated = !written_.contains(name) && is_planned(name);
        if (is_outdated) remove(name);
        return is_outdated;
    });
    write_record();
}

}  // namespace triptych
