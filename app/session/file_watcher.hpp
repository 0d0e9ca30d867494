#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <mutex>
#include <set>
#include <thread>
#include <vector>

namespace triptych {

/// Learns from the kernel, without polling, when files are written or replaced.
class FileWatcher {
public:
    /// `on_change` is called on another thread, once a burst of changes has ended. It may be empty. Files
    /// whose folders cannot be watched are left out.
    FileWatcher(const std::vector<std::filesystem::path>& files, std::function<void()> on_change);
    FileWatcher(const FileWatcher&) = delete;
    FileWatcher& operator=(const FileWatcher&) = delete;
    ~FileWatcher();

    /// Since the last call, by the names that were given.
    std::set<std::filesystem::path> take_changed();

private:
    void listen();
    void read_events(std::set<std::filesystem::path>& changed) const;

    std::function<void()> on_change_;
    int events_;
    int ending_;
    /// By their folder's watch and their name.
    std::multimap<std::pair<int, std::string>, std::filesystem::path> files_;
    std::mutex mutex_;
    std::set<std::filesystem::path> changed_;
    std::thread thread_;
};

}  // namespace triptych
