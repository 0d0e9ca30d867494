// Takes a scene from the request to its first frame, beside the scene that is running.
#pragma once

#include "app/session/device_ranker.hpp"
#include "app/session/device_selection.hpp"
#include "compute/scene/scene_file.hpp"

namespace triptych {

/// A scene to load, and what to do once it has loaded.
struct LoadRequest {
    Scene scene;
    std::uint64_t step = 0;
    bool plays = false;
    std::optional<OpenedScene> opened{};  ///< empty if the running scene only starts again
};

/// The failures of a load that `update` throws. The others become notices.
enum class FatalErrors : std::uint8_t {
    none,
    input,  ///< all but those of a device
    all,    ///< those of a device too, unless `auto` has another to fall back on
};

/// A load ranks the devices if none is given, and then runs a Player until that has a frame. If a device
/// fails, `auto` goes on with the next. Otherwise the request stays, so that it can be started on another
/// device. Use it on OpenGL's thread.
class SceneLoader {
public:
    struct Loaded {
        std::unique_ptr<Player> player;
        LoadRequest request;
        DeviceCandidates candidates;
    };

    /// `devices` and `notices` must outlive it. The other two are given to each Player.
    SceneLoader(DeviceSelection& devices, NoticeBoard& notices, SharingPath sharing,
                std::function<void()> on_progress)
        : devices_(devices), notices_(notices), sharing_(sharing), on_progress_(std::move(on_progress)) {}

    /// Cancels the load that is under way, and starts this one. A null device is chosen by ranking.
    void start(LoadRequest request, std::shared_ptr<Device> device);
    /// Applies until the load that is under way has ended.
    void make_fatal(FatalErrors errors) { fatal_errors_ = errors; }
    void cancel();
    /// Call once a frame. Returns the scene when it has its first frame.
    std::optional<Loaded> update(Size size);
    /// Keeps a player that is no longer wanted until its worker has ended, so that the caller need not wait.
    void retire(std::unique_ptr<Player> player);

    [[nodiscard]] bool is_loading() const { return ranker_ || player_; }
    [[nodiscard]] double fraction_loaded() const { return player_ ? player_->fraction_loaded() : 0; }
    /// The request that is loading, or that waits for another device.
    [[nodiscard]] const std::optional<LoadRequest>& request() const { return request_; }

private:
    void finish_ranking();
    void start_player(std::shared_ptr<Device> device);
    void update_player(Size size);

    DeviceSelection& devices_;
    NoticeBoard& notices_;
    SharingPath sharing_;
    std::function<void()> on_progress_;

    std::optional<LoadRequest> request_;
    DeviceCandidates candidates_;
    FatalErrors fatal_errors_ = FatalErrors::none;
    std::unique_ptr<DeviceRanker> ranker_;
    std::unique_ptr<Player> player_;
    std::vector<std::unique_ptr<DeviceRanker>> retired_rankers_;
    std::vector<std::unique_ptr<Player>> retired_players_;
};

}  // namespace triptych
