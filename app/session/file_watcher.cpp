#include "app/session/file_watcher.hpp"

#include <poll.h>
#include <sys/eventfd.h>
#include <sys/inotify.h>
#include <unistd.h>

#include <array>
#include <cstring>
#include <utility>

namespace triptych {

namespace fs = std::filesystem;

FileWatcher::FileWatcher(const std::vector<fs::path>& files, std::function<void()> on_change)
    : on_change_(std::move(on_change)),
      inotify_(inotify_init1(IN_CLOEXEC | IN_NONBLOCK)),
      stop_event_(eventfd(0, EFD_CLOEXEC)) {
    for (const fs::path& file : files) {
        // Editors replace a file by renaming, which only its folder shows. A link may be written through, or
        // replaced.
        std::error_code ignored;
        for (const fs::path& name :
             std::set{fs::absolute(file, ignored), fs::weakly_canonical(file, ignored)}) {
            const int watch =
                inotify_add_watch(inotify_, name.parent_path().c_str(), IN_CLOSE_WRITE | IN_MOVED_TO);
            if (watch >= 0) files_.emplace(std::pair(watch, name.filename()), file);
        }
    }
    if (!files_.empty() && stop_event_ >= 0) thread_ = std::thread([this] { listen(); });
}

FileWatcher::~FileWatcher() {
    eventfd_write(stop_event_, 1);
    if (thread_.joinable()) thread_.join();
    close(inotify_);
    close(stop_event_);
}

std::set<fs::path> FileWatcher::take_changed() {
    const std::scoped_lock lock(mutex_);
    return std::exchange(changed_, {});
}

void FileWatcher::listen() {
    constexpr std::chrono::milliseconds burst{60};
    for (std::set<fs::path> changed;;) {
        std::array<pollfd, 2> waited{{{inotify_, POLLIN, 0}, {stop_event_, POLLIN, 0}}};
        poll(waited.data(), waited.size(), -1);
        if (waited[1].revents != 0) return;
        read_events(changed);
        if (changed.empty()) continue;
        std::this_thread::sleep_for(burst);
        read_events(changed);
        {
            const std::scoped_lock lock(mutex_);
            changed_.merge(std::exchange(changed, {}));
        }
        if (on_change_) on_change_();
    }
}

void FileWatcher::read_events(std::set<fs::path>& changed) const {
    std::array<char, 1 << 14> bytes{};
    for (ssize_t count = 0; (count = read(inotify_, bytes.data(), bytes.size())) > 0;) {
        for (const char* next = bytes.data(); next < bytes.data() + count;) {
            inotify_event event{};
            std::memcpy(&event, next, sizeof event);
            const auto [first, end] =
                files_.equal_range({event.wd, event.len != 0 ? next + sizeof event : ""});
            for (auto file = first; file != end; ++file) changed.insert(file->second);
            next += sizeof event + event.len;
        }
    }
}

}  // namespace triptych
