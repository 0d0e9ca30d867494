#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "compute/common/image.hpp"

namespace triptych {

/// What the window remembers from one start to the next.
struct Settings {
    std::vector<std::filesystem::path> recent{};  ///< newest first
    std::optional<Size> window{};                 ///< in window units
    bool is_maximised = false;
    double panel_zoom = 1;  ///< on top of the screen's scale

    int picture_height = 2160;
    int supersampling = 1;
    int bits = 8;

    std::string film_extension = ".mp4";  ///< `.png` is numbered pictures
    std::optional<Size> film_size{};      ///< or else the view's
    double frames_per_second = 30;
    std::filesystem::path film_folder{};  ///< or else the user's for videos

    static constexpr double least_zoom = 0.5;
    static constexpr double greatest_zoom = 3;

    void note_opened(const std::filesystem::path& file);

    /// The defaults if there is no file. Throws InputError if it is damaged.
    static Settings read(const std::filesystem::path& path);
    void write(const std::filesystem::path& path) const;
    bool operator==(const Settings&) const = default;
};

/// Settings and their file. No failure stops the program: a damaged file is set aside, and one of a later
/// version is left alone.
class SettingsFile {
public:
    /// An empty path reads and writes nothing.
    explicit SettingsFile(std::filesystem::path path);
    SettingsFile(const SettingsFile&) = delete;
    SettingsFile& operator=(const SettingsFile&) = delete;
    ~SettingsFile() { store(); }

    Settings settings;
    std::string warning;  ///< about reading it

    /// If anything has changed.
    void store();

private:
    std::filesystem::path path_;
    Settings stored_;
};

}  // namespace triptych
