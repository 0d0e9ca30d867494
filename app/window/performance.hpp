// The performance overlay, and the log that `--timings` writes.
#pragma once

#include <deque>

#include "app/window/panels.hpp"

namespace triptych {

/// The times of one frame's parts, in seconds.
struct FrameTimes {
    double compute = 0;  ///< on a worker, beside the rest, for the batch that ended in this frame
    double sharing = 0;
    double drawing = 0;
    double panels = 0;
    double other = 0;    ///< starting batches, and exports
    double display = 0;  ///< the swap, which may wait for the screen

    [[nodiscard]] double on_frame_thread() const { return sharing + drawing + panels + other + display; }
};

/// The times of the last frames, as an overlay, and of all as a CSV file.
class Performance {
public:
    /// `path` is that of the CSV file. An empty one writes nothing.
    explicit Performance(const std::string& path);

    void add(const FrameTimes& times, bool is_recording);
    void draw(const Area& area) const;
    [[nodiscard]] bool is_logging() const { return file_.has_value(); }
    void finish();

private:
    std::deque<FrameTimes> recent_;
    std::string path_;
    std::optional<OutputFile> file_;
};

}  // namespace triptych
