// Dear ImGui's set-up, and the calls that differ between its versions.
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
    /// `scale` is the panels' size, in window units for each unit of their layout.
    void begin_frame(float scale);
    /// Returns whether the frame lacks characters that the next will have.
    bool end_frame();
    static void draw_frame();

private:
    const DesktopWindow& window_;
    FontAtlas fonts_;
    std::pair<float, float> built_for_{0, 0};  // the scale and the pixel density
    bool lacks_glyphs_ = false;
};

inline ImFont* heading_font() {
    return FontAtlas::font(FontAtlas::Font::heading);
}
/// The monospaced font.
inline ImFont* code_font() {
    return FontAtlas::font(FontAtlas::Font::code);
}

bool is_key_pressed(ImGuiKey key);
/// It may be called between frames.
bool is_modal_open();
/// Closes menus and lists. Returns whether one was open. It may be called between frames.
bool close_popups();

/// An OpenGL texture as ImGui's images name it.
ImTextureID texture_id(unsigned texture);

}  // namespace triptych
