#include "app/panels/fractal/code_view.hpp"

#include <algorithm>
#include <utility>

#include "app/window/imgui_backend.hpp"
#include "app/window/theme.hpp"
#include "compute/common/lines.hpp"

namespace triptych::fractal {
namespace {

constexpr ImU32 code_background = IM_COL32(13, 15, 21, 255);
constexpr ImU32 error_background = IM_COL32(84, 26, 30, 255);

float width_of(std::string_view line) {
    return ImGui::CalcTextSize(line.data(), line.data() + line.size()).x;
}

void begin_code(const char* id, ImVec2 size) {
    ImGui::PushStyleColor(ImGuiCol_ChildBg, code_background);
    ImGui::BeginChild(id, size, false, ImGuiWindowFlags_HorizontalScrollbar);
    ImGui::PopStyleColor();
    ImGui::PushFont(code_font());
}

void end_code() {
    ImGui::PopFont();
    ImGui::EndChild();
}

/// `origin` is where the text starts on the screen.
void draw_line_numbers(std::size_t lines, ImVec2 origin) {
    const auto first = static_cast<std::size_t>(std::max(0.0F, ImGui::GetWindowPos().y - origin.y) / em(1));
    const std::size_t end =
        std::min(lines, first + 2 + static_cast<std::size_t>(ImGui::GetWindowHeight() / em(1)));
    for (std::size_t line = first; line < end; ++line) {
        const std::string number = std::to_string(line + 1);
        ImGui::GetWindowDrawList()->AddText(
            {origin.x - em(0.8F) - width_of(number), origin.y + em(static_cast<float>(line))}, quiet_colour,
            number.c_str());
    }
}

void draw_error(std::string_view text, const language::CompileError& error, ImVec2 origin, float width) {
    const std::string_view line = line_of(text, error.position.line);
    const float top = origin.y + em(static_cast<float>(error.position.line - 1));
    const float left = origin.x + width_of(language::before_column(line, error.position.column));
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddRectFilled({origin.x, top}, {origin.x + width, top + em(1)}, error_background);
    list.AddRectFilled({left, top + em(1) - 2}, {left + width_of("M"), top + em(1) + 1}, error_colour);
    list.AddText({origin.x + width_of(line) + em(1.5F), top}, error_colour, error.cause.c_str());
}

}  // namespace

int CodeView::take_event(ImGuiInputTextCallbackData* event) {
    CodeView& view = *static_cast<CodeView*>(event->UserData);
    if (event->EventFlag == ImGuiInputTextFlags_CallbackResize) {
        view.text_->resize(static_cast<std::size_t>(event->BufTextLen));
        event->Buf = view.text_->data();
        return 0;
    }
    const std::string_view before(event->Buf, static_cast<std::size_t>(event->CursorPos));
    const bool has_broken_line = before.ends_with('\n') && event->CursorPos == view.cursor_ + 1 &&
                                 static_cast<std::size_t>(event->BufTextLen) == view.text_->size() + 1;
    if (has_broken_line) {  // the new line starts under the last
        const std::string_view last = before.substr(before.substr(0, before.size() - 1).rfind('\n') + 1);
        event->InsertChars(event->CursorPos,
                           std::string(last.substr(0, last.find_first_not_of(" \t"))).c_str());
    }
    view.has_cursor_moved_ |= std::exchange(view.cursor_, event->CursorPos) != event->CursorPos;
    return 0;
}

void CodeView::follow_cursor(std::string_view text, ImVec2 origin) {
    const ImVec2 corner = ImGui::GetWindowPos();
    if (const std::uint32_t line = std::exchange(wanted_line_, 0))
        ImGui::SetScrollFromPosY(origin.y - corner.y + em(static_cast<float>(line)));
    if (!std::exchange(has_cursor_moved_, false)) return;
    const std::string_view before = text.substr(0, static_cast<std::size_t>(cursor_));
    const float x = origin.x - corner.x + width_of(before.substr(before.rfind('\n') + 1));
    const float y = origin.y - corner.y + em(static_cast<float>(std::ranges::count(before, '\n')));
    const auto excess = [](float at, float least, float most) {
        return at - std::clamp(at, least, std::max(least, most));
    };
    ImGui::SetScrollX(ImGui::GetScrollX() + excess(x, em(4), ImGui::GetWindowWidth() - em(2)));
    ImGui::SetScrollY(ImGui::GetScrollY() + excess(y, em(0.3F), ImGui::GetWindowHeight() - em(2)));
}

/// The field is as large as its text, and the window around it scrolls. So the position of every character is
/// known.
bool CodeView::draw(std::string& text, const language::CompileError* error, ImVec2 size) {
    begin_code("source", size);
    const auto lines = static_cast<std::size_t>(std::ranges::count(text, '\n')) + 1;
    ImGui::SetCursorPosX(em(2.4F));
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const ImVec2 padding = ImGui::GetStyle().FramePadding;
    const ImVec2 origin{corner.x + padding.x, corner.y + padding.y};
    const ImVec2 room = ImGui::GetContentRegionAvail();
    const ImVec2 extent{std::max(room.x, width_of(text) + em(3)),
                        std::max(room.y, em(static_cast<float>(lines) + 2))};
    draw_line_numbers(lines, origin);
    if (error != nullptr) draw_error(text, *error, origin, extent.x);

    // Escape leaves the field, and ImGui would undo all that was typed.
    const bool escapes = is_key_pressed(ImGuiKey_Escape);
    std::string discarded = escapes ? text : "";
    text_ = escapes ? &discarded : &text;
    ImGui::PushID(generation_);
    ImGui::PushStyleColor(ImGuiCol_FrameBg, 0U);
    const bool has_changed =
        ImGui::InputTextMultiline("##text", text_->data(), text_->capacity() + 1, extent,
                                  ImGuiInputTextFlags_AllowTabInput | ImGuiInputTextFlags_CallbackResize |
                                      ImGuiInputTextFlags_CallbackAlways,
                                  take_event, this);
    ImGui::PopStyleColor();
    ImGui::PopID();
    text_ = nullptr;
    follow_cursor(text, origin);
    end_code();
    return has_changed && !escapes;
}

void draw_listing(const char* id, std::string_view text) {
    begin_code(id, {0, 0});
    ImGui::SetCursorPos({em(0.5F), em(0.3F)});
    ImGui::TextUnformatted(text.data(), text.data() + text.size());
    end_code();
}

}  // namespace triptych::fractal
