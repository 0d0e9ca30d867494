// The start page, with a column of scenes for each world.
#pragma once

#include "app/window/panels.hpp"

namespace triptych {

/// The scenes in `scenes/`, each with a picture that is computed when the gallery is first shown, and then
/// cached.
class Gallery {
public:
    explicit Gallery(unsigned threads) : threads_(threads) {}

    void draw(UiState& ui, const Area& area);
    [[nodiscard]] bool is_complete() const { return has_scanned_ && painted_ == cards_.size(); }

private:
    struct Card {
        std::size_t row = 0;
        std::filesystem::path file;
        std::optional<Scene> scene;
        std::string error;
        std::optional<Canvas> picture;
    };

    void find_scenes();
    void paint_next_picture(const UiState& ui);
    static void draw_card(UiState& ui, const Card& card, float width, float picture_height);

    unsigned threads_;
    bool has_scanned_ = false;
    std::vector<Card> cards_;  // row by row, so that those in view are painted first
    std::size_t painted_ = 0;
    std::unique_ptr<Player> painter_;
    Stopwatch painting_;
};

}  // namespace triptych
