#pragma once

#include <filesystem>

#include "compute/common/error.hpp"
#include "render/image.hpp"

namespace triptych {

/// `scene` goes into an iTXt chunk with the keyword `Triptych scene`, unless it is empty.
void write_png(const std::filesystem::path& path, const Image& image, const std::string& scene);

bool is_png(std::string_view bytes);
/// Throws InputError if the PNG is damaged or has none.
std::string scene_in_png(std::string_view bytes, const Place& place);

}  // namespace triptych
