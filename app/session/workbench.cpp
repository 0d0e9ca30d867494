#include "app/session/workbench.hpp"

#include <fmt/core.h>

#include "app/export/picture_folder.hpp"
#include "app/export/png.hpp"
#include "app/worlds/world.hpp"
#include "compute/common/text.hpp"
#include "compute/device/gl/gl_device.hpp"
#include "render/context.hpp"

namespace triptych {

Workbench::Workbench(WorkbenchOptions options)
    : options_(std::move(options)),
      is_automatic_(lower_case(options_.device) == "auto"),
      unused_device_(open_device(options_.device, device_options(false))),
      device_(unused_device_->info()) {}

DeviceOptions Workbench::device_options(bool for_formulas) {
    return {.threads = options_.threads,
            .gl = current_gl_binding(),
            .warn = [this](const std::string& message) { warn(message); },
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
    const Player* before = player_.get();
    if (loading_ && insists_) {
        update_loading(size);
    } else if (loading_) {
        attempt([&] { update_loading(size); });
    }
    bool has_new_frame = player_.get() != before;
    if (player_ && !has_new_frame) attempt([&] { has_new_frame = update_player(size); });
    if (player_ && has_new_frame) note_device();
    if (player_.get() != before) picture_is_due_ = false;
    if (picture_is_due_ && !player_->sight(size).frame.is_coarse) save_picture(size);
    return has_new_frame;
}

bool Workbench::update_player(Size size) {
    try {
        return player_->update(size);
    } catch (const DeviceError& error) {
        if (!player_->is_stranded()) throw;
        auto next =
            open_fallback(player_->device(), error.what(), device_options(runs_formula(player_->scene())));
        if (!next) throw;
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
        const bool may_replace = !insists_ || is_automatic_;
        auto next = may_replace ? open_fallback(failed->device(), error.what(),
                                                device_options(runs_formula(failed->scene())))
                                : nullptr;
        if (!next) throw;
        loading_ = std::make_unique<Player>(failed->scene(), std::move(next), options_.sharing,
                                            options_.on_progress);
        loading_->go_to(step_when_loaded_);
    } catch (...) {
        loading_.reset();
        throw;
    }
    if (!loading_->has_frame()) return;
    retire(std::exchange(player_, std::move(loading_)));
    for (const std::string& warning : next_as_opened_ ? player_->warnings() : std::vector<std::string>())
        warn(warning);
    if (next_as_opened_) as_opened_ = std::exchange(next_as_opened_, std::nullopt);
    if (plays_when_loaded_) player_->play();
    insists_ = false;
}

bool Workbench::is_at_rest() const {
    return !loading_ && (!player_ || player_->is_at_rest());
}

void Workbench::open(const std::filesystem::path& file) {
    attempt([&] { open(open_scene(file)); });
}

void Workbench::open(OpenedScene opened) {
    load(opened.scene);
    plays_when_loaded_ = !opened.is_picture && opened.scene.flag("play");
    if (opened.is_picture) step_when_loaded_ = opened.scene.whole("steps");
    loading_->go_to(step_when_loaded_);
    next_as_opened_ = std::move(opened.scene);
}

std::shared_ptr<Device> Workbench::device_for(const Scene& scene) {
    const DeviceOptions how = device_options(runs_formula(scene));
    std::shared_ptr<Device> unused = std::exchange(unused_device_, nullptr);
    // What is fastest for a formula is not so for the built-in engines.
    if (is_automatic_ && how.for_formulas != (player_ && runs_formula(player_->scene())))
        return open_device("auto", how);
    if (unused) return unused;
    try {
        return open_device(player_ ? player_->destination().value_or(device_.id) : device_.id, how);
    } catch (const DeviceError& error) {
        return open_fallback(device_, error.what(), how);
    }
}

void Workbench::load(Scene scene, std::shared_ptr<Device> device) {
    // Each player has a device of its own, so that the running one goes on while another loads.
    if (player_ || (notice_ && notice_->kind != Notice::Kind::warning))
        notice_.reset();  // at the start, a warning is about the device
    if (!device) device = device_for(scene);
    retire(std::exchange(loading_, std::make_unique<Player>(std::move(scene), std::move(device),
                                                            options_.sharing, options_.on_progress)));
    next_as_opened_.reset();
    step_when_loaded_ = 0;
}

void Workbench::cancel_loading() {
    retire(std::move(loading_));
}

void Workbench::retire(std::unique_ptr<Player> player) {
    if (!player) return;
    player->abandon();
    retired_.push_back(std::move(player));
}

void Workbench::edit(const std::vector<Edit>& edits) {
    attempt([&] {
        for (const Edit& change : edits) {
            if (player_->present().parameter(change.key).effect != Parameter::Effect::restart) {
                for (const Edit& companion : player_->view().companions(player_->sight({}), change))
                    player_->apply(companion);
                player_->apply(change);
                // `auto` leaves llvmpipe when that cuts a loop, and another formula may fit again.
                if (change.key == "kernel" && is_automatic_ && device_.kind == DeviceKind::opencl &&
                    !device_.is_gpu) {
                    std::shared_ptr<Device> fastest = open_device("auto", device_options(true));
                    if (fastest->info().id != device_.id) player_->move_to(std::move(fastest));
                }
                continue;
            }
            Scene changed = player_->present();
            changed.set(change.key, change.value);
            load(std::move(changed));
            plays_when_loaded_ = player_->is_playing();
        }
    });
}

void Workbench::reset_view() {
    const World& world = player_->scene().world();
    if (world.steps_move_camera) player_->go_to(0);
    for (const Parameter& parameter : world.parameters) {
        if (parameter.is_camera && as_opened_)
            edit({{std::string(parameter.key), as_opened_->find(parameter.key)}});
    }
}

void Workbench::save_picture(Size size) {
    picture_is_due_ = player_->sight(size).frame.is_coarse;
    if (picture_is_due_) {
        player_->pause();
        notice_ = {"The picture will be saved once it is complete."};
        return;
    }
    attempt([&] {
        const std::uint64_t step = player_->sight(size).frame.step;
        const std::filesystem::path path =
            unused_picture_path(fmt::format("{}-step{}", player_->scene().world().kind, step));
        write_png(path, player_->draw(size).read(), scene_text(player_->scene(), step));
        notice_ = {"Saved " + path.string()};
    });
}

void Workbench::save_picture(const Image& image) {
    attempt([&] {
        const std::filesystem::path path = unused_picture_path("window");
        write_png(path, image, player_ ? scene_text(player_->scene(), player_->sight({}).frame.step) : "");
        notice_ = {"Saved " + path.string()};
    });
}

const DeviceInfo& Workbench::device() const {
    return device_;
}

void Workbench::move_player_to(std::shared_ptr<Device> device) {
    const auto is_gl = [](const DeviceInfo& info) { return info.kind == DeviceKind::gl; };
    if (runs_formula(player_->scene()) || is_gl(device->info()) == is_gl(player_->device())) {
        player_->move_to(std::move(device));
        return;
    }
    // On `gl`, a formula stands in for the built-in engine, and the two have no state in common.
    const std::optional<Notice> kept = notice_;
    load(player_->scene(), std::move(device));
    if (kept && kept->kind == Notice::Kind::warning) notice_ = kept;
    plays_when_loaded_ = player_->is_playing();
    loading_->go_to(step_when_loaded_ = player_->sight({}).frame.step);
}

void Workbench::switch_device(std::string_view id) {
    attempt([&] {
        std::shared_ptr<Device> opened = open_device(id, device_options(false));
        if (player_ && player_->scene().world().has_formula == nullptr)
            refuse_gl(opened->info(), "scenes of kind " + std::string(player_->scene().world().kind));
        is_automatic_ = false;
        if (player_) {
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
