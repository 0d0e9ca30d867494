// The panels' fonts, with a fallback to the system's for other scripts.
#pragma once

#include <imgui.h>

#include <map>
#include <set>
#include <vector>

#include "app/window/system_fonts.hpp"

namespace triptych {

/// Fills ImGui's atlas with the built-in fonts, and with those characters of the system's fonts that have
/// been drawn. All of Chinese and Japanese would take a second to rasterise, and ImGui does not tell which
/// characters it lacks. So each that is not there yet has a placeholder whose texture coordinates are its
/// number, and these are looked for in what is drawn.
class FontAtlas {
public:
    enum class Font : std::uint8_t { text, heading, code };

    static ImFont* font(Font which) { return ImGui::GetIO().Fonts->Fonts[static_cast<int>(which)]; }

    /// Rasterises the fonts. Call it between two frames. `scale` is in pixels for each unit.
    void build(float scale);
    /// Hides the placeholders in a frame. Returns whether there were any, so that the atlas must be built
    /// again.
    bool find_missing(const ImDrawData& frame);

private:
    struct Source {
        std::string bytes;
        std::vector<ImWchar> ranges;  ///< pairs of first and last code points, and then a 0
    };

    /// Adds the character to the next build, if a font of the system has it.
    void request(ImWchar character);
    void add_fonts(float scale);
    void add_font(std::string_view name, float pixels);
    [[nodiscard]] bool has_placeholder(unsigned character) const;

    std::optional<SystemFonts> system_;  // read when the first character is missing
    std::set<ImWchar> requested_;
    std::map<FontFile, Source> sources_;
};

}  // namespace triptych
