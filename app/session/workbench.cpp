#include "app/session/workbench.hpp"

#include <fmt/core.h>

#include "app/export/picture_folder.hpp"
#include "app/export/png.hpp"
#include "render/context.hpp"

namespace triptych {

Workbench::Workbench(std::string_view device, unsigned threads, std::function<void()> on_progress)
    : threads_(threads),
      on_progress_(std::move(on_progress)),
      unused_device_(open_named(device)),
      device_(unused_device_->info()) {}

std::shared_ptr<Device> Workbench::open_named(std::string_view id) const {
    return open_device(id, {threads_, current_gl_binding()});
}

void Workbench::attempt(const std::function<void()>& action) {
    try {
        action();
    } catch (const std::bad_alloc&) {
        notice_ = {"Out of memory; use a smaller scene.", true};
    } catch (const std::exception& error) {
        notice_ = {error.what(), true};
    }
}

bool Workbench::update(Size size) {
    std::erase_if(retired_, [](const std::unique_ptr<Player>& player) { return !player->is_working(); });
    const Player* before = player_.get();
    if (loading_ && insists_)
        update_loading(size);
    else if (loading_)
        attempt([&] { update_loading(size); });

    bool has_new_frame = player_.get() != before;
    if (player_ && !has_new_frame) attempt([&] { has_new_frame = player_->update(size); });
    if (player_ && has_new_frame) device_ = player_->buffer().device().info();
    return has_new_frame;
}

void Workbench::update_loading(Size size) {
    try {
        loading_->update(size);
    } catch (...) {
        loading_.reset();
        throw;
    }
    if (!loading_->has_frame()) return;
    retire(std::exchange(player_, std::move(loading_)));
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
    if (opened.is_picture) loading_->go_to(opened.scene.whole("steps"));
    next_as_opened_ = std::move(opened.scene);
}

void Workbench::load(Scene scene) {
    // Each player has a device of its own, so that the running one goes on while another loads.
    std::shared_ptr<Device> device =
        unused_device_ ? std::exchange(unused_device_, nullptr) : open_named(device_.id);
    retire(
        std::exchange(loading_, std::make_unique<Player>(std::move(scene), std::move(device), on_progress_)));
    next_as_opened_.reset();
    notice_.reset();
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
                player_->apply(change);
                continue;
            }
            Scene changed = player_->present();
            changed.set(change.key, change.value);
            load(std::move(changed));
            plays_when_loaded_ = player_->is_playing();
        }
    });
}

void Workbench::reset() {
    player_->rewind();
    if (player_->scene().world().steps_move_camera) reset_view();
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

void Workbench::switch_device(std::string_view id) {
    attempt([&] {
        std::shared_ptr<Device> opened = open_named(id);
        if (player_) {
            player_->move_to(std::move(opened));
        } else {
            device_ = opened->info();
            unused_device_ = std::move(opened);
        }
    });
}

const std::vector<DeviceInfo>& Workbench::devices() {
    if (devices_.empty()) devices_ = list_devices({threads_});
    return devices_;
}

}  // namespace triptych
