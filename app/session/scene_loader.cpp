#include "app/session/scene_loader.hpp"

#include "compute/worlds.hpp"

namespace triptych {

void SceneLoader::start(LoadRequest request, std::shared_ptr<Device> device) {
    cancel();
    request_ = std::move(request);
    if (device) {
        start_player(std::move(device));
        return;
    }
    ranker_ = std::make_unique<DeviceRanker>(
        devices_.request(), world_of(request_->scene).device_options(request_->scene, {}, devices_.options()),
        on_progress_);
}

void SceneLoader::cancel() {
    if (ranker_) retired_rankers_.push_back(std::move(ranker_));
    retire(std::move(player_));
    request_.reset();
    candidates_ = {};
    fatal_errors_ = FatalErrors::none;
}

void SceneLoader::retire(std::unique_ptr<Player> player) {
    if (!player) return;
    player->abandon();
    retired_players_.push_back(std::move(player));
}

std::optional<SceneLoader::Loaded> SceneLoader::update(Size size) {
    std::erase_if(retired_players_, [](const auto& player) { return !player->is_working(); });
    std::erase_if(retired_rankers_, [](const auto& ranker) { return ranker->is_done(); });
    const auto advance = [&] {
        if (ranker_ && ranker_->is_done()) finish_ranking();
        if (player_) update_player(size);
    };
    fatal_errors_ == FatalErrors::none ? notices_.attempt(advance) : advance();
    if (!player_ || !player_->has_frame()) return std::nullopt;
    Loaded loaded{std::move(player_), std::move(*request_), std::move(candidates_)};
    cancel();
    return loaded;
}

void SceneLoader::finish_ranking() {
    const std::unique_ptr<DeviceRanker> ranker = std::move(ranker_);
    const DeviceRanker::Result result = ranker->collect();
    for (const std::string& warning : result.warnings) notices_.warn_once(warning);
    candidates_ = {result.ranking, result.ranking};
    start_player(open_next(candidates_.untried, devices_.options()));
}

void SceneLoader::start_player(std::shared_ptr<Device> device) {
    player_ = std::make_unique<Player>(request_->scene, std::move(device), sharing_, on_progress_);
    player_->go_to(request_->step);
}

void SceneLoader::update_player(Size size) {
    try {
        player_->update(size);
    } catch (const DeviceError& error) {
        const std::unique_ptr<Player> failed = std::move(player_);
        const bool may_fall_back = devices_.is_automatic() && failed->device().kind != DeviceKind::cpu;
        if (fatal_errors_ == FatalErrors::all && !may_fall_back) throw;
        if (std::shared_ptr<Device> next = devices_.replace(*failed, error, candidates_.untried)) {
            start_player(std::move(next));
        } else {
            fatal_errors_ = FatalErrors::none;
        }
    } catch (...) {
        cancel();
        throw;
    }
}

}  // namespace triptych
