// The files that keep unsaved work through a crash.
#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

namespace triptych {

/// A scene file in the user's data folder. It stays until `remove`, and is locked while this object lives, so
/// that another window does not offer to recover it.
class Autosave {
public:
    /// Chooses a new name that starts with the title. It creates no file.
    static std::filesystem::path unused_path(std::string_view title);
    /// The autosaves that no running program has locked, the newest first. Reads none of them, and never
    /// throws.
    static std::vector<std::filesystem::path> orphans();
    static bool is_autosave(const std::filesystem::path& file);

    /// Takes over the file if there is one.
    explicit Autosave(std::filesystem::path path);
    Autosave(const Autosave&) = delete;
    Autosave& operator=(const Autosave&) = delete;
    ~Autosave();

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }
    void write(std::string_view text);
    void remove();

private:
    void lock();
    void unlock();

    std::filesystem::path path_;
    int lock_ = -1;  // the descriptor of the lock file
};

}  // namespace triptych
