// The window's settings, and their file.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "compute/common/image.hpp"

namespace triptych {

enum class FilmFormat : std::uint8_t { mp4, webm, gif, numbered_pngs };

/// The extension of a film's files, with its dot. The settings file names the format by it.
std::string_view extension_of(FilmFormat format);

/// What the window remembers from one start to the next.
struct Settings {
    std::vector<std::filesystem::path> recent{};  ///< the files that were opened, newest first
    std::optional<Size> window{};                 ///< the window's size, in window units
    bool is_maximised = false;
    double panel_zoom = 1;  ///< the panels' size, as a factor on the screen's scale

    int picture_height = 2160;
    int supersampling = 1;
    int bits = 8;

    FilmFormat film_format = FilmFormat::mp4;
    std::optional<Size> film_size{};  ///< empty for the size of the view
    double frames_per_second = 30;
    std::filesystem::path film_folder{};  ///< empty for the user's videos folder

    static constexpr double least_zoom = 0.5;
    static constexpr double greatest_zoom = 3;

    void note_opened(const std::filesystem::path& file);

    /// Returns the defaults if there is no file. Throws InputError if it is damaged.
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
    std::string warning;  ///< why the file was not read; empty if it was

    /// Writes the file, if any setting has changed.
    void store();

private:
    std::filesystem::path path_;
    Settings stored_;
};

}  // namespace triptych
