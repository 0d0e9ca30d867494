#pragma once

#include "app/scene/scene_file.hpp"
#include "app/session/player.hpp"
#include "compute/device/catalog.hpp"

namespace triptych {

struct Notice {
    std::string text;
    bool is_error = false;
    Stopwatch age{};
};

/// What the window does, without the window: the running scene, the one that is loading to replace it, and
/// the device. A failure becomes a notice, and the running scene stays. Use it on OpenGL's thread.
class Workbench {
public:
    /// Throws if the device cannot be opened. `on_progress` is given to each Player.
    Workbench(std::string_view device, unsigned threads, std::function<void()> on_progress = {});

    /// Once a frame. Returns whether there is a new frame of the running scene.
    bool update(Size size);
    [[nodiscard]] bool is_at_rest() const;

    /// Null until a scene has its first frame.
    [[nodiscard]] Player* player() const { return player_.get(); }
    [[nodiscard]] const Player* loading() const { return loading_.get(); }
    void open(const std::filesystem::path& file);
    void open(OpenedScene opened);
    /// While this is set, `update` throws a failure to load instead of making a notice of it.
    void insist_on_loading() { insists_ = true; }
    void cancel_loading();

    /// These need a player. An edit that needs a restart loads the scene again.
    void edit(const std::vector<Edit>& edits);
    void reset();
    void reset_view();
    /// Saves the world as it is shown, under a new name in the user's pictures folder.
    void save_picture(Size size);
    /// The same for a picture that the caller has taken, which need not show a scene.
    void save_picture(const Image& image);

    [[nodiscard]] const DeviceInfo& device() const;
    void switch_device(std::string_view id);
    /// The drivers are loaded at the first call.
    const std::vector<DeviceInfo>& devices();

    [[nodiscard]] const std::optional<Notice>& notice() const { return notice_; }
    void dismiss_notice() { notice_.reset(); }

private:
    void load(Scene scene);
    void update_loading(Size size);
    void retire(std::unique_ptr<Player> player);
    void attempt(const std::function<void()>& action);
    [[nodiscard]] std::shared_ptr<Device> open_named(std::string_view id) const;

    unsigned threads_;
    std::function<void()> on_progress_;
    std::shared_ptr<Device> unused_device_;  // opened at the start, for the first scene
    DeviceInfo device_;
    std::vector<DeviceInfo> devices_;

    std::unique_ptr<Player> player_;
    std::unique_ptr<Player> loading_;
    std::vector<std::unique_ptr<Player>> retired_;  // until their workers finish
    std::optional<Scene> as_opened_;                // for `reset_view`
    std::optional<Scene> next_as_opened_;
    bool plays_when_loaded_ = false;
    bool insists_ = false;
    std::optional<Notice> notice_;
};

}  // namespace triptych
