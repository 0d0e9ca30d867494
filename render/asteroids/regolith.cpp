#include "render/asteroids/regolith.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <random>
#include <vector>

namespace triptych::asteroids {
namespace {

/// A height map of bumps and craters that tiles. Heights are in texels.
class Terrain {
public:
    static constexpr int side = 512;

    Terrain() {
        for (int spacing = 64; spacing >= 2; spacing /= 2) add_bumps(spacing);
        for (int crater = 0; crater < 420; ++crater)
            add_crater(std::min(2.6F / std::pow(1 - uniform(), 0.62F), 46.0F));
    }

    [[nodiscard]] std::vector<std::uint8_t> texels() const {
        std::vector<std::uint8_t> bytes;
        const auto add = [&](float value) {
            bytes.push_back(static_cast<std::uint8_t>(std::clamp(128 + 255 * value, 0.0F, 255.0F)));
        };
        for (int y = 0; y < side; ++y) {
            for (int x = 0; x < side; ++x) {
                add(0.2F * (heights_[at(x + 1, y)] - heights_[at(x - 1, y)]));
                add(0.2F * (heights_[at(x, y + 1)] - heights_[at(x, y - 1)]));
                add(brightness_[at(x, y)]);
                add(0);
            }
        }
        return bytes;
    }

private:
    static std::size_t at(int x, int y) {
        return static_cast<std::size_t>(y & (side - 1)) * side + static_cast<std::size_t>(x & (side - 1));
    }
    float uniform() { return static_cast<float>(random_() >> 8) * 0x1p-24F; }

    void add_bumps(int spacing) {
        const int knots = side / spacing;
        std::vector<float> values(static_cast<std::size_t>(knots) * static_cast<std::size_t>(knots));
        for (float& value : values) value = uniform() - 0.5F;
        const auto knot = [&](int x, int y) {
            return values[static_cast<std::size_t>(y & (knots - 1)) * static_cast<std::size_t>(knots) +
                          static_cast<std::size_t>(x & (knots - 1))];
        };
        const auto blend = [&](float from, float to, int offset) {
            const float fraction = static_cast<float>(offset % spacing) / static_cast<float>(spacing);
            return from + (to - from) * fraction * fraction * (3 - 2 * fraction);
        };
        for (int y = 0; y < side; ++y) {
            for (int x = 0; x < side; ++x) {
                const int i = x / spacing;
                const int j = y / spacing;
                const float value = blend(blend(knot(i, j), knot(i + 1, j), x),
                                          blend(knot(i, j + 1), knot(i + 1, j + 1), x), y);
                heights_[at(x, y)] += 0.2F * static_cast<float>(spacing) * value;
                brightness_[at(x, y)] += 0.13F * value;
            }
        }
    }

    /// Adds a bowl with a raised rim, which is brighter the fresher it is.
    void add_crater(float radius) {
        const int centre_x = static_cast<int>(uniform() * side);
        const int centre_y = static_cast<int>(uniform() * side);
        const float freshness = 0.25F + 0.75F * uniform();
        const int reach = static_cast<int>(1.8F * radius) + 1;
        for (int y = -reach; y <= reach; ++y) {
            for (int x = -reach; x <= reach; ++x) {
                const float radii = std::sqrt(static_cast<float>(x * x + y * y)) / radius;
                const float outside = std::max(1.8F - radii, 0.0F) / 0.8F;
                const float profile = std::min(radii * radii - 0.75F, 0.25F * outside * outside * outside);
                heights_[at(centre_x + x, centre_y + y)] += 0.42F * freshness * radius * profile;
                brightness_[at(centre_x + x, centre_y + y)] += 0.2F * freshness * profile;
            }
        }
    }

    std::mt19937 random_{7};
    std::vector<float> heights_ = std::vector<float>(std::size_t{side} * side);
    std::vector<float> brightness_ = std::vector<float>(heights_.size());
};

}  // namespace

GlTexture make_regolith() {
    GlTexture texture;
    glBindTexture(GL_TEXTURE_2D, texture.name());
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, Terrain::side, Terrain::side, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                 Terrain().texels().data());
    glGenerateMipmap(GL_TEXTURE_2D);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_NEAREST);
    return texture;
}

}  // namespace triptych::asteroids
