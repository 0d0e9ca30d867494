#include "app/window/questions.hpp"

#include <fmt/chrono.h>
#include <sys/stat.h>

#include "app/window/theme.hpp"
#include "app/window/tools.hpp"
#include "compute/worlds.hpp"

namespace triptych {
namespace {

/// A modal dialog with a row of buttons. Returns the one that was clicked. It closes in the first frame in
/// which it is not `wanted`.
std::optional<std::size_t> ask(const char* title, bool is_wanted, const std::string& text,
                               const std::array<const char*, 3>& answers) {
    if (!begin_modal(title, is_wanted)) return std::nullopt;
    paragraph(text);
    ImGui::Spacing();
    std::optional<std::size_t> answer;
    for (std::size_t i = 0; i < answers.size(); ++i) {
        if (ImGui::Button(answers[i], {em(8.5F), 0}) && is_wanted) answer = i;
        ImGui::SameLine();
    }
    if (answer) ImGui::CloseCurrentPopup();
    ImGui::EndPopup();
    return answer;
}

/// An autosave's name starts with its scene's title.
std::string description_of(const std::filesystem::path& autosave) {
    const std::string name = autosave.stem();
    struct stat status{};
    stat(autosave.c_str(), &status);
    return fmt::format("{:.24}, last edited on {:%F at %R}", name.substr(0, name.find(' ')),
                       fmt::localtime(status.st_mtime));
}

void recover(UiState& ui, const std::filesystem::path& file) {
    try {
        ui.workbench.open(open_scene(file));
    } catch (const std::runtime_error& error) {
        const std::filesystem::path aside = file.string() + ".damaged";
        std::error_code ignored;
        std::filesystem::rename(file, aside, ignored);
        ui.workbench.tell({fmt::format("These edits cannot be recovered. Their file is set aside as {}.\n{}",
                                       aside.string(), error.what()),
                           Notice::Kind::error});
    }
}

}  // namespace

void ask_about_unsaved_work(UiState& ui) {
    const Player* player = ui.workbench.player();
    const std::optional<std::size_t> answer =
        ask("Unsaved edits", ui.departure && !ui.shows_file_chooser && has_unsaved_work(ui),
            (player != nullptr ? player->present().title() : "The scene") + " has edits that are not saved.",
            {"Save", "Don't save", "Cancel"});
    if (answer == 0 || answer == 2) ui.shows_gallery = false;
    if (answer == 2) ui.departure = nullptr;
    if (answer == 0) save(ui);
    for (const std::shared_ptr<Tools>& tools : ui.tools) {
        if (answer == 1) tools->discard_work();
    }
    if (ui.departure && (answer == 1 || !has_unsaved_work(ui))) std::exchange(ui.departure, nullptr)(ui);
}

void RecoveryOffer::draw(UiState& ui) {
    if (orphans_.empty()) return;
    // Once one is recovered, the others wait for the next start.
    const bool is_wanted =
        ui.workbench.loading() == nullptr && !ui.shows_file_chooser && !has_unsaved_work(ui);
    const std::filesystem::path file = orphans_.front();
    const std::optional<std::size_t> answer = ask(
        "Recover edits", is_wanted, "Triptych ended with edits that were not saved:\n" + description_of(file),
        {"Recover", "Delete", "Not now"});
    if (answer == 0) recover(ui, file);
    if (answer == 1) Autosave(file).remove();
    if (answer) orphans_.erase(orphans_.begin());
    if (answer == 2 || has_unsaved_work(ui)) orphans_.clear();
}

}  // namespace triptych
