#include "app/window/imgui_backend.hpp"

#include <imgui_internal.h>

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
    io.IniFilename = io.LogFilename =
        nullptr;  // the layout is fixed, and no file should appear in the working folder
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
    if (std::exchange(lacks_letters_, false) || wanted != built_for_) {
        fonts_.build(wanted.first * wanted.second);
        io.FontGlobalScale = 1 / wanted.second;
        apply_theme(scale);
        if (std::exchange(built_for_, wanted).first != 0) {
            ImGui_ImplOpenGL3_DestroyFontsTexture();
            ImGui_ImplOpenGL3_CreateFontsTexture();
        }
    }
    ImGui_ImplOpenGL3_NewFrame();
    ImGui_ImplSDL2_NewFrame();
    // The back end gives a minimised window no size, which would change the view.
    const Size size = window_.size();
    io.DisplaySize = {static_cast<float>(size.width), static_cast<float>(size.height)};
    ImGui::NewFrame();
}

bool ImGuiBackend::end_frame() {
    ImGui::Render();
    return lacks_letters_ = fonts_.find_missing(*ImGui::GetDrawData());
}

void ImGuiBackend::draw_frame() {
    ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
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
    return (ImTextureID)(std::uintptr_t)texture;  // NOLINT: a pointer in old versions, an integer in new ones
}

}  // namespace triptych
