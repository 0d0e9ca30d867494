// libpng reports errors with longjmp, so the functions that call it hold nothing that needs a destructor.

#include "app/export/png.hpp"

#include <png.h>

#include <csetjmp>
#include <cstring>

#include "compute/common/file.hpp"

namespace triptych {
namespace {

constexpr std::string_view keyword = "Triptych scene";
constexpr std::size_t max_scene_bytes = std::size_t{256} << 20;

void on_error(png_structp png, png_const_charp message) {
    *static_cast<std::string*>(png_get_error_ptr(png)) = message;
    png_longjmp(png, 1);
}

void on_warning(png_structp /*png*/, png_const_charp /*message*/) {}

void append_bytes(png_structp png, png_bytep data, std::size_t size) {
    static_cast<std::string*>(png_get_io_ptr(png))->append(reinterpret_cast<const char*>(data), size);
}

void take_bytes(png_structp png, png_bytep data, std::size_t size) {
    auto& rest = *static_cast<std::string_view*>(png_get_io_ptr(png));
    if (rest.size() < size) png_error(png, "it is cut short");
    std::memcpy(data, rest.data(), size);
    rest.remove_prefix(size);
}

bool encode(png_structp png, png_infop info, const Image& image, const std::string& scene, std::string& out) {
    if (setjmp(png_jmpbuf(png)) != 0) return false;
    png_set_write_fn(png, &out, append_bytes, [](png_structp) {});
    png_set_IHDR(png, info, static_cast<png_uint_32>(image.size.width),
                 static_cast<png_uint_32>(image.size.height), 8, PNG_COLOR_TYPE_RGB, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_text text{};
    text.compression = PNG_ITXT_COMPRESSION_zTXt;
    text.key =
        const_cast<char*>(keyword.data());  // NOLINT(bugprone-suspicious-stringview-data-usage): a literal
    text.text = const_cast<char*>(scene.c_str());
    if (!scene.empty()) png_set_text(png, info, &text, 1);
    png_write_info(png, info);
    const std::size_t stride = static_cast<std::size_t>(image.size.width) * 3;
    for (std::size_t at = 0; at < image.rgb.size(); at += stride) png_write_row(png, &image.rgb[at]);
    png_write_end(png, nullptr);
    return true;
}

bool read_header(png_structp png, png_infop info, std::string_view& bytes) {
    if (setjmp(png_jmpbuf(png)) != 0) return false;
    png_set_read_fn(png, &bytes, take_bytes);
    png_set_chunk_malloc_max(png, max_scene_bytes);
    png_read_info(png, info);
    return true;
}

}  // namespace

void write_png(const std::filesystem::path& path, const Image& image, const std::string& scene) {
    std::string error;
    std::string bytes;
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, &error, on_error, on_warning);
    png_infop info = png_create_info_struct(png);
    const bool encoded = info != nullptr && encode(png, info, image, scene, bytes);
    png_destroy_write_struct(&png, &info);
    if (!encoded) throw std::runtime_error("cannot write '" + path.string() + "': " + error);
    OutputFile file(path);
    file.write(bytes);
    file.commit();
}

bool is_png(std::string_view bytes) {
    return bytes.starts_with("\x89PNG\r\n\x1A\n");
}

std::string scene_in_png(std::string_view bytes, const Place& place) {
    std::string error;
    std::string scene;
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, &error, on_error, on_warning);
    png_infop info = png_create_info_struct(png);
    const bool is_sound = info != nullptr && read_header(png, info, bytes);
    png_textp texts = nullptr;
    const int count = is_sound ? png_get_text(png, info, &texts, nullptr) : 0;
    for (int i = 0; i < count; ++i) {
        if (texts[i].key == keyword) scene = texts[i].text;
    }
    png_destroy_read_struct(&png, &info, nullptr);
    if (!is_sound) throw InputError(place, "the PNG is damaged: " + error);
    if (scene.empty())
        throw InputError(place,
                         "this PNG holds no scene; only pictures of a world saved by Triptych do, and "
                         "editors may strip it");
    return scene;
}

}  // namespace triptych
