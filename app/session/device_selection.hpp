// Which device the user has asked for, and what replaces one that fails.
#pragma once

#include "app/session/compile_status.hpp"
#include "app/session/notice.hpp"
#include "app/session/player.hpp"
#include "compute/device/ranking.hpp"

namespace triptych {

/// The devices that `auto` has ranked for one scene. Both lists are empty if the device was named.
struct DeviceCandidates {
    Ranking ranked{};
    Ranking untried{};  ///< the ranked devices that are left to fall back on
};

/// Opens devices for the window's scenes. Each player gets a Device object of its own, so that the running
/// scene goes on while another loads. Use it on OpenGL's thread.
class DeviceSelection {
public:
    /// `request` is what `--device` says. Throws if it names a device that cannot be opened. `notices` must
    /// outlive this.
    DeviceSelection(const std::string& request, unsigned threads, NoticeBoard& notices);
    DeviceSelection(const DeviceSelection&) = delete;
    DeviceSelection& operator=(const DeviceSelection&) = delete;

    /// Whether each scene gets the device that suits it, since the user has named none.
    [[nodiscard]] bool is_automatic() const { return automatic_request_.has_value(); }
    /// What `--device` would say for other work: `auto` or `gpu`, or else the id of the current device.
    [[nodiscard]] const std::string& request() const {
        return automatic_request_ ? *automatic_request_ : current_.id;
    }
    /// The device that gave the last frame. Before the first, it is the one that was named, or `cpu`.
    [[nodiscard]] const DeviceInfo& current() const { return current_; }
    /// Lists every device. The first call loads the drivers.
    const std::vector<DeviceInfo>& all();
    /// A sentence about the long compile that is under way, if any.
    [[nodiscard]] std::optional<std::string> compiling() const { return compile_status_->text(); }
    /// Options that bind a device to the window's OpenGL context and send its warnings to the notices.
    [[nodiscard]] DeviceOptions options(bool for_formulas = false) const;

    /// `request` is `auto` or `gpu`.
    void select_automatically(std::string_view request) { automatic_request_ = request; }
    /// The user has picked a device. It becomes the current one with its first frame.
    void select_by_name();
    /// Makes an open device the current one, for the next call of `open_named`.
    void keep_for_next_scene(std::shared_ptr<Device> device);
    /// Opens the named device for another scene: the one that `running` is moving to, or else the current
    /// one. `running` may be null.
    std::shared_ptr<Device> open_named(const Player* running);

    /// Takes the current device from a player's newest frame, and warns if a GPU's frames are copied through
    /// the host although the `wanted` path is direct sharing.
    void note_frame(const Player& player, SharingPath wanted);
    /// After a player's device has failed, opens the next of the `untried` devices if the selection is
    /// automatic. Otherwise it returns null, and the notice offers a replacement if there is one.
    std::shared_ptr<Device> replace(const Player& failed, const DeviceError& error, Ranking& untried);

private:
    NoticeBoard& notices_;
    unsigned threads_;
    std::shared_ptr<CompileStatus> compile_status_ = std::make_shared<CompileStatus>();
    std::optional<std::string> automatic_request_;
    std::shared_ptr<Device> unused_;  // already open, for the next scene
    DeviceInfo current_;
    std::vector<DeviceInfo> all_;
    std::string warned_of_copies_;  // the id of the last device that got that warning
};

}  // namespace triptych
