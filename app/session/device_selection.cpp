#include "app/session/device_selection.hpp"

#include "app/session/console.hpp"
#include "compute/device/gl/gl_device.hpp"
#include "compute/worlds.hpp"
#include "render/context.hpp"

namespace triptych {

DeviceSelection::DeviceSelection(const std::string& request, unsigned threads, NoticeBoard& notices)
    : notices_(notices), threads_(threads) {
    if (triptych::is_automatic(request)) select_automatically(request);
    keep_for_next_scene(open_device(is_automatic() ? "cpu" : request, options()));
}

const std::vector<DeviceInfo>& DeviceSelection::all() {
    if (all_.empty()) all_ = list_devices(options(true));
    return all_;
}

DeviceOptions DeviceSelection::options(bool for_formulas) const {
    return {.threads = threads_,
            .gl = current_gl_binding(),
            .warn = [&notices = notices_](const std::string& message) { notices.warn(message); },
            .report_compiling =
                [status = compile_status_](const std::string& sentence) { status->report(sentence); },
            .for_formulas = for_formulas};
}

void DeviceSelection::select_by_name() {
    automatic_request_.reset();
    unused_.reset();
}

void DeviceSelection::keep_for_next_scene(std::shared_ptr<Device> device) {
    current_ = device->info();
    unused_ = std::move(device);
}

std::shared_ptr<Device> DeviceSelection::open_named(const Player* running) {
    if (unused_) return std::exchange(unused_, nullptr);
    return open_device(running != nullptr ? running->destination().value_or(current_.id) : current_.id,
                       options());
}

void DeviceSelection::note_frame(const Player& player, SharingPath wanted) {
    const SharedBuffer& buffer = player.buffer();
    current_ = buffer.device().info();
    const bool copies_unasked = buffer.path() == SharingPath::host_copy && wanted == SharingPath::interop;
    if (copies_unasked && current_.is_gpu && std::exchange(warned_of_copies_, current_.id) != current_.id)
        notices_.warn(buffer.host_copy_warning());
}

std::shared_ptr<Device> DeviceSelection::replace(const Player& failed, const DeviceError& error,
                                                 Ranking& untried) {
    const DeviceOptions how = options(runs_formula(failed.scene()));
    if (is_automatic() && !untried.empty()) return open_fallback(untried, failed.device(), error.what(), how);
    warn_on_stderr(error.what());
    notices_.tell(
        {error.what(), Notice::Kind::error, suggest_replacement(failed.device(), how).value_or("")});
    return nullptr;
}

}  // namespace triptych
