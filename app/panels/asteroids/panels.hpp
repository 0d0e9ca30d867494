// The asteroid world's tools in the window.
#pragma once

#include "app/window/tools.hpp"
#include "compute/asteroids/sim/snapshot.hpp"

namespace triptych::asteroids {

WorldPanels describe_panels();

std::shared_ptr<Tools> make_launcher();
std::shared_ptr<Tools> make_inspector();
std::shared_ptr<Tools> make_flight();
std::shared_ptr<Tools> make_plots();
std::shared_ptr<Tools> make_time_bar();
std::shared_ptr<Tools> make_approaches();
std::shared_ptr<Tools> make_cloner();
std::shared_ptr<Tools> make_frames();

/// Whether the launcher is armed, so that a click in the view belongs to it.
bool tools_are_launching(const UiState& ui);
/// Adds an entry with these keys to the scene's `launches`, at the present step.
void add_launch(UiState& ui, std::vector<yaml::Entry> keys);
/// Draws the controls that clone the selected body, if it can be cloned.
void draw_cloning_row(UiState& ui);

/// Starts a TimeTravel, and calls `on_arrival` unless that is interrupted.
void travel_to(UiState& ui, double time, std::optional<u64> from_step,
               std::function<void(UiState&)> on_arrival);
bool is_travelling(const UiState& ui);

/// The next round number, so that the end of an axis does not move with each frame.
double rounded_up(double value);
/// Draws the plots of at least one measurement into the current window, which is `room` high.
void plot_ring(std::span<const RingMeasurement> ring, bool is_in_si, float room);

void toggle_flag(UiState& ui, const std::string& key);
/// Draws a menu of the planets, whose first item `none` chooses no planet. Returns whether the user chose.
bool choose_planet(const char* id, const char* none, std::optional<u32>& chosen, const Snapshot& snapshot);
std::vector<Fact> facts_of_selected(const Reading& selected, const Snapshot& snapshot);
/// What a body does in an encounter, in words such as `passes Earth`.
std::string deed_of(const Encounter& encounter, const Snapshot& snapshot);

}  // namespace triptych::asteroids
