#include "app/session/workbench.hpp"

#include <fmt/core.h>

#include "app/session/console.hpp"
#include "app/session/keying.hpp"
#include "compute/device/gl/gl_device.hpp"
#include "compute/scene/scene_writer.hpp"
#include "compute/worlds.hpp"
#include "render/context.hpp"

namespace triptych {

Workbench::Workbench(WorkbenchOptions options)
    : options_(std::move(options)),
      is_automatic_(is_automatic(options_.device)),
      unused_device_(open_device(is_automatic_ ? "cpu" : options_.device, device_options(false))),
      device_(unused_device_->info()),
      exporter_({options_.sharing, options_.on_progress}) {}

DeviceOptions Workbench::device_options(bool for_formulas) {
    return {.threads = options_.threads,
            .gl = current_gl_binding(),
            .warn = [this](const std::string& message) { warn(message); },
            .report_compiling =
                [status = compile_status_](const std::string& sentence) { status->report(sentence); },
            .for_formulas = for_formulas};
}

void Workbench::warn(const std::string& message) {
    warn_on_stderr(message);
    const bool adds = notice_ && notice_->kind == Notice::Kind::warning;
    notice_ = {adds ? notice_->text + "\n" + message : message, Notice::Kind::warning};
}

void Workbench::attempt(const std::function<void()>& action) {
    try {
        action();
    } catch (const std::bad_alloc&) {
        notice_ = {"Out of memory; use a smaller scene.", Notice::Kind::error};
    } catch (const std::exception& error) {
        notice_ = {error.what(), Notice::Kind::error};
    }
}

bool Workbench::update(Size size) {
    std::erase_if(retired_, [](const std::unique_ptr<Player>& player) { return !player->is_working(); });
    std::erase_if(retired_choices_,
                  [](const std::unique_ptr<DeviceChoice>& choice) { return choice->is_done(); });
    if (choice_ && choice_->is_done()) {
        insistence_ != Insistence::none ? finish_choice() : attempt([&] { finish_choice(); });
    }
    const Player* before = player_.get();
    size = exporter_.size_for(size);
    if (loading_ && insistence_ != Insistence::none) {
        update_loading(size);
    } else if (loading_ && !exporter_.picture_share_done()) {
        attempt([&] { update_loading(size); });
    }
    bool has_new_frame = player_.get() != before;
    const bool goes_on = player_ && exporter_.prepare(*player_) && !has_new_frame;
    if (goes_on) attempt([&] { has_new_frame = update_player(size); });
    if (player_ && has_new_frame) note_device();
    attempt([&] {
        if (const auto news =
                player_ ? exporter_.update(*player_, goes_on, size) : exporter_.collect_screenshot())
            notice_ = news;
    });
    return has_new_frame;
}

std::shared_ptr<Device> Workbench::replacement_for(const Player& failed, const DeviceError& error,
                                                   Ranking& untried) {
    const DeviceOptions how = device_options(runs_formula(failed.scene()));
    if (is_automatic_ && !untried.empty()) return open_fallback(untried, failed.device(), error.what(), how);
    const Ranking others = rank_replacements(failed.device(), how);
    warn_on_stderr(error.what());
    notice_ = {error.what(), Notice::Kind::error, others.empty() ? "" : others.front().id};
    return nullptr;
}

bool Workbench::update_player(Size size) {
    try {
        return player_->update(size);
    } catch (const DeviceError& error) {
        if (!player_->is_stranded()) throw;
        if (loading() == nullptr) launch_.reset();
        if (std::shared_ptr<Device> next = replacement_for(*player_, error, untried_))
            move_player_to(std::move(next));
        return false;
    }
}

void Workbench::note_device() {
    const SharedBuffer& buffer = player_->buffer();
    device_ = buffer.device().info();
    const bool copies_unasked =
        buffer.path() == SharingPath::host_copy && options_.sharing == SharingPath::interop;
    if (copies_unasked && device_.is_gpu && std::exchange(warned_of_copies_, device_.id) != device_.id)
        warn(buffer.host_copy_warning());
}

void Workbench::update_loading(Size size) {
    try {
        loading_->update(size);
    } catch (const DeviceError& error) {
        const std::unique_ptr<Player> failed = std::move(loading_);
        if (insistence_ == Insistence::full && (!is_automatic_ || failed->device().kind == DeviceKind::cpu))
            throw;
        if (std::shared_ptr<Device> next = replacement_for(*failed, error, launch_->untried)) {
            start_loading(std::move(next));
        } else {
            insistence_ = Insistence::none;
        }
        return;
    } catch (...) {
        cancel_loading();
        throw;
    }
    if (!loading_->has_frame()) return;
    retire(std::exchange(player_, std::move(loading_)));
    Launch launch = *std::exchange(launch_, std::nullopt);
    ranked_ = std::move(launch.ranked);
    untried_ = std::move(launch.untried);
    if (launch.opened) {
        for (const std::string& warning : player_->warnings()) warn(warning);
        source_.emplace(std::move(*launch.opened), options_.on_progress);
        ++source_count_;
        tweaks_ = {};
    } else {
        source_->watch(player_->scene());
        tweaks_.move_to_start();
    }
    if (launch.plays) player_->play();
    insistence_ = Insistence::none;
}

bool Workbench::is_at_rest() const {
    return loading() == nullptr && (!player_ || player_->is_at_rest()) && !exporter_.is_busy();
}

void Workbench::open(const std::filesystem::path& file) {
    attempt([&] { open(open_scene(file)); });
}

void Workbench::open(OpenedScene opened) {
    const Scene scene = opened.scene;
    const bool is_picture = opened.is_picture;
    load({scene, is_picture ? scene.integer("steps") : 0, !is_picture && scene.flag("play"),
          std::move(opened)});
}

std::shared_ptr<Device> Workbench::named_device() {
    if (unused_device_) return std::exchange(unused_device_, nullptr);
    return open_device(player_ ? player_->destination().value_or(device_.id) : device_.id,
                       device_options(false));
}

void Workbench::load(Launch launch, std::shared_ptr<Device> device) {
    // A warning is about the device, if that was just chosen.
    if (notice_ && (notice_->kind != Notice::Kind::warning || (player_ && !device))) notice_.reset();
    // Each player has a device of its own, so that the running one goes on while another loads.
    if (!device && !is_automatic_) device = named_device();
    cancel_loading();
    launch_ = std::move(launch);
    if (device) {
        start_loading(std::move(device));
        return;
    }
    choice_ = std::make_unique<DeviceChoice>(
        options_.device, world_of(launch_->scene).device_options(launch_->scene, {}, device_options(false)),
        options_.on_progress);
}

void Workbench::finish_choice() {
    const std::unique_ptr<DeviceChoice> choice = std::move(choice_);
    DeviceChoice::Result result = choice->collect();
    for (const std::string& warning : result.warnings) {
        if (given_warnings_.insert(warning).second) warn(warning);
    }
    launch_->ranked = launch_->untried = std::move(result.ranking);
    start_loading(open_next(launch_->untried, device_options(false)));
}

void Workbench::start_loading(std::shared_ptr<Device> device) {
    loading_ =
        std::make_unique<Player>(launch_->scene, std::move(device), options_.sharing, options_.on_progress);
    loading_->go_to(launch_->step);
}

void Workbench::cancel_loading() {
    if (choice_) retired_choices_.push_back(std::move(choice_));
    retire(std::move(loading_));
    launch_.reset();
}

void Workbench::retire(std::unique_ptr<Player> player) {
    if (!player) return;
    player->abandon();
    retired_.push_back(std::move(player));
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
    const std::string course = player_->present().keyframes().course_text();
    std::vector<Edit> restarting;
    for (const Edit& change : edits) {
        if (player_->present().parameter(change.key).effect == Parameter::Effect::restart) {
            restarting.push_back(change);
            continue;
        }
        player_->apply(change);
        // `auto` leaves llvmpipe when that cuts a loop, and another formula may fit again.
        if (change.key == "kernel" && is_automatic_ && !ranked_.empty() && ranked_.front().cuts_loops &&
            ranked_.front().id != device_.id) {
            untried_ = ranked_;
            player_->move_to(open_next(untried_, device_options(true)));
        }
    }
    if (restarting.empty() && course == player_->present().keyframes().course_text()) return;
    Scene changed = player_->present();
    for (const auto& [key, value] : restarting) changed.set(key, value);
    load({std::move(changed), 0, player_->is_playing()});
}

bool Workbench::revise(const Tweaks::Revision& revision) {
    const auto is_live = [&](const Edit& edit) {
        return player_->present().parameter(edit.key).effect == Parameter::Effect::live;
    };
    attempt([&] {
        // Otherwise going back would bring the value back.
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
        if (notice_ && notice_->kind == Notice::Kind::error) notice_.reset();
        if (update.restart) load({std::move(*update.restart), 0, player_->is_playing()});
        apply(update.edits);
        if (update.restart || !update.edits.empty())
            notice_ = {"Loaded the change of " + changed.begin()->filename().string()};
    });
}

void Workbench::save(const std::filesystem::path& path) {
    Scene scene = player_->present().unmoved();
    // A zoom that is no flight of its own opens where it has got to.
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
    notice_ = {"Saved " + path.string()};
    if (!kept.empty())
        notice_->text += "\nThe file with your comments is kept as " + kept.filename().string();
}

void Workbench::note_saved(const std::filesystem::path& path) {
    notice_.reset();
    source_.emplace(open_scene(path), options_.on_progress);
    source_->watch(player_->scene());
    ++source_count_;
}

void Workbench::move_player_to(std::shared_ptr<Device> device) {
    const auto is_gl = [](const DeviceInfo& info) { return info.kind == DeviceKind::gl; };
    if (runs_formula(player_->scene()) || is_gl(device->info()) == is_gl(player_->device())) {
        player_->move_to(std::move(device));
        return;
    }
    // On `gl`, a formula stands in for the built-in engine, and the two have no state in common.
    load({player_->scene(), player_->shown_step(), player_->is_playing()}, std::move(device));
}

void Workbench::switch_device(std::string_view id) {
    attempt([&] {
        if (is_automatic(id)) {
            is_automatic_ = true;
            options_.device = id;
            if (player_) load({player_->scene(), player_->shown_step(), player_->is_playing()});
            return;
        }
        std::shared_ptr<Device> opened = open_device(id, device_options(false));
        const bool is_offered = notice_ && notice_->offered_device == id;
        if (notice_ && !notice_->offered_device.empty()) notice_.reset();
        if (!is_offered && player_)
            world_of(player_->scene()).require_support(player_->scene(), opened->info());
        is_automatic_ = false;
        unused_device_.reset();
        if (launch_ && (is_offered || !player_)) {
            load(*launch_, std::move(opened));
        } else if (player_) {
            move_player_to(std::move(opened));
        } else {
            device_ = opened->info();
            unused_device_ = std::move(opened);
        }
    });
}

const std::vector<DeviceInfo>& Workbench::devices() {
    if (devices_.empty()) devices_ = list_devices(device_options(true));
    return devices_;
}

}  // namespace triptych
