#include "app/window/performance.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "app/window/theme.hpp"
#include "render/export/earlier_file.hpp"

namespace triptych {
namespace {

constexpr std::size_t frames_kept = 90;

struct Part {
    const char* name;
    double FrameTimes::* seconds;
    ImU32 colour;
    const char* help;
};

constexpr auto frame_parts = std::to_array<Part>({
    {"compute", &FrameTimes::compute, IM_COL32(255, 190, 80, 255),
     "Stepping and painting on the device. It runs beside the rest, and is the line in the chart."},
    {"sharing", &FrameTimes::sharing, IM_COL32(240, 110, 140, 255),
     "Handing buffers between the device and OpenGL."},
    {"drawing", &FrameTimes::drawing, IM_COL32(90, 160, 255, 255),
     "OpenGL draws the world and the panels. While this overlay shows, each frame waits for that."},
    {"panels", &FrameTimes::panels, IM_COL32(100, 215, 150, 255), "Input, and laying the panels out."},
    {"other", &FrameTimes::other, IM_COL32(180, 150, 255, 255), "Starting batches, pictures and recordings."},
    {"display", &FrameTimes::display, IM_COL32(100, 110, 130, 255),
     "Showing the frame, which may wait for the screen."},
});

}  // namespace

Performance::Performance(const std::string& path) : path_(path) {
    if (path.empty()) return;
    require_folder_of(path);
    file_.emplace(path);
    for (const Part& part : frame_parts) file_->write(fmt::format("{}_ms,", part.name));
    file_->write("recording\n");
}

void Performance::add(const FrameTimes& times, bool is_recording) {
    recent_.push_back(times);
    if (recent_.size() > frames_kept) recent_.pop_front();
    if (!file_) return;
    for (const Part& part : frame_parts) file_->write(fmt::format("{:.3f},", 1000 * times.*part.seconds));
    file_->write(is_recording ? "1\n" : "0\n");
}

void Performance::finish() {
    if (!file_) return;
    keep_earlier_file_and_say_so(path_);
    file_->commit();
}

void Performance::draw(const Area& area) const {
    if (recent_.empty()) return;
    begin_floating("performance", {area.position.x + area.size.x - em(0.7F), area.position.y + em(0.7F)},
                   {1, 0}, em(15));
    const ImVec2 size{ImGui::GetContentRegionAvail().x, em(3.5F)};
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    ImGui::Dummy(size);
    double longest = 1e-3;
    for (const FrameTimes& times : recent_)
        longest = std::max({longest, times.on_frame_thread(), times.compute});
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const float width = size.x / frames_kept;
    const auto level = [&](double seconds) {
        return corner.y + size.y * static_cast<float>(1 - seconds / longest);
    };
    for (float x = corner.x; const FrameTimes& times : recent_) {
        double sum = 0;
        for (const Part& part : std::span(frame_parts).subspan(1)) {
            list.AddRectFilled({x, level(sum + times.*part.seconds)}, {x + width, level(sum)}, part.colour);
            sum += times.*part.seconds;
        }
        if (times.compute > 0)
            list.AddRectFilled({x, level(times.compute)}, {x + width, level(times.compute) + em(0.13F)},
                               frame_parts[0].colour);
        x += width;
    }
    for (const Part& part : frame_parts) {
        double sum = 0;
        for (const FrameTimes& times : recent_) sum += times.*part.seconds;
        ImGui::TextColored(ImColor(part.colour), "■");
        ImGui::SameLine();
        ImGui::TextUnformatted(part.name);
        tooltip(part.help);
        const std::string mean = fmt::format("{:.2f} ms", 1000 * sum / static_cast<double>(recent_.size()));
        ImGui::SameLine(ImGui::GetWindowContentRegionMax().x - ImGui::CalcTextSize(mean.c_str()).x);
        ImGui::TextUnformatted(mean.c_str());
    }
    paragraph(fmt::format("Means of {} frames", recent_.size()), quiet_colour);
    ImGui::End();
}

}  // namespace triptych
