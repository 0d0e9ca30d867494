#include "app/session/scene_source.hpp"

#include <algorithm>
#include <utility>

#include "app/session/autosave.hpp"
#include "app/session/tweaks.hpp"
#include "compute/scene/inputs.hpp"
#include "compute/scene/scene_writer.hpp"
#include "compute/worlds.hpp"

namespace triptych {
namespace {

bool have_same_journal(const Scene& one, const Scene& other) {
    return std::ranges::equal(one.journal(), other.journal(),
                              [](const JournalEntry& a, const JournalEntry& b) {
                                  return a.step == b.step && a.edit.key == b.edit.key &&
                                         yaml::have_same_text(a.edit.value, b.edit.value);
                              });
}

bool differ_in(const Scene& present, const Scene& opened,
               const std::function<bool(const Parameter&)>& counts) {
    const Scene own = present.unmoved();
    return &own.schema() == &opened.schema() &&
           std::ranges::any_of(own.schema().parameters, [&](const Parameter& parameter) {
               return counts(parameter) &&
                      !yaml::have_same_text(own.find(parameter.key), opened.find(parameter.key));
           });
}

bool reads_any_of(const Scene& scene, const std::set<std::filesystem::path>& files) {
    std::error_code ignored;
    return std::ranges::any_of(scene.input_names(), [&](const std::string& name) {
        return std::ranges::any_of(
            files, [&](const auto& file) { return equivalent(file, scene.folder() / name, ignored); });
    });
}

}  // namespace

SceneSource::SceneSource(OpenedScene opened, std::function<void()> on_change)
    : opened_(std::move(opened)), on_change_(std::move(on_change)) {
    std::error_code ignored;
    const std::filesystem::path& file = opened_.scene.file();
    is_users_file_ = is_regular_file(file, ignored) && !Autosave::is_autosave(file);
    opened_.is_unsaved |= Autosave::is_autosave(file);
    may_save_over_ = is_users_file_ && is_saved_scene(file);
    written_ = last_write_time(file, ignored);
    watch(opened_.scene);
}

void SceneSource::watch(const Scene& running) {
    needs_restart_ = false;
    std::vector<std::filesystem::path> files;
    // A picture is a record, and nobody edits it.
    const bool is_followed = is_users_file_ && !opened_.is_picture;
    if (is_followed) files.push_back(opened_.scene.file());
    for (const auto& [name, file] : running.inputs().files()) {
        if (is_followed && !file.path.empty()) files.push_back(file.path);
    }
    if (std::exchange(watched_, files) != files || !watcher_)
        watcher_ = std::make_unique<FileWatcher>(files, on_change_);
}

SceneSource::Update SceneSource::reread(const Scene& present,
                                        const std::set<std::filesystem::path>& changed) {
    std::error_code ignored;
    const auto written = last_write_time(opened_.scene.file(), ignored);
    Scene fresh = open_scene(opened_.scene.file()).scene;
    for (const std::string& setting : opened_.settings) apply_setting(fresh, setting);
    if (fresh.schema().check != nullptr) fresh.schema().check(fresh);
    const auto has_other_keyframes = [&](const Scene& scene) {
        return !yaml::have_same_text(scene.find("keyframes"), opened_.scene.find("keyframes"));
    };
    if (!needs_restart_ && has_other_keyframes(present) &&
        (has_other_keyframes(fresh) || &fresh.schema() != &present.schema()))
        throw InputError(
            SourceLocation(fresh.file().string()),
            "its keyframes have changed on the disk, and there are unsaved ones here. F5 loads the file");
    const Scene old = std::exchange(opened_.scene, fresh);
    may_save_over_ = is_saved_scene(fresh.file());
    written_ = written;
    if (&fresh.schema() != &present.schema() || &old.schema() != &present.schema()) {
        needs_restart_ = true;
        return {.restart = fresh};
    }

    bool restarts = std::exchange(needs_restart_, false) || !have_same_journal(old, fresh) ||
                    old.keyframes().identity_text() != fresh.keyframes().identity_text() ||
                    reads_any_of(fresh, changed);
    Update update;
    const Scene own = present.unmoved();
    for (const Parameter& parameter : fresh.schema().parameters) {
        const std::string key(parameter.key);
        const yaml::SharedNode value = fresh.find(key);
        if (!yaml::have_same_text(old.find(key), value)) {
            update.edits.push_back({key, fresh.is_given(key) ? value : nullptr});
            // A world may choose its engine by a file, and may have replaced one by its edited contents.
            const bool is_plain =
                is_tweakable(parameter) || parameter.is_camera || parameter.effect == Parameter::Effect::draw;
            restarts |= parameter.effect == Parameter::Effect::restart || !is_plain ||
                        (parameter.effect == Parameter::Effect::live && !value);
        } else if (is_tweakable(parameter) || parameter.is_camera) {
            fresh.set(key, own.is_given(key) ? own.find(key) : nullptr);
        }
    }
    if (!restarts) return update;
    needs_restart_ = true;
    return {.restart = fresh};
}

bool SceneSource::is_changed_on_disk() const {
    std::error_code error;
    return may_save_over_ && last_write_time(opened_.scene.file(), error) != written_ && !error;
}

bool SceneSource::differs_from(const Scene& present) const {
    return opened_.is_unsaved || differ_in(present, opened_.scene, [](const Parameter& parameter) {
               return is_tweakable(parameter) || parameter.is_camera;
           });
}

bool SceneSource::has_unsaved_tweaks(const Scene& present) const {
    return opened_.is_unsaved || differ_in(present, opened_.scene, [&](const Parameter& parameter) {
               return may_save_over_ ? is_tweakable(parameter) : parameter.key == "keyframes";
           });
}

}  // namespace triptych
