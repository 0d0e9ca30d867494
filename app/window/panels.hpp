// The parts of the window, and the rows that its panels and the worlds' panels are made of.
#pragma once

#include "app/window/controls.hpp"
#include "app/window/ui_state.hpp"

namespace triptych {

/// A part of the window, in window units.
struct Area {
    ImVec2 position;
    ImVec2 size;
};

/// Takes its room from the top of `area`. Returns whether a menu is open.
bool draw_menu_bar(UiState& ui, Area& area);
/// Takes its room from the bottom of `area`.
void draw_status_bar(const UiState& ui, Area& area);
/// Takes its room from the left of `area`.
void draw_side_panel(UiState& ui, Area& area);

/// Draws the notice, and the progress of a load or a compile, over `area`.
void draw_notices(UiState& ui, const Area& area);
ImU32 notice_colour(Notice::Kind kind);
/// Draws a line at the foot of the world. Call it from `Tools::update`.
void draw_note(const std::string& note, const Area& area);
void draw_help(UiState& ui);
void draw_devices(UiState& ui);

/// Passes drags and the wheel to the world's view.
void take_world_input(UiState& ui, const Area& area);

void draw_fact_table(const char* id, std::span<const Fact> facts);
/// A button that performs the action with this `name`.
void action_button(UiState& ui, const char* label, std::string_view name, float width);
/// The width of one of `count` items that fill a row.
float item_width_for(int count);
/// A row of equal buttons. Each is given as a label and the name of its action.
void action_row(UiState& ui, std::initializer_list<std::pair<const char*, const char*>> buttons);
/// Starts a row of the side panel. The next widget fills the rest of it.
void begin_row(std::string_view label, std::string_view help);
/// Writes the unit at the right end of the last text field, unless that is being edited.
void draw_unit(std::string_view unit);
/// Returns the new value, if the user gave one. Ctrl+click types one, which may lie beyond the ends.
std::optional<double> number_slider(double value, Parameter::Range ends, bool is_integer,
                                    std::string_view unit = {});
/// Starts a row of the side panel, with a button to reset the value if it `has_changed`. Returns whether that
/// was clicked. A right click on the label opens the popup "row".
bool begin_resettable_row(std::string_view label, std::string_view help, bool has_changed);
/// A row with the widget that edits the parameter.
void draw_parameter(UiState& ui, const Parameter& parameter);
/// Lists the recent files, inside a menu or a popup.
void draw_recent_files(UiState& ui);

}  // namespace triptych
