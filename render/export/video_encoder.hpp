// Encodes videos with ffmpeg.
#pragma once

#include <sys/types.h>

#include "compute/common/file.hpp"
#include "compute/common/image.hpp"

namespace triptych {

/// Whether the name ends in .mp4, .webm or .gif.
bool names_film(const std::filesystem::path& path);

/// Pipes frames to the `ffmpeg` program, started without a shell. The film appears once it is finished and
/// committed.
class VideoEncoder {
public:
    /// With `is_live`, ffmpeg uses faster settings and a lower priority than this program.
    VideoEncoder(const std::filesystem::path& path, Size size, double frames_per_second,
                 bool is_live = false);
    VideoEncoder(const VideoEncoder&) = delete;
    VideoEncoder& operator=(const VideoEncoder&) = delete;
    ~VideoEncoder();

    /// Sends a frame. It waits for the encoder, so no frame is ever dropped.
    void add(const Image& frame);
    void finish();
    void commit() { path_.commit(); }

private:
    /// Closes the pipe and waits. True if ffmpeg succeeded.
    bool stop();
    [[nodiscard]] std::string read_log() const;
    [[noreturn]] void fail();

    PendingPath path_;
    int pipe_ = -1;
    pid_t encoder_ = -1;
    int status_ = 0;
    std::unique_ptr<std::FILE, int (*)(std::FILE*)> log_;  // receives ffmpeg's stderr
};

}  // namespace triptych
