// Tells when files change on the disk.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <mutex>
#include <set>
#include <thread>
#include <vector>

namespace triptych {

/// Learns from inotify, without polling, when files are written or replaced.
class FileWatcher {
public:
    /// `on_change` is called on another thread, once a burst of changes has ended. It may be empty. Files
    /// whose folders cannot be watched are left out.
    FileWatcher(const std::vector<std::filesystem::path>& files, std::function<void()> on_change);
    FileWatcher(const FileWatcher&) = delete;
    FileWatcher& operator=(const FileWatcher&) = delete;
    ~FileWatcher();

    /// The files that have changed since the last call, under the names that the constructor was given.
    std::set<std::filesystem::path> take_changed();

private:
    void listen();
    void read_events(std::set<std::filesystem::path>& changed) const;

    std::function<void()> on_change_;
    int inotify_;
    int stop_event_;
    /// The watched files, by their folder's watch descriptor and their name in that folder.
    std::multimap<std::pair<int, std::string>, std::filesystem::path> files_;
    std::mutex mutex_;
    std::set<std::filesystem::path> changed_;
    std::thread thread_;
};

}  // namespace triptych
