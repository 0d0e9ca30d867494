// The file behind the running scene, and hot reloading.
#pragma once

#include "app/session/file_watcher.hpp"
#include "compute/scene/scene_file.hpp"

namespace triptych {

/// What a running scene was opened from, or last saved to, and how that changes on the disk.
class SceneSource {
public:
    /// What to do about a change on the disk: edit the running scene, or start another.
    struct Update {
        std::vector<Edit> edits{};
        std::optional<Scene> restart{};
    };

    /// Construct it once the scene has read its inputs, so that it can watch them.
    SceneSource(OpenedScene opened, std::function<void()> on_change);

    [[nodiscard]] const OpenedScene& opened() const { return opened_; }
    /// Which of the scene's file and its inputs have changed since the last call.
    std::set<std::filesystem::path> take_changed() { return watcher_->take_changed(); }
    /// Watches the inputs of a scene that has started again, and may name other files now.
    void watch(const Scene& running);

    /// Reads the file again. Keys that have not changed in it stay as `present` has them. Throws InputError
    /// if it is broken, or would replace unsaved keyframes.
    Update reread(const Scene& present, const std::set<std::filesystem::path>& changed);
    /// Whether `present` has other values than the file, the camera aside. On a scene that Triptych did not
    /// save they are only tried out, and only keyframes count.
    [[nodiscard]] bool has_unsaved_tweaks(const Scene& present) const;
    /// Whether `present` has other values or another camera than the file, whoever wrote that.
    [[nodiscard]] bool differs_from(const Scene& present) const;
    /// Whether a file that may be saved over has changed since it was last read.
    [[nodiscard]] bool is_changed_on_disk() const;
    /// Whether the scene is a file on the disk, and no autosave.
    [[nodiscard]] bool is_users_file() const { return is_users_file_; }
    /// Whether Triptych wrote the file, so that saving over it loses nothing that a person typed.
    [[nodiscard]] bool may_save_over() const { return may_save_over_; }

private:
    OpenedScene opened_;
    std::function<void()> on_change_;
    bool is_users_file_ = false;
    bool may_save_over_ = false;
    std::filesystem::file_time_type written_;  // the file's time when it was last read
    bool needs_restart_ = false;  // the running scene is older than `opened_`, whose start failed
    std::vector<std::filesystem::path> watched_;
    std::unique_ptr<FileWatcher> watcher_;
};

}  // namespace triptych
