// What the studio's panels are made of. A field gives its value once the user leaves it, or presses Enter.
#pragma once

#include "app/panels/circuit/studio.hpp"
#include "app/window/panels.hpp"
#include "app/window/theme.hpp"

namespace triptych::circuit {

ImU32 imgui_colour(glm::vec3 colour, float alpha = 1);
/// A button that shows whether it is the chosen one.
bool choice_button(const char* label, bool is_chosen, float width);
/// A row of a list. `text` may be the user's.
bool text_item(int id, std::string_view text, bool is_chosen);
/// Returns the item that the user picks.
std::optional<std::size_t> text_combo(const char* id, const std::vector<std::string>& items,
                                      std::size_t chosen);

std::optional<std::string> text_field(Studio& studio, const char* id, const std::string& shown,
                                      const char* hint = "");
/// These two refuse a bad number with a message. An empty whole number is `min`, where `hint` is given.
std::optional<i64> whole_field(Studio& studio, const char* id, i64 shown, i64 min, i64 max,
                               const char* hint = nullptr);
std::optional<double> share_field(Studio& studio, const char* id, double shown);

struct Slide {
    double value;
    bool continues;  ///< the same drag as the last value
};
/// A logarithmic slider from 1e-9 to 1, with 0 at its left end, and a field. They fill the row.
std::optional<Slide> probability_slider(Studio& studio, double shown);

/// A button for each usual state, and a field for the rest.
std::optional<i8> state_palette(Studio& studio, i8 chosen);
std::optional<i8> state_combo(Studio& studio, const char* id, i8 chosen);

/// Draws cells as squares, the first with its corner at `corner`.
void draw_cells(std::span<const i8> cells, u32 width, ImVec2 corner, float cell_size);
/// A rule's before and after, as one item.
void rule_picture(const Rule& rule, float cell_size);
std::string point_text(Point cell);

}  // namespace triptych::circuit
