#include <fmt/core.h>

#include <algorithm>

#include "app/panels/fractal/minibrot_search.hpp"
#include "app/panels/fractal/panels.hpp"
#include "app/window/panels.hpp"
#include "app/window/theme.hpp"
#include "app/window/tools.hpp"
#include "compute/common/user_folders.hpp"
#include "compute/fractal/io/kernel_files.hpp"
#include "compute/fractal/io/location_files.hpp"
#include "compute/fractal/sim/navigation.hpp"
#include "compute/fractal/sim/snapshot.hpp"

namespace triptych::fractal {
namespace {

/// A button that is held this long without a drag starts to zoom.
constexpr float hold_seconds = 0.2F;
constexpr double hold_bits_per_second = 2.5;
/// The view enters the history when it has rested this long.
constexpr double rest_seconds = 0.5;
/// Around the cursor, in view heights.
constexpr double search_span = 0.08;

u64 step_of(const UiState& ui) {
    return ui.player()->draw_context({}).frame.step;
}

Scene place_of(const UiState& ui) {
    return starting_at(ui.player()->present(), step_of(ui));
}

u64 limit_of(const UiState& ui) {
    const Snapshot& snapshot = snapshot_of(ui.player()->draw_context({}).frame);
    const u64 shown = snapshot.tile_update ? snapshot.tile_update->limit : snapshot.formula_limit;
    return iteration_limit(ui.player()->present()).value_or(shown != 0 ? shown : 1000);
}

class NavigationTools final : public Tools {
public:
    [[nodiscard]] std::span<const Action> actions() const override {
        constexpr const char* menu = "Mandelbrot";
        static constexpr auto table = std::to_array<Action>({
            {menu, "Back", "Backspace", SDLK_BACKSPACE, 0, true, perform<&NavigationTools::go_back>},
            {menu, "Forward", "Shift+Backspace", SDLK_BACKSPACE, KMOD_SHIFT, true,
             perform<&NavigationTools::go_forward>},
            {menu, "Copy the location", "Ctrl+C", SDLK_c, KMOD_CTRL, true, perform<&NavigationTools::copy>},
            {menu, "Paste a location", "Ctrl+V", SDLK_v, KMOD_CTRL, true, perform<&NavigationTools::paste>},
            {menu, "Bookmark this place", "B", SDLK_b, 0, true, perform<&NavigationTools::bookmark>},
            {menu, "Save as .kfr", "Ctrl+K", SDLK_k, KMOD_CTRL, true, perform<&NavigationTools::save_kfr>},
            {menu, "Find the nearby minibrot", "M", SDLK_m, 0, true, perform<&NavigationTools::search>},
            {menu, "Fly to the target, or stop", "A", SDLK_a, 0, true,
             perform<&NavigationTools::toggle_flight>},
        });
        return table;
    }

    void draw_sections(UiState& ui) override {
        draw_limit(ui);
        if (!section("Places")) return;
        const float half = 2 * share_of_row(4) + ImGui::GetStyle().ItemSpacing.x;
        action_row(ui, {{"Back", "Back"},
                        {"Forward", "Forward"},
                        {"Copy", "Copy the location"},
                        {"Paste", "Paste a location"}});
        if (!names_kernel(ui.player()->present())) {
            action_button(ui, search_ ? "Cancel the search###find" : "Find a minibrot###find",
                          "Find the nearby minibrot", half);
            ImGui::SameLine();
            action_button(ui, "Save as .kfr", "Save as .kfr", half);
        }
        if (search_) ImGui::ProgressBar(static_cast<float>(search_->share_done()), {-1, 0});
        if (!message_.empty()) paragraph(message_, is_trouble_ ? error_colour : accent_colour);
        if (target_) {
            action_button(ui, flight_ ? "Stop###fly" : "Fly there###fly", "Fly to the target, or stop", half);
            ImGui::SameLine();
            if (ImGui::Button("Jump there", {half, 0})) visit(ui, *target_);
        }
        ImGui::SetNextItemWidth(half);
        const bool is_named = ImGui::InputTextWithHint("##name", "Name", name_.data(), name_.size(),
                                                       ImGuiInputTextFlags_EnterReturnsTrue);
        ImGui::SameLine();
        action_button(ui, "Bookmark", "Bookmark this place", half);
        attempt([&] {
            if (is_named) bookmark(ui);
            draw_bookmarks(ui);
        });
    }

