#pragma once

#include <set>

#include "app/session/compile_status.hpp"
#include "app/session/device_choice.hpp"
#include "app/session/exporter.hpp"
#include "app/session/scene_source.hpp"
#include "app/session/tweaks.hpp"

namespace triptych {

struct WorkbenchOptions {
    std::string device = "auto";
    unsigned threads = 0;
    SharingPath sharing = SharingPath::interop;  ///< the first way to try
    std::function<void()> on_progress{};         ///< given to each Player
};

/// What the window does, without the window: the running scene, the one that is loading to replace it, the
/// device, and exports. A failure becomes a notice, and the running scene stays. If it was the device that
/// failed, `auto` goes on with the next best one, and for a device that was named the notice offers that. Use
/// it on OpenGL's thread.
class Workbench {
public:
    /// Throws if the device cannot be opened.
    explicit Workbench(WorkbenchOptions options);

    /// Once a frame. Returns whether there is a new frame of the running scene.
    bool update(Size size);
    [[nodiscard]] bool is_at_rest() const;

    /// Null until a scene has its first frame.
    [[nodiscard]] Player* player() const { return player_.get(); }
    /// The scene that is loading, or null.
    [[nodiscard]] const Scene* loading() const { return loading_ || choice_ ? &launch_->scene : nullptr; }
    /// A sentence about the long compile that is under way, if any.
    [[nodiscard]] std::optional<std::string> compiling() const { return compile_status_->text(); }
    void open(const std::filesystem::path& file);
    void open(OpenedScene opened);
    /// Until a scene has loaded, `update` throws a failure to load; one of the device only `of_device_too`.
    void insist_on_loading(bool of_device_too = true) {
        insistence_ = of_device_too ? Insistence::full : Insistence::on_input;
    }
    void cancel_loading();

    /// These need a player. An edit that needs a restart loads the scene again, and one of a key that has
    /// keyframes sets a keyframe at the present step.
    void edit(const std::vector<Edit>& edits);
    /// Each returns whether it was a tweak's turn.
    bool undo() { return revise(tweaks_.undo()); }
    bool redo() { return revise(tweaks_.redo()); }
    /// Back to step 0, with the present parameters.
    void rewind();
    [[nodiscard]] Tweaks& tweaks() { return tweaks_; }
    void reset_view();

    /// These need a player too.
    [[nodiscard]] SceneSource& source() { return *source_; }
    /// Takes over what has changed in these files of the scene.
    void reload(const std::set<std::filesystem::path>& changed);
    /// Writes the present parameters and camera, and from then on follows that file.
    void save(const std::filesystem::path& path);
    /// For a scene that its world has saved.
    void note_saved(const std::filesystem::path& path);
    /// Counts the scenes that were opened or saved.
    [[nodiscard]] std::uint64_t source_count() const { return source_count_; }

    [[nodiscard]] Exporter& exporter() { return exporter_; }
    /// Called, on any thread, when `update` has something to do.
    [[nodiscard]] const std::function<void()>& on_progress() const { return options_.on_progress; }

    [[nodiscard]] const DeviceInfo& device() const { return device_; }
    /// What `--device` would say for other work: `auto` or `gpu`, until the user chooses a device.
    [[nodiscard]] const std::string& device_request() const {
        return is_automatic_ ? options_.device : device_.id;
    }
    /// A scene that has failed on its device goes on, or is loaded, there.
    void switch_device(std::string_view id);
    /// The drivers are loaded at the first call.
    const std::vector<DeviceInfo>& devices();

    [[nodiscard]] const std::optional<Notice>& notice() const { return notice_; }
    void dismiss_notice() { notice_.reset(); }
    void tell(Notice notice) { notice_ = std::move(notice); }
    /// What it throws becomes the notice.
    void attempt(const std::function<void()>& action);

private:
    enum class Insistence : std::uint8_t { none, on_input, full };

    /// A scene to load, and what to do once it has.
    struct Launch {
        Scene scene;
        std::uint64_t step = 0;
        bool plays = false;
        std::optional<OpenedScene> opened{};  ///< unless it only starts again
        Ranking ranked{};                     ///< by `auto`
        Ranking untried{};                    ///< of those
    };

    /// Null is the device that suits it.
    void load(Launch launch, std::shared_ptr<Device> device = nullptr);
    void start_loading(std::shared_ptr<Device> device);
    std::shared_ptr<Device> named_device();
    void finish_choice();
    void move_player_to(std::shared_ptr<Device> device);
    /// Null if there is none, or if the user is to be asked first.
    std::shared_ptr<Device> replacement_for(const Player& failed, const DeviceError& error, Ranking& untried);
    void update_loading(Size size);
    bool update_player(Size size);
    void apply(const std::vector<Edit>& edits);
    bool revise(const Tweaks::Revision& revision);
    void note_device();
    void warn(const std::string& message);
    void retire(std::unique_ptr<Player> player);
    [[nodiscard]] DeviceOptions device_options(bool for_formulas);

    WorkbenchOptions options_;
    std::optional<Notice> notice_;
    std::shared_ptr<CompileStatus> compile_status_ = std::make_shared<CompileStatus>();
    bool is_automatic_;                      // no device was named or chosen
    std::shared_ptr<Device> unused_device_;  // opened already, for the next scene
    DeviceInfo device_;
    std::vector<DeviceInfo> devices_;
    Ranking ranked_;                        // for the running scene
    Ranking untried_;                       // of those
    std::unique_ptr<DeviceChoice> choice_;  // for `launch_`, before it loads
    std::vector<std::unique_ptr<DeviceChoice>> retired_choices_;
    std::set<std::string> given_warnings_;  // of choices, each of which is shown once

    std::unique_ptr<Player> player_;
    std::unique_ptr<Player> loading_;
    std::vector<std::unique_ptr<Player>> retired_;  // until their workers finish
    std::optional<Launch> launch_;                  // of `loading_`, or of one whose device has failed
    std::optional<SceneSource> source_;
    std::uint64_t source_count_ = 0;
    Tweaks tweaks_;
    Insistence insistence_ = Insistence::none;
    std::string warned_of_copies_;  // the id of that device
    Exporter exporter_;             // last, since it may use the player's timeline
};

}  // namespace triptych
