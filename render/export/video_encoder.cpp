#include "render/export/video_encoder.hpp"

#include <fmt/core.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <system_error>
#include <utility>

#include "compute/common/text.hpp"

namespace triptych {
namespace {

/// ffmpeg's output options for the path's extension. Empty if that is unknown.
std::vector<std::string> encoder_options(const std::filesystem::path& path, Size size, bool is_live) {
    const std::string extension = lower_case(path.extension().string());
    if (extension == ".gif") {
        // A palette for each frame: one for the whole film would hold every frame in memory.
        return {"-vf", "split[a][b];[a]palettegen=stats_mode=single[p];[b][p]paletteuse=new=1", "-f", "gif"};
    }
    // Halved colour resolution plays everywhere, but needs even sides.
    const bool is_even = size.width % 2 == 0 && size.height % 2 == 0;
    // The pixels are sRGB. Older ffmpegs take the tags from the options, and newer ones from the frames.
    std::vector<std::string> options{
        "-vf",
        fmt::format("scale=out_color_matrix=bt709:out_range=tv{},setparams=color_primaries=bt709:color_trc="
                    "iec61966-2-1:colorspace=bt709:range=tv",
                    is_live ? ":flags=fast_bilinear" : ""),
        "-pix_fmt", is_even ? "yuv420p" : "yuv444p"};
    options.insert(options.end(), {"-color_primaries", "bt709", "-color_trc", "iec61966-2-1", "-colorspace",
                                   "bt709", "-color_range", "tv"});
    if (extension == ".mp4") {
        options.insert(options.end(),
                       {"-c:v", "libx264", "-crf", "17", "-preset", is_live ? "superfast" : "medium",
                        "-movflags", "+faststart", "-f", "mp4"});
    } else if (extension == ".webm") {
        options.insert(options.end(),
                       {"-c:v", "libvpx-vp9", "-crf", "24", "-b:v", "0", "-cpu-used", is_live ? "7" : "4",
                        "-deadline", is_live ? "realtime" : "good", "-row-mt", "1", "-f", "webm"});
    } else {
        options.clear();
    }
    return options;
}

}  // namespace

bool names_film(const std::filesystem::path& path) {
    return !encoder_options(path, {}, false).empty();
}

VideoEncoder::VideoEncoder(const std::filesystem::path& path, Size size, double frames_per_second,
                           bool is_live)
    : path_(path), log_(fdopen(memfd_create("ffmpeg", MFD_CLOEXEC), "r"), std::fclose) {
    std::vector<std::string> words{"ffmpeg",
                                   "-v",
                                   "error",
                                   "-xerror",
                                   "-y",
                                   "-f",
                                   "rawvideo",
                                   "-pixel_format",
                                   "rgb24",
                                   "-video_size",
                                   fmt::format("{}x{}", size.width, size.height),
                                   "-framerate",
                                   fmt::format("{}", frames_per_second),
                                   "-i",
                                   "pipe:0"};
    for (std::string& option : encoder_options(path, size, is_live)) words.push_back(std::move(option));
    words.push_back("file:" + path_.path().string());
    std::vector<char*> arguments(words.size() + 1);
    for (std::size_t i = 0; i < words.size(); ++i) arguments[i] = words[i].data();

    // A socket, because sending on one can report a dead reader without raising SIGPIPE.
    std::array<int, 2> ends{};
    if (!log_ || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
        throw std::system_error(errno, std::generic_category(), "cannot start ffmpeg");
    }
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[0], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, fileno(log_.get()), STDERR_FILENO);
    // In a group of its own, so that Ctrl+C reaches only this program, which then ends the film properly.
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    const int error = posix_spawnp(&encoder_, "ffmpeg", &actions, &attributes, arguments.data(), environ);
    posix_spawnattr_destroy(&attributes);
    if (error == 0 && is_live) setpriority(PRIO_PROCESS, static_cast<id_t>(encoder_), 19);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[0]);
    pipe_ = ends[1];
    if (error == 0) return;
    close(pipe_);
    throw std::runtime_error("films need the ffmpeg program, which did not start (" +
                             std::generic_category().message(error) +
                             "); install it, on Debian with 'apt install ffmpeg', or write numbered PNGs");
}

VideoEncoder::~VideoEncoder() {
    if (pipe_ < 0) return;
    kill(encoder_, SIGKILL);
    stop();
}

void VideoEncoder::add(const Image& frame) {
    for (std::span rest(frame.rgb); !rest.empty();) {
        const ssize_t sent = send(pipe_, rest.data(), rest.size(), MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR) fail();
        if (sent > 0) rest = rest.subspan(static_cast<std::size_t>(sent));
    }
}

void VideoEncoder::finish() {
    if (!stop()) fail();
}

bool VideoEncoder::stop() {
    close(std::exchange(pipe_, -1));
    while (waitpid(encoder_, &status_, 0) < 0 && errno == EINTR) {
    }
    // It may exit with 0 after it has failed to write the end of the file.
    return status_ == 0 && read_log().empty();
}

std::string VideoEncoder::read_log() const {
    std::string text(2000, '\0');
    text.resize(static_cast<std::size_t>(
        std::max<ssize_t>(0, pread(fileno(log_.get()), text.data(), text.size(), 0))));
    return text;
}

void VideoEncoder::fail() {
    if (pipe_ >= 0) stop();
    const std::string log = read_log();
    std::string cause(trim(log.substr(0, log.find('\n'))));
    if (WIFSIGNALED(status_)) cause = strsignal(WTERMSIG(status_));
    for (const int error : {ENOSPC, EDQUOT}) {
        if (log.find(std::generic_category().message(error)) != std::string::npos) cause = "the disk is full";
    }
    throw std::runtime_error(fmt::format("ffmpeg could not write '{}': {}. No earlier file was changed",
                                         path_.target().string(), cause.empty() ? "it ended early" : cause));
}

}  // namespace triptych
