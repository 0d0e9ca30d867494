// Pictures of any size, drawn in tiles.
#include <gtest/gtest.h>

#include <set>

#include "tests/support/dice.hpp"
#include "tests/support/pictures.hpp"

namespace triptych::test {
namespace {

constexpr std::string_view formula_scene =
    "{format: 1, kind: fractal, rotation: 20, max_iterations: 40, kernel: {source: 'fn escape(x: f64, y: "
    "f64, most: u32) { 9 + 4 * sin(9 * x) + 3 * y }'}}";

Image shrunk_by_three(const Image& large) {
    Image image = Image::blank({large.size.width / 3, large.size.height / 3});
    for (std::size_t i = 0; i < image.rgb.size(); ++i) {
        const auto [row, column] = std::div(static_cast<int>(i / 3), image.size.width);
        double light = 0;
        for (int sample = 0; sample < 9; ++sample) {
            const double value =
                large.rgb[large.offset_of(3 * column + sample % 3, 3 * row + sample / 3) + i % 3] / 255.0;
            light += (value <= 0.04045 ? value / 12.92 : std::pow((value + 0.055) / 1.055, 2.4)) / 9;
        }
        image.rgb[i] = static_cast<std::uint8_t>(std::lround(
            255 * (light <= 0.0031308 ? 12.92 * light : 1.055 * std::pow(light, 1 / 2.4) - 0.055)));
    }
    return image;
}

std::vector<std::string_view> scenes_of_every_kind() {
    std::vector<std::string_view> scenes{formula_scene};
    for (const World& world : worlds()) scenes.push_back(world.sample_scene);
    return scenes;
}

TEST(Tiles, CoverEveryPixelOnceInBoundedMemory) {
    for (std::uint64_t seed = 0; seed < 300; ++seed) {
        Dice dice(seed);
        const auto side = [&] {
            return 1 + static_cast<int>(dice.below(dice.below(2) == 0 ? 3000 : PictureFormat::max_side));
        };
        const PictureFormat format{
            {side(), side()}, 1 + static_cast<int>(dice.below(8)), dice.below(2) == 0 ? 8 : 16};
        const Tiling tiling(format, 128, 8192);
        SCOPED_TRACE(seed);
        int rows = 0;
        for (int tile = 0; tile < tiling.count(); tile += tiling.columns()) {
            const TileRegion first = tiling.region(tile);
            const TileRegion last = tiling.region(tile + tiling.columns() - 1);
            const int margin = tiling.margin() * format.supersampling;
            ASSERT_EQ(std::pair(first.left + margin, first.top + margin),
                      std::pair(0, rows * format.supersampling));
            ASSERT_GE(last.left + last.size.width - margin, last.whole.width);
            ASSERT_LE(last.size.pixels(), 9'000'000);
            ASSERT_GT(tiling.band_of(tile).height, 0);
            ASSERT_LE(tiling.band_of(tile).pixels() * 6, 128 << 20);
            rows += tiling.band_of(tile).height;
        }
        ASSERT_EQ(rows, format.size.height);
    }
}

TEST(Tiles, GiveThePictureThatIsDrawnInOnePiece) {
    const HeadlessContext context;
    for (const std::string_view scene : scenes_of_every_kind()) {
        SCOPED_TRACE(scene);
        const Image whole = picture_of(scene, {{421, 373}});
        EXPECT_LT(mean_difference(picture_of(scene, {{421, 373}}, 400), whole), 0.1);
    }
}

TEST(Pictures, SupersampledOrIn16BitsShowTheSame) {
    const HeadlessContext context;
    for (const std::string_view scene : scenes_of_every_kind()) {
        SCOPED_TRACE(scene);
        const Image plain = picture_of(scene, {{201, 151}});
        const Image smooth = picture_of(scene, {{201, 151}, 3}, 600);
        // Stars and the least bodies keep their size in the result's pixels.
        const double tolerance = scene.find("asteroids") != std::string_view::npos ? 1.5 : 0.3;
        EXPECT_LT(mean_difference(smooth, shrunk_by_three(picture_of(scene, {{603, 453}}))), tolerance);

        const Image deep = picture_of(scene, {{201, 151}, 1, 16});
        EXPECT_LT(mean_difference(deep, plain), 1);
        std::set<int> levels;
        for (std::size_t i = 0; i < deep.rgb.size(); i += 2)
            levels.insert(deep.rgb[i] << 8 | deep.rgb[i + 1]);
        EXPECT_GT(levels.size(), 256) << "these are 8 bits, stretched";
    }
}

}  // namespace
}  // namespace triptych::test
