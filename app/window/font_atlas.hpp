#pragma once

#include <imgui.h>

#include <map>
#include <set>
#include <vector>

#include "app/window/system_fonts.hpp"

namespace triptych {

/// Fills ImGui's atlas with the built-in fonts, and with those letters of the system's fonts that have been
/// drawn. All of Chinese and Japanese would take a second to rasterise, and ImGui does not tell which letters
/// it lacks. So each that is not there yet has a stand-in whose texture coordinates are its number, and these
/// are looked for in what is drawn.
class FontAtlas {
public:
    enum class Font : std::uint8_t { text, heading, code };

    static ImFont* font(Font which) { return ImGui::GetIO().Fonts->Fonts[static_cast<int>(which)]; }

    /// Between two frames. `scale` is in pixels for each unit.
    void build(float scale);
    /// Hides the stand-ins in a frame. Returns whether there were any, so that the atlas must be built again.
    bool find_missing(const ImDrawData& frame);

private:
    struct Source {
        std::string bytes;
        std::vector<ImWchar> ranges;  ///< as ImGui takes them
    };

    void want(ImWchar letter);
    void add_fonts(float scale);
    void add_font(std::string_view name, float pixels);
    [[nodiscard]] bool has_stand_in(unsigned letter) const;

    std::optional<SystemFonts> system_;  // read when the first letter is missing
    std::set<ImWchar> wanted_;
    std::map<FontFile, Source> sources_;
};

}  // namespace triptych
