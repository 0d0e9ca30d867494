// Describes the window in a text file, so that a script can find a widget by its label and wait for a state.
#pragma once

#include <imgui.h>

#include <filesystem>
#include <string>
#include <string_view>

namespace triptych {

/// Collects the lines of one frame, and replaces its file whenever they differ from the last frame's. The
/// fields of a line are parted by tabs:
///
///     widget  LABEL  LEFT TOP WIDTH HEIGHT    for each visible widget, in window units
///     hovered LABEL                           for the widget that a click would reach
///     NAME    VALUE                           for each state
///
/// The `report_` functions add to the report that lives, and do nothing if there is none.
class UiReport {
public:
    /// ImGui's context must outlive it.
    explicit UiReport(std::filesystem::path file);
    UiReport(const UiReport&) = delete;
    UiReport& operator=(const UiReport&) = delete;
    ~UiReport();

    void add(std::initializer_list<std::string_view> fields);
    /// Ends a frame. Throws if the file cannot be written.
    void write();

private:
    std::filesystem::path file_;
    std::string text_;
    std::string written_;
};

/// Reports a rectangle of the current ImGui window as a widget.
void report_rectangle(std::string_view label, ImVec2 low, ImVec2 high);
/// Reports ImGui's last item as a widget.
void report_item(std::string_view label);
void report_state(std::string_view name, std::string_view value);

}  // namespace triptych
