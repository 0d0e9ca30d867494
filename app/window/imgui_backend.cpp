#include "app/window/imgui_backend.hpp"

#include <imgui_internal.h>

#include <bit>
#include <cmath>
#include <cstdint>
#include <utility>

#if __has_include(<backends/imgui_impl_sdl.h>)
#include <backends/imgui_impl_opengl3.h>
#include <backends/imgui_impl_sdl.h>
#elif __has_include(<backends/imgui_impl_sdl2.h>)
#include <backends/imgui_impl_opengl3.h>
#include <backends/imgui_impl_sdl2.h>
#else
#include <imgui_impl_opengl3.h>
#include <imgui_impl_sdl2.h>
#endif

#include "app/window/theme.hpp"

namespace triptych {

ImGuiBackend::ImGuiBackend(const DesktopWindow& window) : window_(window) {
    ImGui::CreateContext();
    ImGuiIO& io = ImGui::GetIO();
    // The layout is fixed, and no file should appear in the working folder.
    io.IniFilename = io.LogFilename = nullptr;
    io.ConfigInputTextCursorBlink = false;  // so that an idle window need not be drawn
    ImGui_ImplSDL2_InitForOpenGL(window.handle(), window.context());
    ImGui_ImplOpenGL3_Init("#version 330 core");
}

ImGuiBackend::~ImGuiBackend() {
    ImGui_ImplOpenGL3_Shutdown();
    ImGui_ImplSDL2_Shutdown();
    ImGui::DestroyContext();
}

void ImGuiBackend::take(const SDL_Event& event) {
    ImGui_ImplSDL2_ProcessEvent(&event);
}

void ImGuiBackend::begin_frame(float scale) {
    ImGuiIO& io = ImGui::GetIO();
    const std::pair wanted(scale, window_.pixel_density());
    if (std::exchange(lacks_glyphs_, false) || wanted != built_for_) {
        apply_theme(scale);
#if IMGUI_VERSION_NUM >= 19200
        fonts_.build(scale);  // it rasterises each character when it is first drawn, at the window's density
#else
        fonts_.build(scale * wanted.second);
        io.FontGlobalScale = 1 / wanted.second;
        if (built_for_.first != 0) {
            ImGui_ImplOpenGL3_DestroyFontsTexture();
            ImGui_ImplOpenGL3_CreateFontsTexture();
        }
#endif
        built_for_ = wanted;
    }
    ImGui_ImplOpenGL3_NewFrame();
    ImGui_ImplSDL2_NewFrame();
    // The back end gives a minimised window no size, which would change the view.
    const Size size = window_.size();
    io.DisplaySize = {static_cast<float>(size.width), static_cast<float>(size.height)};
    ImGui::NewFrame();
    // A tab ignores a click if another item was under the pointer a frame ago, as it is after a finger's or a
    // pen's last touch.
    if (io.MouseClicked[0] && std::hypot(io.MouseDelta.x, io.MouseDelta.y) > ImGui::GetFontSize())
        ImGui::GetCurrentContext()->HoveredIdPreviousFrame = 0;
}

bool ImGuiBackend::end_frame() {
    ImGui::Render();
    return lacks_glyphs_ = fonts_.find_missing(*ImGui::GetDrawData());
}

void ImGuiBackend::draw_frame() {
    ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
}

bool is_key_pressed(ImGuiKey key) {
#if IMGUI_VERSION_NUM >= 18700
    return ImGui::IsKeyPressed(key);
#else
    return ImGui::IsKeyPressed(ImGui::GetKeyIndex(key));
#endif
}

bool is_modal_open() {
    return ImGui::GetTopMostPopupModal() != nullptr;
}

bool close_popups() {
    if (is_modal_open() || ImGui::GetCurrentContext()->OpenPopupStack.empty()) return false;
    ImGui::ClosePopupToLevel(0, true);
    return true;
}

ImTextureID texture_id(unsigned texture) {
    return std::bit_cast<ImTextureID>(std::uintptr_t{texture});  // a pointer, or in new versions an integer
}

}  // namespace triptych
