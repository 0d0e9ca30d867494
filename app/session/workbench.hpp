// What the window does, without the window: it runs a scene, edits it, saves it and replaces it.
#pragma once

#include <set>

#include "app/session/exporter.hpp"
#include "app/session/scene_loader.hpp"
#include "app/session/scene_source.hpp"
#include "app/session/tweaks.hpp"

namespace triptych {

struct WorkbenchOptions {
    std::string device = "auto";
    unsigned threads = 0;
    SharingPath sharing = SharingPath::interop;  ///< the first way of sharing buffers to try
    std::function<void()> on_progress{};         ///< called, on any thread, when `update` has something to do
};

/// Owns the running scene's Player, and joins it to the loader, the devices, the undo history and the
/// exports. A failure becomes a notice, and the running scene stays. Use it on OpenGL's thread.
class Workbench {
public:
    /// Throws if the device cannot be opened.
    explicit Workbench(WorkbenchOptions options);

    /// Call once a frame. Returns whether there is a new frame of the running scene.
    bool update(Size size);
    /// Whether nothing more will happen without a request.
    [[nodiscard]] bool is_at_rest() const;
    /// The callback of the options, for other work that should wake the frame loop.
    [[nodiscard]] const std::function<void()>& on_progress() const { return options_.on_progress; }

    /// Null until a scene has its first frame.
    [[nodiscard]] Player* player() const { return player_.get(); }
    /// The scene that is loading, or null.
    [[nodiscard]] const Scene* loading() const {
        return loader_.is_loading() ? &loader_.request()->scene : nullptr;
    }
    [[nodiscard]] double fraction_loaded() const { return loader_.fraction_loaded(); }
    void open(const std::filesystem::path& file);
    /// `update` throws the `fatal` errors of this load.
    void open(OpenedScene opened, FatalErrors fatal = FatalErrors::none);
    void cancel_loading() { loader_.cancel(); }

    /// Edits the running scene, as one step for undo. An edit that needs a restart loads the scene again, and
    /// an edit of a key that has keyframes sets a keyframe at the present step.
    void edit(const std::vector<Edit>& edits);
    /// Undoes the last edit of the running scene. Returns false if a world's editor has a later one.
    bool undo() { return revise(tweaks_.undo()); }
    /// Redoes an edit of the running scene. Returns false if there is none, or a world's editor is next.
    bool redo() { return revise(tweaks_.redo()); }
    /// Takes the running scene back to step 0, with the present parameters.
    void rewind();
    /// Gives the running scene the camera that it was opened with.
    void reset_view();
    [[nodiscard]] Tweaks& tweaks() { return tweaks_; }

    /// Where the running scene came from. Requires a player.
    [[nodiscard]] SceneSource& source() { return *source_; }
    /// Takes over what has changed in these files of the running scene.
    void reload(const std::set<std::filesystem::path>& changed);
    /// Writes the running scene's present parameters and camera, and from then on follows that file.
    void save(const std::filesystem::path& path);
    /// Follows a file to which a world's editor has saved the running scene.
    void note_saved(const std::filesystem::path& path);
    /// Counts the scenes that were opened or saved.
    [[nodiscard]] std::uint64_t source_count() const { return source_count_; }

    [[nodiscard]] Exporter& exporter() { return exporter_; }

    /// The device that gave the last frame.
    [[nodiscard]] const DeviceInfo& device() const { return devices_.current(); }
    /// What `--device` would say for other work: `auto` or `gpu`, until the user picks a device.
    [[nodiscard]] const std::string& device_request() const { return devices_.request(); }
    /// Lists every device. The first call loads the drivers.
    const std::vector<DeviceInfo>& devices() { return devices_.all(); }
    /// A sentence about the long compile that is under way, if any.
    [[nodiscard]] std::optional<std::string> compiling() const { return devices_.compiling(); }
    /// Moves the running scene, and one that is loading, to the device. A scene that has failed on its
    /// device goes on there.
    void switch_device(std::string_view id);
    /// Call after the running scene's program has changed. If `auto` left its first choice because that
    /// driver cut a loop short, the scene goes back there, since the new program may fit.
    void retry_best_device();

    [[nodiscard]] const std::optional<Notice>& notice() const { return notices_.shown(); }
    void dismiss_notice() { notices_.dismiss(); }
    void tell(Notice notice) { notices_.tell(std::move(notice)); }
    /// Calls `action`, and shows what it throws as the notice.
    void attempt(const std::function<void()>& action) { notices_.attempt(action); }

private:
    /// A null device stands for the named one, or else the one that suits the scene.
    void load(LoadRequest request, std::shared_ptr<Device> device = nullptr);
    void replace_player(SceneLoader::Loaded loaded);
    bool update_player(Size size);
    /// A request to load the running scene again, as far as it has got.
    [[nodiscard]] LoadRequest replay_request() const;
    [[nodiscard]] bool can_carry_state_to(const DeviceInfo& device) const;
    void move_player_to(std::shared_ptr<Device> device);
    void switch_to_named(std::string_view id);
    void apply(const std::vector<Edit>& edits);
    bool revise(const Tweaks::Revision& revision);

    WorkbenchOptions options_;
    NoticeBoard notices_;
    DeviceSelection devices_;
    std::unique_ptr<Player> player_;
    DeviceCandidates candidates_;  // for the running scene
    SceneLoader loader_;
    std::optional<SceneSource> source_;
    std::uint64_t source_count_ = 0;
    Tweaks tweaks_;
    Exporter exporter_;  // last, since it may use the player's timeline
};

}  // namespace triptych
