#include "app/window/system_fonts.hpp"

#include <span>
#include <string_view>

namespace triptych {
namespace {

std::string_view text_of(const FcPattern* font, const char* property) {
    FcChar8* text = nullptr;
    return FcPatternGetString(font, property, 0, &text) == FcResultMatch ? reinterpret_cast<const char*>(text)
                                                                         : "";
}

}  // namespace

SystemFonts::SystemFonts() : fonts_(nullptr, FcFontSetDestroy) {
    const std::unique_ptr<FcPattern, void (*)(FcPattern*)> wanted(
        FcNameParse(reinterpret_cast<const FcChar8*>("sans-serif")), FcPatternDestroy);
    FcConfigSubstitute(nullptr, wanted.get(), FcMatchPattern);
    FcDefaultSubstitute(wanted.get());
    FcResult result = FcResultNoMatch;
    fonts_.reset(FcFontSort(nullptr, wanted.get(), FcFalse, nullptr, &result));
}

std::optional<FontFile> SystemFonts::find(char32_t character) const {
    if (!fonts_) return std::nullopt;
    for (const FcPattern* font : std::span(fonts_->fonts, static_cast<std::size_t>(fonts_->nfont))) {
        FcCharSet* characters = nullptr;
        if (FcPatternGetCharSet(font, FC_CHARSET, 0, &characters) != FcResultMatch ||
            FcCharSetHasChar(characters, character) == 0)
            continue;
        // ImGui's rasteriser reads only these.
        const std::string_view format = text_of(font, FC_FONTFORMAT);
        const std::string_view path = text_of(font, FC_FILE);
        FcBool is_coloured = FcFalse;
        FcBool is_outlined = FcFalse;
        FcPatternGetBool(font, FC_COLOR, 0, &is_coloured);
        FcPatternGetBool(font, FC_OUTLINE, 0, &is_outlined);
        if ((format != "TrueType" && format != "CFF") || is_coloured != 0 || is_outlined == 0 ||
            path.find(".woff") != std::string_view::npos)
            continue;
        int index = 0;
        FcPatternGetInteger(font, FC_INDEX, 0, &index);
        return FontFile{std::string(path), index & 0xFFFF};  // the high half names a variation
    }
    return std::nullopt;
}

}  // namespace triptych
