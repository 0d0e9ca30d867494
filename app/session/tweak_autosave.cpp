#include "app/session/tweak_autosave.hpp"

#include <algorithm>

#include "app/session/console.hpp"
#include "compute/scene/scene_writer.hpp"

namespace triptych {

TweakAutosave::~TweakAutosave() {
    try {
        writer_.collect();
        if (is_outdated_) start_writing();
        writer_.collect();
    } catch (const std::exception& error) {
        warn_on_stderr(error.what());
    }
}

void TweakAutosave::update() {
    const SceneSource& source = workbench_.source();
    if (std::exchange(source_count_, workbench_.source_count()) != workbench_.source_count()) {
        const std::filesystem::path& file = source.opened().scene.file();
        if (!autosave_ || autosave_->path() != file) discard();
        if (!autosave_ && Autosave::is_autosave(file)) autosave_.emplace(file);
    }
    const Scene present = workbench_.player()->present().unmoved();
    if (!source.has_unsaved_tweaks(present)) {
        discard();
        return;
    }
    const auto has_changed = [&](const Parameter& parameter) {
        return is_tweakable(parameter) && present.find(parameter.key) != latest_->find(parameter.key);
    };
    if (!latest_ || std::ranges::any_of(present.schema().parameters, has_changed)) {
        latest_ = present;
        is_outdated_ = true;
    }
    if (!writer_.is_done()) return;
    writer_.collect();
    if (is_outdated_) start_writing();
}

void TweakAutosave::start_writing() {
    is_outdated_ = false;
    Scene scene = *latest_;
    scene.set("title", yaml::scalar(scene.title()));
    if (!autosave_) autosave_.emplace(Autosave::unused_path(scene.title()));
    writer_.start(
        [this, scene = std::move(scene)] { autosave_->write(saved_scene_text(scene, autosave_->path())); });
}

void TweakAutosave::discard() {
    latest_.reset();
    is_outdated_ = false;
    if (!autosave_) return;
    try {
        writer_.collect();
    } catch (const std::runtime_error& error) {
        warn_on_stderr(error.what());
    }
    autosave_->remove();
    autosave_.reset();
}

}  // namespace triptych
