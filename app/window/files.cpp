#include "app/window/files.hpp"

#include <algorithm>
#include <charconv>

#include "app/export/user_folders.hpp"
#include "app/session/autosave.hpp"
#include "app/window/tools.hpp"
#include "compute/common/text.hpp"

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

bool tools_have_unsaved_work(const Desk& desk) {
    return std::ranges::any_of(desk.tools, &Tools::has_unsaved_work);
}

bool has_unsaved_tweaks(const Desk& desk) {
    const Player* player = desk.workbench.player();
    return player != nullptr && desk.workbench.source().has_unsaved_tweaks(player->present());
}

}  // namespace

void open_file(Desk& desk, const fs::path& file) {
    const auto takes = [&](const std::shared_ptr<Tools>& tools) { return tools->take_file(desk, file); };
    if (desk.player() != nullptr && std::ranges::any_of(desk.tools, takes)) return;
    leave(desk, [file](Desk& later) { later.workbench.open(file); });
}

void open_text(Desk& desk, const std::string& text) {
    desk.workbench.attempt([&] {
        std::error_code ignored;
        if (const fs::path path = path_in(text); fs::is_regular_file(path, ignored)) {
            open_file(desk, path);
            return;
        }
        const Place place("pasted");
        if (text.find("kind") == std::string::npos)
            throw InputError(place,
                             quote(trim(text)) + " is neither the path of a file nor the text of a scene");
        leave(desk, [scene = parse_scene({decode_text(text, place), place})](Desk& later) {
            later.workbench.attempt([&] { later.workbench.open(OpenedScene{scene}); });
        });
    });
}

void choose_file(Desk& desk, FileRequest request) {
    desk.file_request = std::move(request);
    desk.shows_file_chooser = true;
}

void save(Desk& desk, bool asks_for_name) {
    const SceneSource& source = desk.workbench.source();
    if (source.is_changed_on_disk()) {
        desk.workbench.tell(
            {"The file has changed on the disk. Choose another name, or replace it.", Notice::Kind::warning});
        asks_for_name = true;
    }
    if (std::ranges::any_of(desk.tools,
                            [&](const auto& tools) { return tools->save_scene(desk, asks_for_name); }))
        return;
    if (tools_have_unsaved_work(desk)) {
        for (const std::shared_ptr<Tools>& tools : desk.tools) tools->save_work(desk);
        if (!asks_for_name && !source.differs_from(desk.workbench.player()->present())) return;
    }
    const fs::path& file = source.opened().scene.file();
    const fs::path path =
        source.may_save_over() ? file : path_for_edits(Autosave::is_autosave(file) ? "recovered" : file);
    if (source.may_save_over() && !asks_for_name) {
        desk.workbench.attempt([&] { desk.workbench.save(path); });
    } else {
        choose_file(desk, {FileRequest::Kind::save, "Save the scene", path,
                           [](Desk& later, const fs::path& chosen) { later.workbench.save(chosen); }});
    }
}

bool has_unsaved_work(const Desk& desk) {
    return tools_have_unsaved_work(desk) || has_unsaved_tweaks(desk);
}

void leave(Desk& desk, std::function<void(Desk&)> departure) {
    if (has_unsaved_work(desk)) {
        desk.departure = std::move(departure);
    } else {
        departure(desk);
    }
}

void quit(Desk& desk) {
    leave(desk, [](Desk& later) { later.wants_to_quit = true; });
}

void follow_disk(Desk& desk) {
    Workbench& workbench = desk.workbench;
    if (workbench.player() == nullptr || workbench.loading() != nullptr ||
        workbench.exporter().picture_share_done())
        return;
    std::set<fs::path> changed = workbench.source().take_changed();
    std::erase_if(changed, [&](const fs::path& file) {
        return std::ranges::any_of(desk.tools, [&](const auto& tools) { return tools->follows(file); });
    });
    if (changed.empty()) return;
    if (tools_have_unsaved_work(desk)) {
        workbench.tell({changed.begin()->string() +
                            " has changed on the disk, and there are unsaved edits here. F5 loads the file.",
                        Notice::Kind::warning});
    } else {
        workbench.reload(changed);
    }
}

}  // namespace triptych
