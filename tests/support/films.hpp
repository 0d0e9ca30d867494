#pragma once

#include <cstdlib>

#include "compute/common/image.hpp"
#include "tests/support/scratch.hpp"

namespace triptych::test {

/// A film's frames, as ffmpeg decodes them. The path must hold no apostrophe.
inline std::vector<Image> frames_in(const std::string& film, Size size) {
    const ScratchFolder folder;
    const std::string command =
        "ffmpeg -v error -i '" + film + "' -vsync 0 -pix_fmt rgb24 -f rawvideo '" + folder.path("raw") + "'";
    if (std::system(command.c_str()) != 0) throw std::runtime_error(film + " does not play");
    const std::string bytes = folder.read("raw");
    const auto each = static_cast<std::ptrdiff_t>(3 * size.pixels());
    if (std::ssize(bytes) % each != 0) throw std::runtime_error(film + " has another size");
    std::vector<Image> frames;
    for (auto at = bytes.begin(); at != bytes.end(); at += each) frames.push_back({size, {at, at + each}});
    return frames;
}

}  // namespace triptych::test