    void update(UiState& ui, const Area& area, Gesture& gesture) override {
        const double seconds = ui.film_seconds.value_or(std::min(frame_watch_.seconds(), 0.25));
        frame_watch_.restart();
        zoom_while_held(gesture, seconds);
        if (gesture.wheel != 0 || ImGui::IsItemActive()) flight_.reset();
        if (search_ && search_->is_done()) attempt([&] { collect_search(ui); });
        if (flight_ && seconds > 0) fly(ui, seconds);
        note_rest(ui);
        draw_waiting(ui, area);
    }

    [[nodiscard]] std::optional<double> patience_seconds() const override {
        if (flight_) return 0;
        return search_ || !is_noted_ ? std::optional(0.1) : std::nullopt;
    }

private:
    template <void (NavigationTools::*method)(UiState&)>
    static void perform(UiState& ui) {
        auto& tools = tools_of<NavigationTools>(ui);
        tools.attempt([&] { (tools.*method)(ui); });
    }

    void say(std::string message, bool is_trouble = false) {
        message_ = std::move(message);
        is_trouble_ = is_trouble;
    }

    void attempt(const std::function<void()>& action) {
        try {
            action();
        } catch (const std::runtime_error& error) {
            say(error.what(), true);
        }
    }

    void zoom_while_held(Gesture& gesture, double seconds) {
        const ImGuiIO& io = ImGui::GetIO();
        const ImGuiMouseButton button =
            ImGui::IsMouseDown(ImGuiMouseButton_Left) ? ImGuiMouseButton_Left : ImGuiMouseButton_Right;
        const bool is_held = ImGui::IsItemActive() && ImGui::IsMouseDown(button);
        // Where frames are slow, the start of a drag takes a few of them to show.
        held_frames_ = is_held ? held_frames_ + 1 : 0;
        const bool has_waited = io.MouseDownDuration[button] > hold_seconds && held_frames_ > 3 &&
                                !ImGui::IsMouseDragging(button) && !io.KeyShift;
        is_zooming_ = is_held && (is_zooming_ || has_waited || button == ImGuiMouseButton_Right);
        gesture.is_secondary = io.KeyShift;
        if (!is_zooming_) return;
        gesture.drag = {};
        gesture.wheel += (button == ImGuiMouseButton_Left ? seconds : -seconds) * hold_bits_per_second *
                         (io.KeyCtrl ? 8 : 1) / std::log2(zoom_per_notch);
    }

    void note_rest(const UiState& ui) {
        const Scene& scene = ui.player()->present();
        if (!watched_ || !scene.computes_same_as(*watched_) || step_of(ui) != watched_step_) {
            if (!watched_) history_.note(place_of(ui));
            watched_ = scene;
            watched_step_ = step_of(ui);
            resting_.restart();
            is_noted_ = false;
        } else if (!is_noted_ && resting_.seconds() > rest_seconds) {
            history_.note(place_of(ui));
            is_noted_ = true;
        }
    }

    void visit(UiState& ui, const Scene& place) {
        flight_.reset();
        ui.player()->pause();
        ui.workbench.edit(edits_to_visit(place, ui.player()->present(), step_of(ui)));
    }

    void go_back(UiState& ui) {
        history_.note(place_of(ui));
        if (const std::optional<Scene> place = history_.back()) visit(ui, *place);
    }

    void go_forward(UiState& ui) {
        history_.note(place_of(ui));
        if (const std::optional<Scene> place = history_.forward()) visit(ui, *place);
    }

    void copy(UiState& ui) {
        ImGui::SetClipboardText(location_text(place_of(ui)).c_str());
        say("Copied.");
    }

    void paste(UiState& ui) {
        const char* text = ImGui::GetClipboardText();
        const Scene place = parse_location(text != nullptr ? text : "");
        history_.note(place_of(ui));
        visit(ui, place);
        say("");
    }

    void bookmark(UiState& ui) {
        const Scene place = place_of(ui);
        bookmarks_.add(place, name_[0] != '\0' ? name_.data() : "Span " + span_at(place, 0).to_text(3));
        name_ = {};
    }

    void save_kfr(UiState& ui) {
        if (names_kernel(ui.player()->present()))
            throw std::runtime_error("A .kfr file cannot hold this scene's formula.");
        const std::filesystem::path path = unused_path(pictures_folder(), "location", ".kfr");
        write_file(path, kfr_text(place_of(ui), limit_of(ui)));
        say("Saved " + path.string());
    }

    /// Near the cursor, or from the button near the centre.
    void search(UiState& ui) {
        if (names_kernel(ui.player()->present()))
            throw std::runtime_error("Minibrots are found only in the Mandelbrot set.");
        say(search_ ? "Cancelled." : "");
        if (search_) {
            search_.reset();
            return;
        }
        const ViewOffset at = ui.cursor.value_or(ViewOffset());
        target_.reset();
        search_.emplace(location_at(ui.player()->present(), step_of(ui))
                            .panned(at.right, at.up)
                            .zoomed(search_span, 0, 0));
    }

