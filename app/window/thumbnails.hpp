// The gallery's pictures, kept in the user's cache for as long as the scene and the program stay the same.
#pragma once

#include "compute/common/image.hpp"
#include "compute/scene/scene.hpp"

namespace triptych {

std::optional<Image> cached_thumbnail(const Scene& scene, Size size);
/// Never fails: without a cache, the picture is painted again.
void cache_thumbnail(const Scene& scene, const Image& image);

}  // namespace triptych
