#pragma once

#include <imgui.h>

#include "app/window/desktop_window.hpp"
#include "app/window/font_atlas.hpp"

namespace triptych {

/// Dear ImGui on an SDL window. All that differs between its versions is here and in FontAtlas.
class ImGuiBackend {
public:
    explicit ImGuiBackend(const DesktopWindow& window);
    ImGuiBackend(const ImGuiBackend&) = delete;
    ImGuiBackend& operator=(const ImGuiBackend&) = delete;
    ~ImGuiBackend();

    static void take(const SDL_Event& event);
    /// `scale` is that of the panels, in window units.
    void begin_frame(float scale);
    /// Returns whether the frame lacks letters that the next will have.
    bool end_frame();
    static void draw_frame();

private:
    const DesktopWindow& window_;
    FontAtlas fonts_;
    std::pair<float, float> built_for_{0, 0};  // the scale and the pixel density
    bool lacks_letters_ = false;
};

inline ImFont* heading_font() {
    return FontAtlas::font(FontAtlas::Font::heading);
}
/// Its letters are of one width.
inline ImFont* code_font() {
    return FontAtlas::font(FontAtlas::Font::code);
}

bool is_key_pressed(ImGuiKey key);
/// These two work between frames.
bool is_modal_open();
/// Closes menus and lists. Returns whether one was open.
bool close_popups();

/// An OpenGL texture as ImGui's images name it.
ImTextureID texture_id(unsigned texture);

}  // namespace triptych
