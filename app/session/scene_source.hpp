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

    /// Once the scene has read its inputs.
    SceneSource(OpenedScene opened, std::function<void()> on_change);

    [[nodiscard]] const OpenedScene& opened() const { return opened_; }
    /// The scene's file and the inputs that it has read.
    std::set<std::filesystem::path> take_changed() { return watcher_->take_changed(); }
    /// For a scene that has started again, and may name other inputs.
    void watch(const Scene& running);

    /// Reads the file again. What it did not change stays as `present` has it. Throws InputError if it is
    /// broken, or would replace unsaved keyframes.
    Update reread(const Scene& present, const std::set<std::filesystem::path>& changed);
    /// Whether `present` has other values than the file, the camera aside. On a scene that Triptych did not
    /// save they are only tried out, and only keyframes count.
    [[nodiscard]] bool has_unsaved_tweaks(const Scene& present) const;
    /// The same on any scene, and with the camera.
    [[nodiscard]] bool differs_from(const Scene& present) const;
    /// The file holds something that was never taken in.
    [[nodiscard]] bool is_changed_on_disk() const;
    /// It is on the disk, and is no autosave.
    [[nodiscard]] bool is_users_file() const { return is_users_file_; }
    /// Triptych wrote it, so that saving over it loses nothing that a person typed.
    [[nodiscard]] bool may_save_over() const { return may_save_over_; }

private:
    OpenedScene opened_;
    std::function<void()> on_change_;
    bool is_users_file_ = false;
    bool may_save_over_ = false;
    std::filesystem::file_time_type written_;  // as of the last reading
    bool owes_restart_ = false;  // the running scene is older than `opened_`, whose start failed
    std::vector<std::filesystem::path> watched_;
    std::unique_ptr<FileWatcher> watcher_;
};

}  // namespace triptych
