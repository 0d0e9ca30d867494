#pragma once

#include <imgui.h>

#include "app/window/desktop_window.hpp"

namespace triptych {

/// Dear ImGui on an SDL window. All that differs between its versions is here.
class ImGuiBackend {
public:
    explicit ImGuiBackend(const DesktopWindow& window);
    ImGuiBackend(const ImGuiBackend&) = delete;
    ImGuiBackend& operator=(const ImGuiBackend&) = delete;
    ~ImGuiBackend();

    static void take(const SDL_Event& event);
    static void begin_frame();
    static void draw_frame();

    [[nodiscard]] ImFont* heading_font() const { return heading_font_; }

private:
    ImFont* heading_font_ = nullptr;
};

/// Its letters are of one width.
ImFont* code_font();
/// Ctrl+S, for a text field, since that keeps keys from the actions.
bool is_save_key_pressed();

/// An OpenGL texture as ImGui's images name it.
ImTextureID texture_id(unsigned texture);

}  // namespace triptych
