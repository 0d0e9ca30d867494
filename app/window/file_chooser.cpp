#include "app/window/file_chooser.hpp"

#include <algorithm>

#include "app/window/actions.hpp"
#include "app/window/theme.hpp"
#include "compute/common/text.hpp"

namespace triptych {

void FileChooser::choose(Desk& desk, const std::filesystem::path& path) {
    std::error_code error;
    if (!std::filesystem::is_directory(path, error)) {
        desk.shows_file_chooser = false;
        open_file(desk, path);
        return;
    }
    folder_ = std::filesystem::absolute(path / ".", error).lexically_normal();
    typed_ = {};
    items_ = {{false, ".."}};
    for (std::filesystem::directory_iterator entry(folder_, error), end; !error && entry != end;
         entry.increment(error)) {
        std::error_code unreadable;
        const Item item{!entry->is_directory(unreadable), entry->path().filename().string()};
        const std::string extension = lower_case(entry->path().extension().string());
        const bool may_open = extension == ".yaml" || extension == ".yml" || extension == ".png" ||
                              std::ranges::any_of(worlds(), [&](const World& world) {
                                  return std::ranges::count(world.foreign_extensions, extension) != 0;
                              });
        if (!item.name.starts_with('.') && (may_open || !item.is_file)) items_.push_back(item);
    }
    std::ranges::sort(items_);
}

void FileChooser::draw(Desk& desk, const Area& area) {
    if (!desk.shows_file_chooser) return;
    ImGui::SetNextWindowPos({area.position.x + area.size.x / 2, area.position.y + area.size.y / 2},
                            ImGuiCond_Appearing, {0.5F, 0.5F});
    ImGui::SetNextWindowSize({em(36), em(26)}, ImGuiCond_Appearing);
    ImGui::Begin("Open a scene or a picture", &desk.shows_file_chooser, ImGuiWindowFlags_NoCollapse);
    if (ImGui::IsWindowAppearing()) choose(desk, folder_.empty() ? "." : folder_);
    paragraph(folder_.string(), quiet_colour);
    if (ImGui::IsWindowAppearing()) ImGui::SetKeyboardFocusHere();
    ImGui::SetNextItemWidth(-1);
    std::optional<std::filesystem::path> chosen;
    if (ImGui::InputTextWithHint("##path", "Type a path and press Enter", typed_.data(), typed_.size(),
                                 ImGuiInputTextFlags_EnterReturnsTrue)) {
        chosen = folder_ / typed_.data();
    }
    ImGui::BeginChild("items");
    for (const Item& item : items_) {
        ImGui::PushID(&item);
        if (ImGui::Selectable("##item")) chosen = folder_ / item.name;
        ImGui::SameLine(em(0.3F));
        paragraph(item.is_file ? item.name : item.name + "/", item.is_file ? text_colour : accent_colour);
        ImGui::PopID();
    }
    ImGui::EndChild();
    ImGui::End();
    if (chosen) choose(desk, *chosen);
}

}  // namespace triptych
