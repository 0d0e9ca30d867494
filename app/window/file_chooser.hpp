#pragma once

#include "app/window/panels.hpp"

namespace triptych {

/// The "Open" dialog: a path to type, and the folder's scenes and pictures to click.
class FileChooser {
public:
    /// Does nothing unless `desk.shows_file_chooser`.
    void draw(Desk& desk, const Area& area);

private:
    struct Item {
        bool is_file = false;
        std::string name;

        auto operator<=>(const Item&) const = default;
    };

    void choose(Desk& desk, const std::filesystem::path& path);

    std::filesystem::path folder_;
    std::vector<Item> items_;
    std::array<char, 4096> typed_{};
};

}  // namespace triptych
