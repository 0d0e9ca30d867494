#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <vector>

namespace triptych {

/// The folder that a run writes into. It keeps other runs out, and never mixes the files of two.
class ResultFolder {
public:
    /// `patterns` are shell patterns for all that such a run may write, relative to the folder. Nothing else
    /// in it is ever touched.
    ResultFolder(std::filesystem::path path, std::vector<std::string> patterns);
    ResultFolder(const ResultFolder&) = delete;
    ResultFolder& operator=(const ResultFolder&) = delete;
    ~ResultFolder();

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }

    /// Makes and locks the folder. Throws InputError if another run has it, or if it holds results and not
    /// `may_overwrite`. Further calls do nothing.
    void claim(bool may_overwrite);
    /// The path of a result, with its folders made.
    std::filesystem::path file(const std::filesystem::path& name);
    /// Removes the results of earlier runs that this one has not asked for through `file`.
    void remove_stale();
    /// Whether `file` is one that a run here would replace or remove.
    [[nodiscard]] bool has_result(const std::filesystem::path& file) const;

private:
    void lock();
    [[nodiscard]] std::vector<std::filesystem::path> results() const;

    std::filesystem::path path_;
    std::vector<std::string> patterns_;
    std::set<std::filesystem::path> written_;
    int lock_ = -1;
    bool is_claimed_ = false;
};

}  // namespace triptych
