// Compares the numbered pictures that are on disk with a planned film, so that it can be resumed.
#pragma once

#include "render/export/frame_sink.hpp"
#include "render/export/tiling.hpp"

namespace triptych {

/// A film of numbered pictures.
struct FilmPlan {
    const Scene& scene;  ///< must have been loaded
    PictureFormat format;
    std::uint64_t frames = 1;
    std::function<std::uint64_t(std::uint64_t frame)> step_of;
};

/// A file that has the name of a frame.
struct EarlierFrame {
    std::uint64_t number = 0;
    bool is_frame = false;   ///< whether it is a frame of any film
    std::string difference;  ///< why it is not the planned film's frame; empty if it is
};

/// Lists, by rising number, the files within the film, and the frames of a longer one after its end.
std::vector<EarlierFrame> find_earlier_frames(const FramePattern& pattern, const FilmPlan& film);

}  // namespace triptych
