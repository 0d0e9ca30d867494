// Reads and writes PNG files, and the scene that they carry.
#pragma once

#include <filesystem>
#include <optional>

#include "compute/common/file.hpp"
#include "compute/common/image.hpp"

namespace triptych {

/// Writes a PNG a few rows at a time. The file appears once it is finished.
class PngWriter {
public:
    /// `scene` goes into an iTXt chunk with the keyword `Triptych scene`, unless it is empty.
    PngWriter(const std::filesystem::path& path, Size size, int bits, const std::string& scene);
    PngWriter(const PngWriter&) = delete;
    PngWriter& operator=(const PngWriter&) = delete;
    ~PngWriter();

    void add(const Image& rows);
    void finish();

private:
    struct Encoder;

    void flush_or_throw(bool succeeded);

    std::filesystem::path path_;
    OutputFile file_;
    std::unique_ptr<Encoder> encoder_;
};

void write_png(const std::filesystem::path& path, const Image& image, const std::string& scene);

bool is_png(std::string_view bytes);
/// The text of the PNG's scene. Throws InputError if the PNG is damaged or has no scene.
std::string scene_in_png(std::string_view bytes, const SourceLocation& place);
/// The parameters that Kalles Fraktaler or Fraktaler 3 put in the PNG's comment. Empty if it has none, or has
/// a scene. Throws InputError if the PNG is damaged.
std::string location_in_png(std::string_view bytes, const SourceLocation& place);
/// The bytes before the pixels, which are all that `scene_in_png` and `png_format` need.
std::string read_png_head(const std::filesystem::path& path);
/// The size and the bits of each colour, of a PNG whose scene has been read.
std::pair<Size, int> png_format(std::string_view bytes);
/// Reads the pixels, with 8 bits a channel. Nothing unless the file is a valid PNG of that size.
std::optional<Image> read_png(const std::filesystem::path& path, Size size);

}  // namespace triptych