    void collect_search(const UiState& ui) {
        const std::optional<Minibrot> found = search_->take();
        search_.reset();
        if (!found)
            throw std::runtime_error("There is no minibrot here. Point at a knot of detail and press M.");
        if (found->location.span.log10() < min_span_log10)
            throw std::runtime_error("The minibrot here is smaller than 1e-100000.");
        target_ = place_of(ui);
        for (const Edit& edit : edits_to_show(found->location, *target_, 0))
            target_->set(edit.key, edit.value);
        const bool needs_more = iteration_limit(*target_).value_or(NO_COUNT) / 100 < found->period;
        say(fmt::format("A minibrot of period {},\nat a span of {}.{}", found->period,
                        found->location.span.to_text(3),
                        needs_more ? "\nIt needs a higher iteration limit." : ""));
    }

    void toggle_flight(UiState& ui) {
        if (std::exchange(flight_, std::nullopt)) return;
        if (!target_) throw std::runtime_error("There is no target: find a minibrot, or fly to a bookmark.");
        history_.note(place_of(ui));
        ui.player()->pause();

        flight_.emplace(location_at(ui.player()->present(), step_of(ui)), *target_);
    }

    void fly(UiState& ui, double seconds) {
        const Scene& scene = ui.player()->present();
        if (const std::optional<Location> next = flight_->advance(location_at(scene, step_of(ui)), seconds)) {
            ui.workbench.edit(edits_to_show(*next, scene, step_of(ui)));
        } else {
            visit(ui, Scene(flight_->target()));
        }
    }

    static void draw_limit(UiState& ui) {
        const Scene& scene = ui.player()->present();
        Parameter limit = scene.parameter("max_iterations");
        limit.label = "Iteration limit";
        bool is_automatic = !iteration_limit(scene);
        begin_row("Automatic limit", "The iteration limit follows the view.");
        if (ImGui::Checkbox("##automatic", &is_automatic))
            ui.workbench.edit(
                {{"max_iterations", is_automatic ? nullptr : yaml::scalar(std::to_string(limit_of(ui)))}});
        if (iteration_limit(scene)) {
            draw_parameter(ui, limit);
        } else {
            ImGui::SameLine();
            paragraph(std::to_string(limit_of(ui)), quiet_colour);
        }
    }

    void draw_bookmarks(UiState& ui) {
        std::optional<std::size_t> removed;
        std::optional<Scene> flown_to;
        for (std::size_t i = 0; const Scene& place : bookmarks_.all()) {
            ImGui::PushID(static_cast<int>(i++));
            if (ImGui::SmallButton("Go")) visit(ui, place);
            ImGui::SameLine();
            if (ImGui::SmallButton("Fly")) flown_to = place;
            ImGui::SameLine();
            if (ImGui::SmallButton("x")) ImGui::OpenPopup("remove");
            if (ImGui::BeginPopup("remove")) {
                if (ImGui::MenuItem("Delete this bookmark")) removed = i - 1;
                ImGui::EndPopup();
            }
            ImGui::SameLine();
            paragraph(place.title());
            ImGui::PopID();
        }
        if (removed) bookmarks_.remove(*removed);
        if (!flown_to) return;
        target_ = flown_to;
        flight_.reset();
        say("The target is " + target_->title() + ".");
        toggle_flight(ui);
    }

    /// The panel's statistics may be out of sight.
    void draw_waiting(const UiState& ui, const Area& area) {
        const auto& tile_update = snapshot_of(ui.player()->draw_context({}).frame).tile_update;
        if (!tile_update || !tile_update->awaits_reference) waiting_.restart();
        if (waiting_.seconds() < 0.3) return;
        draw_note(fmt::format("Computing the reference orbit: {:.0f} %", 100 * tile_update->fraction_done),
                  area);
    }

    Stopwatch frame_watch_;
    Stopwatch waiting_;
    int held_frames_ = 0;
    bool is_zooming_ = false;

    LocationHistory history_;
    std::optional<Scene> watched_;
    u64 watched_step_ = 0;
    Stopwatch resting_;
    bool is_noted_ = true;

    Bookmarks bookmarks_{data_folder() / "bookmarks"};
    std::array<char, 200> name_{};
    std::optional<MinibrotSearch> search_;
    std::optional<Scene> target_;
    std::optional<Autopilot> flight_;
    std::string message_;
    bool is_trouble_ = false;
};

}  // namespace

std::shared_ptr<Tools> make_navigation_tools() {
    return std::make_shared<NavigationTools>();
}

}  // namespace triptych::fractal
