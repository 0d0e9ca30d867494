#include "app/window/questions.hpp"

#include <fmt/chrono.h>
#include <sys/stat.h>

#include "app/window/theme.hpp"
#include "app/window/tools.hpp"
#include "compute/worlds.hpp"

namespace triptych {
namespace {

enum class Answer : std::uint8_t { keep, discard, cancel };

/// A modal dialog with a button for each answer. It closes in the first frame in which it is not wanted.
std::optional<Answer> ask(const char* title, bool is_wanted, const std::string& text,
                          std::initializer_list<std::pair<Answer, const char*>> buttons) {
    if (!begin_modal(title, is_wanted)) return std::nullopt;
    paragraph(text);
    ImGui::Spacing();
    std::optional<Answer> answer;
    for (const auto& [meaning, label] : buttons) {
        if (button(label, {em(8.5F), 0}) && is_wanted) answer = meaning;
        ImGui::SameLine();
    }
    if (answer) ImGui::CloseCurrentPopup();
    ImGui::EndPopup();
    return answer;
}

/// The title and time of an autosave, whose file name starts with its scene's title.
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
    const std::optional<Answer> answer =
        ask("Unsaved edits", ui.pending_leave && !ui.shows_file_chooser && has_unsaved_work(ui),
            (player != nullptr ? player->present().title() : "The scene") + " has edits that are not saved.",
            {{Answer::keep, "Save"}, {Answer::discard, "Don't save"}, {Answer::cancel, "Cancel"}});
    if (answer == Answer::keep || answer == Answer::cancel) ui.shows_gallery = false;
    if (answer == Answer::cancel) ui.pending_leave = nullptr;
    if (answer == Answer::keep) save(ui);
    for (const std::shared_ptr<Tools>& tools : ui.tools) {
        if (answer == Answer::discard) tools->discard_work();
    }
    if (ui.pending_leave && (answer == Answer::discard || !has_unsaved_work(ui)))
        std::exchange(ui.pending_leave, nullptr)(ui);
}

void RecoveryOffer::draw(UiState& ui) {
    if (orphans_.empty()) return;
    // Once one is recovered, the others wait for the next start.
    const bool is_wanted =
        ui.workbench.loading() == nullptr && !ui.shows_file_chooser && !has_unsaved_work(ui);
    const std::filesystem::path file = orphans_.front();
    const std::optional<Answer> answer = ask(
        "Recover edits", is_wanted, "Triptych ended with edits that were not saved:\n" + description_of(file),
        {{Answer::keep, "Recover"}, {Answer::discard, "Delete"}, {Answer::cancel, "Not now"}});
    if (answer == Answer::keep) recover(ui, file);
    if (answer == Answer::discard) Autosave(file).remove();
    if (answer) orphans_.erase(orphans_.begin());
    if (answer == Answer::cancel || has_unsaved_work(ui)) orphans_.clear();
}

}  // namespace triptych
