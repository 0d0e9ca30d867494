#pragma once

#include "app/scene/scene_file.hpp"
#include "app/session/player.hpp"
#include "compute/device/catalog.hpp"

namespace triptych {

struct Notice {
    enum class Kind : std::uint8_t { success, warning, error };
    std::string text;
    Kind kind = Kind::success;
    Stopwatch age{};
};

struct WorkbenchOptions {
    std::string device = "auto";
    unsigned threads = 0;
    SharingPath sharing = SharingPath::interop;  ///< the first way to try
    std::function<void()> on_progress{};         ///< given to each Player
};

/// What the window does, without the window: the running scene, the one that is loading to replace it, and
/// the device. A failure becomes a notice, and the running scene stays; if it was the device that failed, the
/// scene goes on with the next best one. Use it on OpenGL's thread.
class Workbench {
public:
    /// Throws if the device cannot be opened.
    explicit Workbench(WorkbenchOptions options);

    /// Once a frame. Returns whether there is a new frame of the running scene.
    bool update(Size size);
    [[nodiscard]] bool is_at_rest() const;

    /// Null until a scene has its first frame.
    [[nodiscard]] Player* player() const { return player_.get(); }
    [[nodiscard]] const Player* loading() const { return loading_.get(); }
    void open(const std::filesystem::path& file);
    void open(OpenedScene opened);
    /// Until a scene has loaded, `update` throws a failure to load, and no device that was named is replaced.
    void insist_on_loading() { insists_ = true; }
    void cancel_loading();

    /// These need a player. An edit that needs a restart loads the scene again.
    void edit(const std::vector<Edit>& edits);

    void reset_view();
    /// Saves the world as it is shown, under a new name in the user's pictures folder. A draft is paused and
    /// completed first.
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
    /// Null is the device that suits it.
    void load(Scene scene, std::shared_ptr<Device> device = nullptr);
    std::shared_ptr<Device> device_for(const Scene& scene);
    void move_player_to(std::shared_ptr<Device> device);
    void update_loading(Size size);
    bool update_player(Size size);
    void note_device();
    void warn(const std::string& message);
    void retire(std::unique_ptr<Player> player);
    void attempt(const std::function<void()>& action);
    [[nodiscard]] DeviceOptions device_options(bool for_formulas);

    WorkbenchOptions options_;
    std::optional<Notice> notice_;
    bool is_automatic_;                      // no device was named or chosen
    std::shared_ptr<Device> unused_device_;  // opened already, for the next scene
    DeviceInfo device_;
    std::vector<DeviceInfo> devices_;

    std::unique_ptr<Player> player_;
    std::unique_ptr<Player> loading_;
    std::vector<std::unique_ptr<Player>> retired_;  // until their workers finish
    std::optional<Scene> as_opened_;                // for `reset_view`
    std::optional<Scene> next_as_opened_;
    std::uint64_t step_when_loaded_ = 0;
    bool plays_when_loaded_ = false;
    bool insists_ = false;
    bool picture_is_due_ = false;
    std::string warned_of_copies_;  // the id of that device
};

}  // namespace triptych
