#pragma once

#include "app/window/ui_state.hpp"

namespace triptych {

/// A part of the window, in window units.
struct Area {
    ImVec2 position;
    ImVec2 size;
};

/// Each of these takes its room from `area`.
bool draw_menu_bar(UiState& ui, Area& area);  ///< Returns whether a menu is open.
void draw_status_bar(const UiState& ui, Area& area);
void draw_side_panel(UiState& ui, Area& area);

/// These lie over it.
void draw_notices(UiState& ui, const Area& area);
/// A line at the foot of the world, for `Tools::update`.
void draw_note(const std::string& note, const Area& area);
void draw_help(UiState& ui);
void draw_devices(UiState& ui);

/// Passes drags and the wheel to the world's view.
void take_world_input(UiState& ui, const Area& area);

/// A heading of the side panel. Returns whether it is open.
bool section(const char* name, bool starts_open = true);
void draw_fact_table(const char* id, std::span<const Fact> facts);
void action_button(UiState& ui, const char* label, std::string_view name, float width);
/// The width of one of `count` items that fill a row.
float share_of_row(int count);
/// Each button is a label and the name of its action.
void action_row(UiState& ui, std::initializer_list<std::pair<const char*, const char*>> buttons);
/// Starts a row of the side panel. The next widget fills the rest of it.
void begin_row(std::string_view label, std::string_view help);
/// Writes it in the text field before, while there is room.
void draw_unit(std::string_view unit);
/// Returns the new value, if the user gave one. Ctrl+click types one, which may lie beyond the ends.
std::optional<double> number_slider(double value, Parameter::Range ends, bool is_whole,
                                    std::string_view unit = {});
/// As `begin_row`, with a button to reset the value if it `has_changed`. Returns whether that was clicked. A
/// right click on the label opens the popup "row".
bool begin_resettable_row(std::string_view label, std::string_view help, bool has_changed);
/// A row with the widget that edits the parameter.
void draw_parameter(UiState& ui, const Parameter& parameter);
/// Lines to click, for a menu or a popup.
void draw_recent_files(UiState& ui);

}  // namespace triptych
