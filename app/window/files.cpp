#include "app/window/files.hpp"

#include <algorithm>
#include <charconv>

#include "app/session/autosave.hpp"
#include "app/window/tools.hpp"
#include "compute/common/text.hpp"
#include "compute/common/user_folders.hpp"
#include "compute/worlds.hpp"

namespace triptych {
namespace {

namespace fs = std::filesystem;

/// File managers copy a `file://` URL, some of them after a line that says "copy".
fs::path path_in(std::string_view text) {
    constexpr std::string_view scheme = "file://";
    const std::size_t url = text.find(scheme);
    if (url == std::string_view::npos) return trim(text);
    text.remove_prefix(std::min(text.find('/', url + scheme.size()), text.size()));
    text = text.substr(0, text.find_first_of("\r\n"));
    std::string path;
    for (std::size_t i = 0; i < text.size(); ++i) {
        unsigned char code = 0;
        const bool is_escape =
            text[i] == '%' && i + 2 < text.size() &&
            std::from_chars(text.begin() + i + 1, text.begin() + i + 3, code, 16).ptr == text.begin() + i + 3;
        path += is_escape ? static_cast<char>(code) : text[i];
        if (is_escape) i += 2;
    }
    return path;
}

bool tools_have_unsaved_work(const UiState& ui) {
    return std::ranges::any_of(ui.tools, &Tools::has_unsaved_work);
}

bool has_unsaved_tweaks(const UiState& ui) {
    const Player* player = ui.workbench.player();
    return player != nullptr && ui.workbench.source().has_unsaved_tweaks(player->present());
}

}  // namespace

void open_file(UiState& ui, const fs::path& file) {
    const auto takes = [&](const std::shared_ptr<Tools>& tools) { return tools->take_file(ui, file); };
    if (ui.player() != nullptr && std::ranges::any_of(ui.tools, takes)) return;
    leave_scene(ui, [file](UiState& later) { later.workbench.open(file); });
}

void open_text(UiState& ui, const std::string& text) {
    ui.workbench.attempt([&] {
        std::error_code ignored;
        if (const fs::path path = path_in(text); fs::is_regular_file(path, ignored)) {
            open_file(ui, path);
            return;
        }
        const SourceLocation place("pasted");
        if (text.find("kind") == std::string::npos)
            throw InputError(place,
                             quote(trim(text)) + " is neither the path of a file nor the text of a scene");
        leave_scene(ui, [scene = parse_scene({decode_text(text, place), place})](UiState& later) {
            later.workbench.attempt([&] { later.workbench.open(OpenedScene{scene}); });
        });
    });
}

void choose_file(UiState& ui, FileRequest request) {
    ui.file_request = std::move(request);
    ui.shows_file_chooser = true;
}

void save(UiState& ui, bool asks_for_name) {
    const SceneSource& source = ui.workbench.source();
    if (source.is_changed_on_disk()) {
        ui.workbench.tell(
            {"The file has changed on the disk. Choose another name, or replace it.", Notice::Kind::warning});
        asks_for_name = true;
    }
    if (std::ranges::any_of(ui.tools,
                            [&](const auto& tools) { return tools->save_scene(ui, asks_for_name); }))
        return;
    if (tools_have_unsaved_work(ui)) {
        for (const std::shared_ptr<Tools>& tools : ui.tools) tools->save_work(ui);
        if (!asks_for_name && !source.differs_from(ui.workbench.player()->present())) return;
    }
    const fs::path& file = source.opened().scene.file();
    const fs::path path =
        source.may_save_over() ? file : path_for_edits(Autosave::is_autosave(file) ? "recovered" : file);
    if (source.may_save_over() && !asks_for_name) {
        ui.workbench.attempt([&] { ui.workbench.save(path); });
    } else {
        choose_file(ui, {FileRequest::Kind::save, "Save the scene", path,
                         [](UiState& later, const fs::path& chosen) { later.workbench.save(chosen); }});
    }
}

bool has_unsaved_work(const UiState& ui) {
    return tools_have_unsaved_work(ui) || has_unsaved_tweaks(ui);
}

void leave_scene(UiState& ui, std::function<void(UiState&)> action) {
    if (has_unsaved_work(ui)) {
        ui.pending_leave = std::move(action);
    } else {
        action(ui);
    }
}

void quit(UiState& ui) {
    leave_scene(ui, [](UiState& later) { later.wants_to_quit = true; });
}

void follow_disk(UiState& ui) {
    Workbench& workbench = ui.workbench;
    if (workbench.player() == nullptr || workbench.loading() != nullptr ||
        workbench.exporter().picture_progress())
        return;
    std::set<fs::path> changed = workbench.source().take_changed();
    std::erase_if(changed, [&](const fs::path& file) {
        return std::ranges::any_of(ui.tools, [&](const auto& tools) { return tools->follows(file); });
    });
    if (changed.empty()) return;
    if (tools_have_unsaved_work(ui)) {
        workbench.tell({changed.begin()->string() +
                            " has changed on the disk, and there are unsaved edits here. F5 loads the file.",
                        Notice::Kind::warning});
    } else {
        workbench.reload(changed);
    }
}

}  // namespace triptych
