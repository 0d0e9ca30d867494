// What the window asks so that no work is lost.
#pragma once

#include "app/session/autosave.hpp"
#include "app/window/panels.hpp"

namespace triptych {

/// Does nothing unless `ui.departure` waits.
void ask_about_unsaved_work(UiState& ui);

/// Offers the work that crashes have left, one autosave at a time.
class RecoveryOffer {
public:
    void draw(UiState& ui);

private:
    std::vector<std::filesystem::path> orphans_ = Autosave::orphans();
};

}  // namespace triptych
