#pragma once

#include <sys/types.h>

#include "compute/common/file.hpp"
#include "render/image.hpp"

namespace triptych {

/// Whether the name ends in .mp4, .webm or .gif.
bool names_film(const std::filesystem::path& path);

/// Pipes frames to the `ffmpeg` program, started without a shell. The film appears once it is finished and
/// committed.
class Film {
public:
    /// If it `is_live`, ffmpeg spends less time on it, and gives way to this program.
    Film(const std::filesystem::path& path, Size size, double frames_per_second, bool is_live = false);
    Film(const Film&) = delete;
    Film& operator=(const Film&) = delete;
    ~Film();

    /// Waits for the encoder, so no frame is ever dropped.
    void add(const Image& frame);
    void finish();
    void commit() { path_.commit(); }

private:
    /// Closes the pipe and waits. True if ffmpeg succeeded.
    bool stop();
    [[nodiscard]] std::string complaints() const;
    [[noreturn]] void fail();

    PendingPath path_;
    int pipe_ = -1;
    pid_t encoder_ = -1;
    int status_ = 0;
    std::unique_ptr<std::FILE, int (*)(std::FILE*)> log_;  // of its stderr
};

}  // namespace triptych
