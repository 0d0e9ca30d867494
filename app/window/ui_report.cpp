#include "app/window/ui_report.hpp"

#include <fmt/core.h>

#include <utility>

#include "compute/common/file.hpp"

namespace triptych {
namespace {

UiReport* current_report() {
    return static_cast<UiReport*>(ImGui::GetIO().UserData);
}

}  // namespace

UiReport::UiReport(std::filesystem::path file) : file_(std::move(file)) {
    ImGui::GetIO().UserData = this;
}

UiReport::~UiReport() {
    ImGui::GetIO().UserData = nullptr;
}

void UiReport::add(std::initializer_list<std::string_view> fields) {
    for (const std::string_view field : fields) {
        for (const char character : field) text_ += character == '\t' || character == '\n' ? ' ' : character;
        text_ += '\t';
    }
    text_.back() = '\n';
}

void UiReport::write() {
    if (text_ != written_) write_file(file_, text_);
    written_ = std::exchange(text_, {});
}

void report_rectangle(std::string_view label, ImVec2 low, ImVec2 high) {
    UiReport* report = current_report();
    if (report == nullptr || !ImGui::IsRectVisible(low, high)) return;
    report->add({"widget", label,
                 fmt::format("{:.2f} {:.2f} {:.2f} {:.2f}", low.x, low.y, high.x - low.x, high.y - low.y)});
    if (ImGui::IsWindowHovered() && ImGui::IsMouseHoveringRect(low, high)) report->add({"hovered", label});
}

void report_item(std::string_view label) {
    report_rectangle(label, ImGui::GetItemRectMin(), ImGui::GetItemRectMax());
}

void report_state(std::string_view name, std::string_view value) {
    if (UiReport* report = current_report()) report->add({name, value});
}

}  // namespace triptych
