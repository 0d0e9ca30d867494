// Colours and draws the samples of a fractal with OpenGL.
#pragma once

#include <list>

#include "compute/fractal/model/colouring.hpp"
#include "compute/fractal/sim/snapshot.hpp"
#include "render/shader.hpp"

namespace triptych::fractal {

/// Keeps the last few pictures, each coloured once, and shows any view from them at once.
class Renderer {
public:
    /// The tiles that follow belong to this picture. `location` and `samples` are those of its `region`.
    void begin_picture(const Location& location, Size samples, LayerMode mode, const TileRegion& region);
    /// Adds tiles to the newest picture. `buffer` holds their Samples, one tile after another.
    void add_tiles(GLuint buffer, std::span<const Tile> tiles);
    /// Fills the newest picture at once. `buffer` holds a smooth count for every sample, in rows.
    void add_counts(GLuint buffer);

    /// Draws `view` into the framebuffer and viewport that are set. `fade` is how far a key picture has faded
    /// in.
    void draw(const Location& view, const Colouring& colouring, Size size, double fade);

private:
    struct Layer {
        Location location;
        Size size;
        LayerMode mode = LayerMode::replaces;
        double height_fraction = 1;  ///< its height over that of the whole picture
        GlTexture samples{};
        GlTexture colours{};  ///< clear where nothing has arrived
        std::vector<Tile> tiles{};
        std::size_t coloured_tiles = 0;

        [[nodiscard]] bool is_complete() const;
        [[nodiscard]] double sample_log2() const;
    };

    void drop_spare_layers(const Location& next, LayerMode mode);
    void record_tiles(std::span<const Tile> tiles);
    void set_colouring(const Colouring& colouring);
    void colour(Layer& layer);
    [[nodiscard]] std::vector<const Layer*> back_to_front(const Location& view, Size size) const;

    Shader colour_shader_{"fractal_tiles.vert", "fractal.frag"};
    ScreenPass composite_pass_{"fractal_layers.frag"};
    GlVertexArray tile_attributes_;
    GlBuffer tile_buffer_;
    GlFramebuffer framebuffer_;
    GlTexture palette_;
    Colouring colouring_;
    bool has_deep_colour_ = false;  // the result has more than 8 bits a channel
    std::list<Layer> layers_;       // oldest first
};

}  // namespace triptych::fractal
