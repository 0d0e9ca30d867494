// What the window asks so that no work is lost.
#pragma once

#include "app/session/autosave.hpp"
#include "app/window/panels.hpp"

namespace triptych {

/// Asks whether to save, while `ui.pending_leave` waits, and then performs that action.
void ask_about_unsaved_work(UiState& ui);

/// Offers the work that crashes have left, one autosave at a time.
class RecoveryOffer {
public:
    void draw(UiState& ui);

private:
    std::vector<std::filesystem::path> orphans_ = Autosave::orphans();
};

}  // namespace triptych
