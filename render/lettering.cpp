#include "render/lettering.hpp"

#include <stb_truetype.h>
#include <utf8.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "compute/common/assets.hpp"

namespace triptych {
namespace {

/// Taller lines are stretched from this height.
constexpr double tallest_raster = 160;
constexpr std::size_t lines_kept = 128;

const stbtt_fontinfo& panel_font() {
    static const stbtt_fontinfo font = [] {
        stbtt_fontinfo info{};
        stbtt_InitFont(&info, reinterpret_cast<const unsigned char*>(asset("panel-font.ttf").data()), 0);
        return info;
    }();
    return font;
}

/// Calls `visit(glyph, left)` for each glyph, and returns the width of all. Lengths are in the font's units.
int for_each_glyph(const std::string& text, const auto& visit) {
    int left = 0;
    int previous = 0;
    for (const char32_t character : utf8::utf8to32(utf8::replace_invalid(text))) {
        const int glyph = stbtt_FindGlyphIndex(&panel_font(), static_cast<int>(character));
        left += stbtt_GetGlyphKernAdvance(&panel_font(), std::exchange(previous, glyph), glyph);
        visit(glyph, left);
        int advance = 0;
        stbtt_GetGlyphHMetrics(&panel_font(), glyph, &advance, nullptr);
        left += advance;
    }
    return left;
}

/// The room around a line for its outline, in texels.
int border_of(int size) {
    return 2 + size / 8;
}

}  // namespace

double Lettering::width_of(const std::string& text, double size) {
    return size * stbtt_ScaleForPixelHeight(&panel_font(), 1) * for_each_glyph(text, [](int, int) {});
}

const Lettering::Line& Lettering::line_of(const std::string& text, int size) {
    if (const auto found = lines_.find({text, size}); found != lines_.end()) return found->second;
    if (lines_.size() >= lines_kept) lines_.clear();
    const float scale = stbtt_ScaleForPixelHeight(&panel_font(), static_cast<float>(size));
    const int border = border_of(size);
    int ascent = 0;
    stbtt_GetFontVMetrics(&panel_font(), &ascent, nullptr, nullptr);
    const int baseline = border + static_cast<int>(std::lround(scale * static_cast<float>(ascent)));
    Image ink = Image::blank({static_cast<int>(width_of(text, size)) + 2 * border, size + 2 * border});
    std::vector<unsigned char> shape;
    for_each_glyph(text, [&](int glyph, int offset) {
        const float pen = scale * static_cast<float>(offset);
        const float shift = pen - std::floor(pen);
        glm::ivec2 low{};
        glm::ivec2 high{};
        stbtt_GetGlyphBitmapBoxSubpixel(&panel_font(), glyph, scale, scale, shift, 0, &low.x, &low.y, &high.x,
                                        &high.y);
        const Size box{high.x - low.x, high.y - low.y};
        shape.assign(box.pixels(), 0);
        stbtt_MakeGlyphBitmapSubpixel(&panel_font(), shape.data(), box.width, box.height, box.width, scale,
                                      scale, shift, 0, glyph);
        for (int i = 0; const unsigned char coverage : shape) {
            const int column = border + static_cast<int>(pen) + low.x + i % box.width;
            const int row = baseline + low.y + i / box.width;
            ++i;
            if (column < 0 || column >= ink.size.width || row < 0 || row >= ink.size.height) continue;
            std::uint8_t& red = ink.rgb[ink.offset_of(column, row)];
            red = std::max(red, coverage);
        }
    });

    Line& line = lines_[{text, size}];
    line.size = ink.size;
    glBindTexture(GL_TEXTURE_2D, line.texture.name());
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_R8, ink.size.width, ink.size.height, 0, GL_RGB, GL_UNSIGNED_BYTE,
                 ink.rgb.data());
    glPixelStorei(GL_UNPACK_ALIGNMENT, 4);
    return line;
}

void Lettering::draw(const std::string& text, glm::dvec2 corner, double size, glm::vec4 colour,
                     const TileRegion& region) {
    const auto raster = static_cast<int>(std::lround(std::min(size, tallest_raster)));
    const double stretch = std::max(1.0, size / tallest_raster);
    glActiveTexture(GL_TEXTURE0);
    const Line& line = line_of(text, raster);
    glBindTexture(GL_TEXTURE_2D, line.texture.name());
    const glm::dvec2 tile(region.size.width, region.size.height);
    const glm::dvec2 start =
        glm::dvec2(std::round(corner.x) - region.left, std::round(corner.y) - region.top) -
        stretch * border_of(raster);
    const glm::dvec2 texels(line.size.width, line.size.height);
    shader_.use();
    shader_.set("rectangle", glm::vec4(start / tile, stretch * texels / tile));
    shader_.set("outline", glm::vec2(std::max(1.0, raster / 16.0) / texels));
    shader_.set("colour", colour);
    glBindVertexArray(no_attributes_.name());
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
}

}  // namespace triptych
