// Guards a run's output folder, so that no earlier result or user's file is lost by accident.
#pragma once

#include <filesystem>
#include <fstream>
#include <mutex>
#include <set>
#include <string>
#include <vector>

namespace triptych {

/// The folder that a run writes into. It keeps other runs out, and never mixes the files of two. Each file's
/// name goes into a record before the file is written, and no other file is replaced or removed.
///
/// Names are relative to the folder, and patterns are those of the shell, with `+(...)` for repetition.
class ResultFolder {
public:
    /// What to do about the results that are there.
    enum class Earlier : std::uint8_t { refuse, replace, resume };

    /// `usual_files` are patterns that find the results in a run's folder that has no record. Those below
    /// `checkpoint/` are a run's in any folder, since many processes write them.
    ResultFolder(std::filesystem::path path, std::vector<std::string> usual_files);
    ResultFolder(const ResultFolder&) = delete;
    ResultFolder& operator=(const ResultFolder&) = delete;
    ~ResultFolder() { unlock(); }

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }

    /// Makes and locks the folder, and finds its results. None of the `inputs` is ever changed. Throws
    /// InputError if another run has the folder. Further calls do nothing.
    void lock(std::vector<std::filesystem::path> inputs);
    void unlock();
    /// The results that were there, until `make_way` removes them.
    [[nodiscard]] const std::set<std::string>& earlier() const { return earlier_; }
    /// Whether the earlier results are of a run that has finished, or has a checkpoint.
    [[nodiscard]] bool holds_saved_run() const;
    [[nodiscard]] bool holds_earlier_checkpoint() const;

    /// Takes patterns for all that the run will write. Throws InputError if earlier results are refused, or
    /// if an input or another file is in the way. It changes no result.
    void plan(Earlier earlier, std::vector<std::string> patterns);
    /// Records a result, and returns its path, with its folders made. Any thread may call this.
    std::filesystem::path file(const std::filesystem::path& name);
    /// Removes the earlier run, or only its summary if it is resumed. Call this just before the first new
    /// result appears, so that a failure leaves the earlier run intact. Any thread may; further calls do
    /// nothing.
    void make_way();
    /// Removes the planned files that were there and have not been asked for again, such as later snapshots.
    void finish();

private:
    void take_lock();
    void read_record();
    /// With no record, a file that is newer than the summary may be the user's. This keeps such a file, or
    /// backs it up.
    void spare_later_files();
    void write_record(bool is_removing = false);
    void remove_earlier();
    void remove(const std::string& name) const;
    [[nodiscard]] bool looks_like_a_run() const;
    [[nodiscard]] bool is_input(const std::string& name) const;
    [[nodiscard]] bool is_planned(const std::string& name) const;

    std::filesystem::path path_;
    std::vector<std::string> usual_files_;
    std::vector<std::filesystem::path> inputs_;
    std::vector<std::string> planned_;
    std::set<std::string> earlier_;
    std::set<std::string> written_;
    std::ofstream record_;  // for appending
    std::mutex mutex_;
    int lock_ = -1;
    bool was_left_locked_ = false;
    bool has_record_ = false;
    bool is_unrecorded_run_ = false;
    bool resumes_ = false;
    bool has_made_way_ = false;
};

}  // namespace triptych
