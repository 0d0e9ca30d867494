#pragma once

#include <sys/types.h>

#include "compute/common/file.hpp"
#include "render/image.hpp"

namespace triptych {

/// Whether the name ends in .mp4, .webm or .gif.
bool names_film(const std::filesystem::path& path);

/// Pipes frames to the `ffmpeg` program, started without a shell. The film appears once it is finished.
class Film {
public:
    Film(const std::filesystem::path& path, Size size, double frames_per_second);
    Film(const Film&) = delete;
    Film& operator=(const Film&) = delete;
    ~Film();

    /// Waits for the encoder, so no frame is ever dropped.
    void add(const Image& frame);
    void finish();

private:
    /// Closes the pipe and waits. True if ffmpeg succeeded.
    bool stop();
    [[noreturn]] void fail() const;

    PendingPath path_;
    int pipe_ = -1;
    pid_t encoder_ = -1;
};

}  // namespace triptych
