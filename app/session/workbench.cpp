#include "app/session/workbench.hpp"

#include "app/session/keying.hpp"
#include "compute/scene/scene_writer.hpp"
#include "compute/worlds.hpp"

namespace triptych {

Workbench::Workbench(WorkbenchOptions options)
    : options_(std::move(options)),
      devices_(options_.device, options_.threads, notices_),
      loader_(devices_, notices_, options_.sharing, options_.on_progress),
      exporter_({options_.sharing, options_.on_progress}) {}

bool Workbench::update(Size size) {
    size = exporter_.size_for(size);
    // The player must stay while a picture's export uses its timeline.
    std::optional<SceneLoader::Loaded> loaded =
        exporter_.picture_progress() ? std::nullopt : loader_.update(size);
    bool has_new_frame = loaded.has_value();
    if (loaded) attempt([&] { replace_player(std::move(*loaded)); });
    const bool goes_on = player_ && exporter_.prepare(*player_) && !has_new_frame;
    if (goes_on) attempt([&] { has_new_frame = update_player(size); });
    if (has_new_frame) devices_.note_frame(*player_, options_.sharing);
    attempt([&] {
        if (const auto news =
                player_ ? exporter_.update(*player_, goes_on, size) : exporter_.collect_screenshot())
            tell(*news);
    });
    return has_new_frame;
}

bool Workbench::update_player(Size size) {
    try {
        return player_->update(size);
    } catch (const DeviceError& error) {
        if (!player_->has_lost_device()) throw;
        if (!loader_.is_loading()) loader_.cancel();  // the device on offer is now for the running scene
        if (std::shared_ptr<Device> next = devices_.replace(*player_, error, candidates_.untried))
            move_player_to(std::move(next));
        return false;
    }
}

void Workbench::replace_player(SceneLoader::Loaded loaded) {
    loader_.retire(std::exchange(player_, std::move(loaded.player)));
    candidates_ = std::move(loaded.candidates);
    if (loaded.request.opened) {
        for (const std::string& warning : player_->warnings()) notices_.warn(warning);
        source_.emplace(std::move(*loaded.request.opened), options_.on_progress);
        ++source_count_;
        tweaks_ = {};
    } else {
        source_->watch(player_->scene());
        tweaks_.move_to_start();
    }
    if (loaded.request.plays) player_->play();
}

bool Workbench::is_at_rest() const {
    return !loader_.is_loading() && (!player_ || player_->is_at_rest()) && !exporter_.is_busy();
}

void Workbench::open(const std::filesystem::path& file) {
    attempt([&] { open(open_scene(file)); });
}

void Workbench::open(OpenedScene opened, FatalErrors fatal) {
    const Scene scene = opened.scene;
    const bool is_picture = opened.is_picture;
    load({scene, is_picture ? scene.integer("steps") : 0, !is_picture && scene.flag("play"),
          std::move(opened)});
    loader_.make_fatal(fatal);
}

void Workbench::load(LoadRequest request, std::shared_ptr<Device> device) {
    // A warning stays if it may be about a device that was just chosen.
    if (!notices_.shows(Notice::Kind::warning) || (player_ && !device)) dismiss_notice();
    if (!device && !devices_.is_automatic()) device = devices_.open_named(player_.get());
    loader_.start(std::move(request), std::move(device));
}

void Workbench::edit(const std::vector<Edit>& edits) {
    attempt([&] {
        const Scene before = player_->present();
        std::vector<Edit> all;
        for (const Edit& change : edits) {
            std::ranges::move(player_->view().companions(player_->draw_context({}), change),
                              std::back_inserter(all));
            all.push_back(change);
        }
        if (move_into_keyframes(all, before, player_->target())) player_->go_to(player_->target());
        apply(all);
        tweaks_.note(before, all, player_->shown_step());
    });
}

void Workbench::apply(const std::vector<Edit>& edits) {
    const std::string identity = player_->present().keyframes().identity_text();
    std::vector<Edit> restarting;
    for (const Edit& change : edits) {
        if (player_->present().parameter(change.key).effect == Parameter::Effect::restart) {
            restarting.push_back(change);
        } else {
            player_->apply(change);
        }
    }
    if (restarting.empty() && identity == player_->present().keyframes().identity_text()) return;
    Scene changed = player_->present();
    for (const auto& [key, value] : restarting) changed.set(key, value);
    load({std::move(changed), 0, player_->is_playing()});
}

bool Workbench::revise(const Tweaks::Revision& revision) {
    const auto is_live = [&](const Edit& edit) {
        return player_->present().parameter(edit.key).effect == Parameter::Effect::live;
    };
    attempt([&] {
        // The journal is revised, or going back to an earlier step would bring the undone value back.
        if (player_->scene().schema().goes_back_quickly && std::ranges::any_of(revision.edits, is_live))
            player_->revise_at(revision.step);
        apply(revision.edits);
    });
    return !revision.edits.empty();
}

void Workbench::rewind() {
    tweaks_.move_to_start();
    player_->rewind();
}

void Workbench::reset_view() {
    const Schema& schema = player_->scene().schema();
    const Scene& opened = source_->opened().scene;
    if (schema.steps_move_camera) player_->go_to(0);
    for (const Parameter& parameter : schema.parameters) {
        if (parameter.is_camera && &opened.schema() == &schema)
            attempt([&] { apply({{std::string(parameter.key), opened.find(parameter.key)}}); });
    }
}

void Workbench::reload(const std::set<std::filesystem::path>& changed) {
    attempt([&] {
        SceneSource::Update update = source_->reread(player_->present(), changed);
        if (notices_.shows(Notice::Kind::error)) dismiss_notice();
        if (update.restart) load({std::move(*update.restart), 0, player_->is_playing()});
        apply(update.edits);
        if (update.restart || !update.edits.empty())
            tell({"Loaded the change of " + changed.begin()->filename().string()});
    });
}

void Workbench::save(const std::filesystem::path& path) {
    Scene scene = player_->present().unmoved();
    // Where steps only move the camera, a scene with no planned flight is saved where it has got to.
    if (scene.schema().steps_move_camera && scene.keyframes().tracks().empty() &&
        (scene.integer("steps") == 0 || source_->opened().is_picture)) {
        for (const auto& [key, value] : player_->view().camera(player_->draw_context({})))
            scene.set(key, value);
        scene.set("steps", nullptr);
    }
    if (scene.text("title") == source_->opened().scene.file().stem()) scene.set("title", nullptr);
    const std::filesystem::path kept = save_scene(scene, path);
    player_->apply({"title", yaml::scalar(scene.is_given("title") ? scene.title() : path.stem().string())});
    note_saved(path);
    tell({"Saved " + path.string() +
          (kept.empty() ? "" : "\nThe file with your comments is kept as " + kept.filename().string())});
}

void Workbench::note_saved(const std::filesystem::path& path) {
    dismiss_notice();
    source_.emplace(open_scene(path), options_.on_progress);
    source_->watch(player_->scene());
    ++source_count_;
}

LoadRequest Workbench::replay_request() const {
    return {player_->scene(), player_->shown_step(), player_->is_playing()};
}

// On `gl`, a formula stands in for the built-in engine, and the two have no state in common.
bool Workbench::can_carry_state_to(const DeviceInfo& device) const {
    return runs_formula(player_->scene()) ||
           (device.kind == DeviceKind::gl) == (player_->device().kind == DeviceKind::gl);
}

void Workbench::move_player_to(std::shared_ptr<Device> device) {
    if (can_carry_state_to(device->info())) {
        player_->move_to(std::move(device));
    } else {
        load(replay_request(), std::move(device));
    }
}

void Workbench::switch_device(std::string_view id) {
    attempt([&] {
        if (!is_automatic(id)) {
            switch_to_named(id);
            return;
        }
        devices_.select_automatically(id);
        if (loader_.is_loading() || player_)
            load(loader_.is_loading() ? *loader_.request() : replay_request());
    });
}

void Workbench::switch_to_named(std::string_view id) {
    std::shared_ptr<Device> device = open_device(id, devices_.options());
    const bool is_offered = notice() && notice()->offered_device == id;
    if (notice() && !notice()->offered_device.empty()) dismiss_notice();
    const bool is_loading = loader_.is_loading();
    if (!is_offered && player_) {
        const Scene& scene = is_loading ? *loading() : player_->scene();
        world_of(scene).require_support(scene, device->info());
    }
    devices_.select_by_name();
    // The running scene moves too, since it stays if the load fails or is cancelled.
    if (is_loading && player_ && can_carry_state_to(device->info()))
        player_->move_to(open_device(id, devices_.options()));
    if (loader_.request() && (is_loading || is_offered || !player_)) {
        load(*loader_.request(), std::move(device));
    } else if (player_) {
        move_player_to(std::move(device));
    } else {
        devices_.keep_for_next_scene(std::move(device));
    }
}

void Workbench::retry_best_device() {
    const Ranking& ranked = candidates_.ranked;
    if (!devices_.is_automatic() || ranked.empty() || !ranked.front().cuts_loops ||
        ranked.front().id == device().id)
        return;
    candidates_.untried = ranked;
    attempt([&] { player_->move_to(open_next(candidates_.untried, devices_.options(true))); });
}

}  // namespace triptych
