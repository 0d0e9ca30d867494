#include "render/asteroids/coastlines.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <sstream>
#include <vector>

namespace triptych::asteroids {
namespace {

constexpr Size map_size{360, 180};

// Each outline is a list of longitudes and latitudes, good to a degree or two. One inside another is a sea.
constexpr auto coasts = std::to_array<const char*>(
    {// Africa, Madagascar
     "-6 35.5 -2 35 3 37 10 37 11 34 15 32 19 30 21 33 25 32 32 31 33 27 37 21 39 16 43 12 45 10.5 51 12 48 "
     "5 "
     "42 -1 39 -6 41 -14 35 -20 35 -24 33 -26 31 -30 27 -34 20 -35 18 -32 15 -27 12 -18 14 -11 12 -5 9 -1 10 "
     "3 "
     "6 4 4 6.5 -2 5 -8 4 -13 8 -17 13 -16 18 -17 21 -14 26 -10 29 -9 33",
     "49 -12 50.5 -16 47 -25 44 -25 43 -21 44 -16",
     // Eurasia; the Black Sea, the Caspian Sea
     "-9 37 -9 43 -1.5 43.5 -1 46 -5 48.5 1 50 5 53 8 54 8 57 10.5 57.5 11 54 20 54.5 21 57 24 59 30 60 22 "
     "60 21 63 "
     "25 65 22 66 17 62 19 60 16 56 13 55.5 11 59 6 58 5 62 12 66 16 69 26 71 41 67 35 65 44 66 54 68.5 68 "
     "69 "
     "70 73 80 73 88 75 104 78 113 74 128 73 131 71 142 73 160 70 180 69 180 65 178 62 165 60 162 55 157 51 "
     "156 57 162 61 155 59 143 59 136 55 141 53 140 48 135 43 130 42 127.5 39.5 129.5 35.5 126.5 34.5 125 "
     "39.5 "
     "121 40.5 118 39 122 37 119 35 122 30 119 25 114 22 108 21.5 106 19 109 15 109 11.5 105 9 100.5 13.5 "
     "99.5 10 103.5 5 104 1.5 101 3 98 8 97.5 17 94.5 16 91.5 22.5 87 21 80 15.5 80 10 77.5 8 73 17 72.5 21 "
     "70 21 67 25 57 26 52 27.5 49 30.5 48 29 51 24.5 56 25.5 60 22 55 17 44 12.5 42.5 17 39 22 35 28 32.5 "
     "30 "
     "34.5 32 36 36.5 28 36.5 26 40.5 23 40 24 38 22 36.5 19 42 13 45.7 12.5 44 18.5 40 16 38 15.5 40 9 44.3 "
     "6 43 3 43 3 42 0 39.5 -2 37 -5.5 36.3",
     "28 42 31 46.5 34 44.5 38 46 41.5 41.5 35 42 30 41", "47 45 52 47 51 44 54 40 54 37 49 37.5 49.5 40.5",
     // Britain, Ireland, Iceland, Svalbard, Novaya Zemlya, Chukotka
     "-5.5 50 1 51 1.7 53 -2 56 -3 58.6 -6 58 -5 55 -3 54 -5 52", "-10 51.5 -6.3 52 -6 55 -10 54.5",
     "-24 65.5 -16 66.5 -13.5 65 -19 63.3", "11 79.5 26 80 17 76.5", "52 71 56 75 68 77 58 74 57 70.5",
     "-180 69 -170 66 -173 64.3 -180 65",
     // Japan, Sri Lanka, the Philippines, Sumatra, Java, Borneo, Sulawesi, New Guinea
     "130 31.5 130 34 136 36 139.5 39 141.5 45.5 145.5 43.5 142 41 140.5 35 135 33.3", "80 9.5 82 7.5 80.3 6",
     "120.5 18.5 122.5 18 122 14.5 126.5 8 125 6 122 7.5 123 11 120 15",
     "95 5.5 98 4.5 106 -3 105.5 -6 101 -3", "105.5 -6 114.5 -7 114.5 -8.7 106 -7.6",
     "109 1.5 117 7 119 5 116 -4 110.5 -3", "120 1 125 1.5 121.5 -1 123 -4.5 119.5 -5.5",
     "131 -1 138 -1.7 146 -5 150.5 -10.5 144 -7.7 142 -9.3 138 -8 137 -5",
     // Australia, Tasmania, New Zealand
     "114 -22 121 -19.5 126 -14 129.5 -15 131 -12 137 -12 135.5 -15 140.5 -17.7 142.5 -11 146 -19 153 -25 "
     "153.5 -29 "
     "150 -37.5 146 -39 140.5 -38 138 -34 135.5 -34.5 131 -31.5 124 -33.5 116 -35 115.5 -31",
     "144.5 -40.7 148.3 -41 147 -43.7",
     "173 -35 178.5 -37.7 175 -41.5 171 -45.7 166.5 -46 172 -41 174.5 -38.5",
     // The Americas
     "-168 66 -157 71 -140 69.5 -128 70 -112 68 -95 68 -94 72 -88 68 -82 69 -82 66.5 -88 64 -94 61 -93 57.5 "
     "-83 55 "
     "-80 51 -77 56 -78 62 -73 62 -68 58.5 -64.5 60 -56 53 -60 50 -67 49.5 -64 46.5 -60 46 -66 44 -70 43.5 "
     "-74 40.5 "
     "-76 35 -81 31.5 -80 25.5 -81.5 25.5 -84 30 -90 29 -94 29.5 -97.5 27 -97.5 22 -95 18.5 -91 19 -90 21 "
     "-87 21.5 "
     "-88.5 16 -83.5 15.5 -83.5 11 -81 9.3 -77 9 -72 12 -62 10.5 -57 6 -52 5 -50 0 -44 -2.5 -40 -3 -35 -6 "
     "-35 -9 "
     "-39 -13 -41 -22 -48 -25.5 -49 -29 -54 -35 -57 -35 -57.5 -38 -62 -39 -65 -42 -67.5 -46 -66 -48 -69 -52 "
     "-65 -55 "
     "-71 -54.5 -75.5 -50 -73.5 -38 -71.5 -32 -70 -19 -76 -14 -81 -5 -80 1 -77.5 4 -78.5 8 -81 7.3 -85.5 10 "
     "-88 13 "
     "-94 16 -97 15.7 -105 19.5 -106 23 -114 31.5 -109.5 23 -115 28 -117 33 -120.5 34.5 -124 40 -124 48 -131 "
     "55 "
     "-137 58.5 -147 61 -163 54.7 -158 58.5 -165 60.5 -161 64.5",
     // Greenland, the Canadian Arctic, Newfoundland, Cuba, Hispaniola, Antarctica
     "-44 60 -50 63 -54 68 -57 75 -70 77 -62 82 -35 83.5 -15 81.5 -20 76 -22 70 -33 68 -40 65",
     "-89 73 -78 73.5 -68 70 -62 66.5 -66 62 -77 64.5 -73 67.5 -80 70 -88 70.5",
     "-124 74 -105 73 -101 69.5 -114 69 -125 71.5",
     "-118 76 -95 80 -75 83 -64 82.5 -78 77.5 -80 74.7 -110 74.7", "-59 48 -56 51.5 -53 47",
     "-85 22 -81 23.3 -74 20.2 -77.5 19.8 -80 21.7", "-74 18.3 -72.5 20 -68.5 18.5",
     "-180 -78 -155 -77 -135 -74.5 -100 -73 -75 -72 -58 -63 -61 -74 -45 -78 -28 -76 -10 -71 30 -69.5 55 -66 "
     "72 -69 "
     "90 -66.5 135 -66 170 -71.5 164 -77 180 -78 180 -90 -180 -90"});

constexpr auto deserts = std::to_array<const char*>(
    {"-18 15 -12 31 10 34 36 34 50 38 52 47 75 48 110 47 114 41 100 34 80 30 72 24 60 22 51 6 41 4 36 14 10 "
     "13",
     "113 -20 130 -18 143 -21 144 -32 131 -33 117 -31", "11 -16 23 -20 25 -31 17 -33",
     "-120 43 -106 43 -100 26 -105 24 -116 27", "-76 -13 -66 -19 -64 -40 -68 -50 -71 -46 -72 -28"});

/// Flips the cells of the map whose centres lie inside the outline.
void flip_inside(const char* outline, std::vector<float>& cells) {
    std::vector<std::array<double, 2>> corners;
    std::istringstream numbers(outline);
    for (double east = 0, north = 0; numbers >> east >> north;) corners.push_back({east + 180, 90 - north});
    for (std::size_t i = 0; i < corners.size(); ++i) {
        const auto [x0, y0] = corners[i];
        const auto [x1, y1] = corners[(i + 1) % corners.size()];
        for (int row = 0; row < map_size.height; ++row) {
            const double y = row + 0.5;
            if ((y0 < y) == (y1 < y)) continue;
            const std::size_t first = Size{map_size.width, row}.pixels();
            const auto crossing =
                static_cast<std::size_t>(std::lround(std::lerp(x0, x1, (y - y0) / (y1 - y0))));
            for (std::size_t column = 0; column < crossing; ++column)
                cells[first + column] = 1 - cells[first + column];
        }
    }
}

/// Mixes each cell with its four neighbours, which have `weight` each.
void soften(std::vector<float>& cells, float weight) {
    const std::vector<float> sharp = cells;
    const auto width = static_cast<std::size_t>(map_size.width);
    for (std::size_t i = width; i + width < cells.size(); ++i)
        cells[i] +=
            weight * (sharp[i - 1] + sharp[i + 1] + sharp[i - width] + sharp[i + width] - 4 * sharp[i]);
}

}  // namespace

Image map_of_land() {
    std::vector<float> land(map_size.pixels());
    std::vector<float> desert(map_size.pixels());
    for (const char* outline : coasts) flip_inside(outline, land);
    for (const char* outline : deserts) flip_inside(outline, desert);
    soften(land, 0.14F);
    for (int round = 0; round < 10; ++round) soften(desert, 0.2F);
    Image map = Image::blank(map_size);
    for (std::size_t i = 0; i < land.size(); ++i) {
        map.rgb[3 * i] = static_cast<std::uint8_t>(255 * land[i]);
        map.rgb[3 * i + 1] = static_cast<std::uint8_t>(255 * desert[i]);
    }
    return map;
}

}  // namespace triptych::asteroids
