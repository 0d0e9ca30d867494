#include "app/window/imgui_backend.hpp"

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

#include <array>
#include <cmath>

#include "app/window/theme.hpp"
#include "compute/common/assets.hpp"

namespace triptych {
namespace {

constexpr int code_font_index = 2;

ImFont* add_font(std::string_view name, float pixels) {
    // Latin, Greek, Cyrillic and punctuation.
    static constexpr std::array<ImWchar, 7> glyphs{0x20, 0x24F, 0x370, 0x4FF, 0x2010, 0x2030, 0};
    const std::string_view font = asset(name);
    ImFontConfig config;
    config.FontDataOwnedByAtlas = false;
    config.OversampleH = 2;
    return ImGui::GetIO().Fonts->AddFontFromMemoryTTF(const_cast<char*>(font.data()),
                                                      static_cast<int>(font.size()), std::round(pixels),
                                                      &config, glyphs.data());
}

}  // namespace

ImGuiBackend::ImGuiBackend(const DesktopWindow& window) {
    ImGui::CreateContext();
    ImGuiIO& io = ImGui::GetIO();
    io.IniFilename = nullptr;  // the layout is fixed, and no file should appear in the working folder
    const float scale = window.panel_scale() * window.pixel_density();
    add_font("panel-font.ttf", 15 * scale);
    heading_font_ = add_font("panel-font.ttf", 21 * scale);
    add_font("code-font.ttf", 14 * scale);
    io.FontGlobalScale = 1 / window.pixel_density();
    apply_theme(window.panel_scale());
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

void ImGuiBackend::begin_frame() {
    ImGui_ImplOpenGL3_NewFrame();
    ImGui_ImplSDL2_NewFrame();
    ImGui::NewFrame();
}

void ImGuiBackend::draw_frame() {
    ImGui::Render();
    ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
}

ImFont* code_font() {
    return ImGui::GetIO().Fonts->Fonts[code_font_index];
}

bool is_save_key_pressed() {
#if IMGUI_VERSION_NUM >= 18700
    const ImGuiKey key = ImGuiKey_S;
#else
    const int key = SDL_GetScancodeFromKey(SDLK_s);
#endif
    return ImGui::GetIO().KeyCtrl && ImGui::IsKeyPressed(key, false);
}

ImTextureID texture_id(unsigned texture) {
    return (ImTextureID)(std::uintptr_t)texture;  // NOLINT: a pointer in old versions, an integer in new ones
}

}  // namespace triptych
