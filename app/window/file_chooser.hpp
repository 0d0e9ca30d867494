// The dialog for opening and saving files.
#pragma once

#include "app/window/panels.hpp"

namespace triptych {

/// The dialog that answers `ui.file_request`: a path to type, and those of the folder's files
/// that can be opened, to click.
class FileChooser {
public:
    /// Does nothing unless `ui.shows_file_chooser`.
    void draw(UiState& ui);

private:
    struct Item {
        bool is_file = false;
        std::string name;

        auto operator<=>(const Item&) const = default;
    };

    void start(const FileRequest& request);
    void enter(const std::filesystem::path& path);
    [[nodiscard]] std::filesystem::path typed_path() const;
    void choose(UiState& ui, std::filesystem::path path);
    void hand_over(UiState& ui, const std::filesystem::path& path);

    std::filesystem::path folder_;
    std::vector<Item> items_;
    std::array<char, 4096> typed_{};
    std::string name_;                  // the name that is suggested in every folder
    std::filesystem::path to_replace_;  // the existing file that the user has been warned about
    std::string error_;
    bool wants_keyboard_ = false;
};

}  // namespace triptych
