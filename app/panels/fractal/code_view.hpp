// The text field of the formula editor, and its read-only listings.
#pragma once

#include <imgui.h>

#include "compute/language/front/diagnostic.hpp"

namespace triptych::fractal {

/// A text field for code, with line numbers, that marks an error where it is.
class CodeView {
public:
    /// Fills `size`. Returns whether the user changed the text.
    bool draw(std::string& text, const language::CompileError* error, ImVec2 size);

    /// Call when something else has changed the text, since a field that is in use keeps its own copy.
    void reset() { ++generation_; }
    void scroll_to(std::uint32_t line) { wanted_line_ = line; }

private:
    static int take_event(ImGuiInputTextCallbackData* event);
    void follow_cursor(std::string_view text, ImVec2 origin);

    std::string* text_ = nullptr;  // the text being edited, only during `draw`
    int generation_ = 0;
    int cursor_ = 0;  // the cursor's offset in the text, in bytes
    bool has_cursor_moved_ = false;
    std::uint32_t wanted_line_ = 0;
};

/// Shows code that can only be read. ImGui keeps the scroll position under `id`.
void draw_listing(const char* id, std::string_view text);

}  // namespace triptych::fractal
