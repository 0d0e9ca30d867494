#include "app/window/font_atlas.hpp"

#include <array>
#include <cmath>

#include "compute/common/assets.hpp"
#include "compute/common/file.hpp"

namespace triptych {
namespace {

/// Latin, Greek, Cyrillic, punctuation, and the panels' own signs.
constexpr auto built_in_ranges =
    std::to_array<ImWchar>({0x20, 0x24F, 0x370, 0x4FF, 0x2010, 0x2030, 0x21BA, 0x21BA, 0x25A0, 0x25CF, 0});
constexpr float placeholder_row = -1;

void add_face(std::string_view bytes, int index, float pixels, const ImWchar* ranges, bool merges) {
    ImFontConfig config;
    config.FontDataOwnedByAtlas = false;
    config.OversampleH = 2;
    config.FontNo = index;
    config.MergeMode = merges;
    ImGui::GetIO().Fonts->AddFontFromMemoryTTF(
        const_cast<char*>(bytes.data()), static_cast<int>(bytes.size()), std::round(pixels), &config, ranges);
}

}  // namespace

void FontAtlas::add_font(std::string_view name, float pixels) {
    add_face(asset(name), 0, pixels, built_in_ranges.data(), false);
    // A size is that of a line, and the lines of fonts for other scripts are taller than their characters by
    // more.
    for (const auto& [file, source] : sources_)
        add_face(source.bytes, file.index, 1.1F * pixels, source.ranges.data(), true);
}

bool FontAtlas::has_placeholder(unsigned character) const {
    const bool is_surrogate_or_private = character >= 0xD800 && character < 0xF900;
    return !is_surrogate_or_private && !requested_.contains(static_cast<ImWchar>(character));
}

void FontAtlas::add_fonts(float scale) {
    ImGui::GetIO().Fonts->ClearFonts();
    add_font("panel-font.ttf", 15 * scale);
    add_font("panel-font.ttf", 21 * scale);
    add_font("code-font.ttf", 14 * scale);
}

#if IMGUI_VERSION_NUM >= 19200
// These versions fetch any character of a font when they need it.
void FontAtlas::build(float scale) {
    for (const char16_t character : std::u16string_view(u"漢汉あ한")) request(character);
    add_fonts(scale);
    // Otherwise text keeps its size from before the fonts were replaced, even in a fresh style.
    ImGui::GetStyle().FontSizeBase = ImGui::GetIO().Fonts->Fonts[0]->LegacySize;
}
#else
void FontAtlas::build(float scale) {
    ImFontAtlas& atlas = *ImGui::GetIO().Fonts;
    const auto rasterise = [&] {
        atlas.Clear();
        add_fonts(scale);
        return atlas.Build();
    };
    if (!rasterise()) {  // it could not read one of the system's
        sources_.clear();
        rasterise();
    }
    for (ImFont* font : atlas.Fonts) {
        const float side = font->FontSize;
        for (unsigned character = 0x250; character < 0xFFFD; ++character) {
            if (font->FindGlyphNoFallback(static_cast<ImWchar>(character)) != nullptr ||
                !has_placeholder(character))
                continue;
            const auto number = static_cast<float>(character);
            font->AddGlyph(nullptr, static_cast<ImWchar>(character), 0, 0, side, side, number,
                           placeholder_row, number, placeholder_row, side);
        }
        font->BuildLookupTable();
    }
}
#endif

bool FontAtlas::find_missing(const ImDrawData& frame) {
    bool has_found = false;
    for (int list = 0; list < frame.CmdListsCount; ++list) {
        for (ImDrawVert& vertex : frame.CmdLists[list]->VtxBuffer) {
            if (vertex.uv.y != placeholder_row) continue;
            vertex.col = 0;
            has_found = true;
            request(static_cast<ImWchar>(std::lround(vertex.uv.x)));
        }
    }
    return has_found;
}

void FontAtlas::request(ImWchar character) {
    if (!requested_.insert(character).second) return;
    if (!system_) system_.emplace();
    const std::optional<FontFile> file = system_->find(character);
    if (!file) return;
    try {
        if (!sources_.contains(*file)) sources_.emplace(*file, Source{read_bytes(file->path, {}), {0}});
    } catch (const InputError&) {
        return;  // the character is then drawn as one that no font has
    }
    std::vector<ImWchar>& ranges = sources_.at(*file).ranges;
    ranges.insert(ranges.end() - 1, 2, character);
}

}  // namespace triptych
